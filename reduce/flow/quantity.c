#include "reduce/flow/quantity.h"

static const struct {
    const char *name;
    int seconds;
    int bytes;
} types[] = {
    [RS_COLUMN_TEXT] = {"text"},
    [RS_COLUMN_ID] = {"a rank or tag"},
    [RS_COLUMN_COUNT] = {"a whole number"},
    [RS_COLUMN_BYTES] = {"a size", 0, 1},
    [RS_COLUMN_TIME] = {"a time", 1, 0},
    [RS_COLUMN_INSTANT] = {"an instant", 1, 0},
    [RS_COLUMN_SHARE] = {"a share"},
    [RS_COLUMN_NUMBER] = {"a number"},
    [RS_COLUMN_RANKS] = {"a list of ranks"},
    [RS_COLUMN_TRUTH] = {"a condition"},
    [RS_COLUMN_SIZE] = {"a size", 0, 1},
    [RS_COLUMN_RATE] = {"a rate", -1, 0},
    [RS_COLUMN_BANDWIDTH] = {"a bandwidth", -1, 1},
};

rs_quantity rs_quantity_of(rs_column_type type)
{
    return (rs_quantity){type, types[type].seconds, types[type].bytes, type == RS_COLUMN_NUMBER};
}

rs_quantity rs_quantity_with(int seconds, int bytes, bool whole)
{
    static const rs_column_type preferred[] = {RS_COLUMN_COUNT, RS_COLUMN_BYTES, RS_COLUMN_NUMBER,   RS_COLUMN_SIZE,
                                               RS_COLUMN_TIME,  RS_COLUMN_RATE,  RS_COLUMN_BANDWIDTH};
    for (const rs_column_type *type = preferred; type < preferred + RS_COUNT(preferred); type++)
        if (types[*type].seconds == seconds && types[*type].bytes == bytes && (whole || !rs_column_is_whole(*type)))
            return rs_quantity_of(*type);
    return (rs_quantity){RS_COLUMN_NUMBER, seconds, bytes};
}

rs_quantity rs_quantity_fractional(rs_quantity quantity)
{
    if (quantity.type == RS_COLUMN_TRUTH)
        return rs_quantity_of(RS_COLUMN_SHARE);
    return rs_column_is_whole(quantity.type) ? rs_quantity_with(quantity.seconds, quantity.bytes, false) : quantity;
}

bool rs_quantity_is_number(rs_quantity quantity)
{
    return rs_column_is_number(quantity.type) && quantity.type != RS_COLUMN_TRUTH;
}

bool rs_quantity_unite(rs_quantity one, rs_quantity other, rs_quantity *common)
{
    *common = one.loose ? other : one;
    if (!rs_quantity_is_number(one) || !rs_quantity_is_number(other))
        return one.type == other.type;
    bool whole = rs_column_is_whole(one.type) && rs_column_is_whole(other.type);
    if (one.loose || other.loose) {
        *common = whole ? *common : rs_quantity_fractional(*common);
        return true;
    }
    if (one.type == RS_COLUMN_INSTANT || other.type == RS_COLUMN_INSTANT)
        *common = rs_quantity_of(RS_COLUMN_INSTANT);
    else if (one.type != other.type)
        *common = rs_quantity_with(one.seconds, one.bytes, whole);
    return one.seconds == other.seconds && one.bytes == other.bytes;
}

bool rs_quantity_fits(rs_quantity quantity, rs_column_type type)
{
    if (type == RS_COLUMN_NUMBER)
        return rs_column_is_number(quantity.type);
    return rs_quantity_unite(quantity, rs_quantity_of(type), &(rs_quantity){0});
}

const char *rs_quantity_name(rs_quantity quantity)
{
    bool is_odd = quantity.type == RS_COLUMN_NUMBER && (quantity.seconds || quantity.bytes);
    return is_odd ? "a product of units" : types[quantity.type].name;
}
