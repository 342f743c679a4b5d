#include "reduce/flow/typing.h"

static rs_quantity argument(const rs_formula *call, size_t index)
{
    return call->arguments[index]->quantity;
}

static bool give(rs_formula *call, rs_quantity quantity)
{
    call->quantity = quantity;
    return true;
}

bool rs_type_truth(rs_formula *call)
{
    return give(call, rs_quantity_of(RS_COLUMN_TRUTH));
}

bool rs_type_count(rs_formula *call)
{
    return give(call, rs_quantity_of(RS_COLUMN_COUNT));
}

bool rs_type_rank(rs_formula *call)
{
    return give(call, rs_quantity_of(RS_COLUMN_ID));
}

bool rs_type_number(rs_formula *call)
{
    return give(call, rs_quantity_of(RS_COLUMN_NUMBER));
}

bool rs_type_same(rs_formula *call)
{
    return give(call, argument(call, 0));
}

bool rs_type_whole(rs_formula *call)
{
    rs_quantity given = argument(call, 0);
    rs_quantity whole = rs_quantity_with(given.seconds, given.bytes, true);
    whole.loose = given.loose;
    return give(call, given.type == RS_COLUMN_INSTANT ? given : whole);
}

bool rs_type_root(rs_formula *call)
{
    rs_quantity given = argument(call, 0);
    if (given.seconds % 2 || given.bytes % 2)
        return rs_type_number(call);
    return give(call, rs_quantity_with(given.seconds / 2, given.bytes / 2, false));
}

bool rs_type_mean(rs_formula *call)
{
    return give(call, rs_quantity_fractional(argument(call, 0)));
}

bool rs_type_amount(rs_formula *call)
{
    rs_quantity given = argument(call, 0);
    bool names_a_point = given.type == RS_COLUMN_ID || given.type == RS_COLUMN_INSTANT;
    if (names_a_point || given.type == RS_COLUMN_TRUTH)
        given = rs_quantity_with(given.seconds, given.bytes, true);
    return give(call, given);
}

bool rs_type_spread(rs_formula *call)
{
    return rs_type_amount(call) && give(call, rs_quantity_fractional(call->quantity));
}

bool rs_type_common(rs_formula *call)
{
    size_t last = call->argument_count - 1;
    return rs_quantity_unite(argument(call, last - 1), argument(call, last), &call->quantity);
}

bool rs_type_difference(rs_formula *call)
{
    bool alike = rs_type_common(call);
    return argument(call, 0).type == argument(call, 1).type ? alike && rs_type_amount(call) : alike;
}

bool rs_type_remainder(rs_formula *call)
{
    return rs_type_common(call) &&
           (call->quantity.type != RS_COLUMN_INSTANT || give(call, rs_quantity_of(RS_COLUMN_TIME)));
}

bool rs_type_comparison(rs_formula *call)
{
    return rs_type_common(call) && call->quantity.type != RS_COLUMN_RANKS && rs_type_truth(call);
}

bool rs_type_share(rs_formula *call)
{
    return rs_type_common(call) && give(call, rs_quantity_of(RS_COLUMN_SHARE));
}

/* `power` is that of the second argument: 1 or -1. */
static bool give_product(rs_formula *call, int power)
{
    rs_quantity one = argument(call, 0);
    rs_quantity other = argument(call, 1);
    bool whole = power > 0 && rs_column_is_whole(one.type) && rs_column_is_whole(other.type);
    if (one.type == RS_COLUMN_SHARE && other.type == RS_COLUMN_SHARE)
        return give(call, one);
    call->quantity = rs_quantity_with(one.seconds + power * other.seconds, one.bytes + power * other.bytes, whole);
    call->quantity.loose = call->quantity.loose || (one.loose && other.loose);
    return true;
}

bool rs_type_product(rs_formula *call)
{
    return give_product(call, 1);
}

bool rs_type_quotient(rs_formula *call)
{
    return give_product(call, -1);
}
