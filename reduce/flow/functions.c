#include "reduce/flow/functions.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "reduce/flow/typing.h"

static double negate(double number)
{
    return 0 - number;
}

static double add(double one, double other)
{
    return one + other;
}

static double multiply(double one, double other)
{
    return one * other;
}

static double divide(double one, double other)
{
    return one / other;
}

/* With the divisor's sign, so that (rank - 1) % 4 is a rank. */
static double modulo(double one, double other)
{
    double rest = fmod(one, other);
    return rest != 0 && (rest < 0) != (other < 0) ? rest + other : rest;
}

/* Instants are whole nanoseconds, and so is the time between two, which then equals a constant such as 2ms. */
static rs_value subtract(const rs_formula *call, const rs_value *arguments)
{
    double difference = arguments[0].number - arguments[1].number;
    if (call->arguments[1]->quantity.type == RS_COLUMN_INSTANT)
        difference = round(difference * (double)RS_SECOND) / (double)RS_SECOND;
    return (rs_value){.number = difference};
}

/* The operator's own spelling says which outcomes make it true. */
static rs_value compare(const rs_formula *call, const rs_value *arguments)
{
    bool is_text = call->arguments[0]->quantity.type == RS_COLUMN_TEXT;
    if (!is_text && isunordered(arguments[0].number, arguments[1].number))
        return (rs_value){.number = NAN};
    int order =
        is_text ? strcmp(arguments[0].text, arguments[1].text) : RS_COMPARE(arguments[0].number, arguments[1].number);
    const char *name = call->function->name;
    if (*name == '!')
        return (rs_value){.number = order != 0};
    return (rs_value){.number = order == 0 ? name[1] == '=' : *name == (order < 0 ? '<' : '>')};
}

static double both(double one, double other)
{
    return one == 0 || other == 0 ? 0 : one * other;
}

static double opposite(double truth)
{
    return 1 - truth;
}

static double either(double one, double other)
{
    return opposite(both(opposite(one), opposite(other)));
}

static double lesser(double one, double other)
{
    return isunordered(one, other) ? NAN : fmin(one, other);
}

static double greater(double one, double other)
{
    return isunordered(one, other) ? NAN : fmax(one, other);
}

static double is_missing(double number)
{
    return isnan(number) != 0;
}

static double coalesce(double one, double other)
{
    return isnan(one) ? other : one;
}

static rs_value choose(const rs_formula *call, const rs_value *arguments)
{
    return arguments[arguments[0].number == 1 ? 1 : 2];
}

static rs_value like(const rs_formula *call, const rs_value *arguments)
{
    return (rs_value){.number = fnmatch(arguments[1].text, arguments[0].text, 0) == 0};
}

static rs_value contains_text(const rs_formula *call, const rs_value *arguments)
{
    return (rs_value){.number = strstr(arguments[0].text, arguments[1].text) != NULL};
}

static rs_value contains_rank(const rs_formula *call, const rs_value *arguments)
{
    bool found = false;
    for (size_t index = 0; index < arguments->ranks->count && !found; index++)
        found = arguments->ranks->items[index] == arguments[1].number;
    return (rs_value){.number = found};
}

static rs_value list_length(const rs_formula *call, const rs_value *arguments)
{
    return (rs_value){.number = (double)arguments->ranks->count};
}

static rs_value first_rank(const rs_formula *call, const rs_value *arguments)
{
    return (rs_value){.number = arguments->ranks->count ? (double)arguments->ranks->items[0] : NAN};
}

static const rs_callable functions[] = {
    {"-", "n", rs_type_same, negate},
    {"-", "nn", rs_type_difference, .general = subtract},
    {"+", "nn", rs_type_common, .binary = add},
    {"*", "nn", rs_type_product, .binary = multiply},
    {"/", "nn", rs_type_quotient, .binary = divide},
    {"%", "nn", rs_type_remainder, .binary = modulo},
    {"==", "aa", rs_type_comparison, .general = compare},
    {"!=", "aa", rs_type_comparison, .general = compare},
    {"<", "aa", rs_type_comparison, .general = compare},
    {"<=", "aa", rs_type_comparison, .general = compare},
    {">", "aa", rs_type_comparison, .general = compare},
    {">=", "aa", rs_type_comparison, .general = compare},
    {"like", "tt", rs_type_truth, .general = like},
    {"and", "cc", rs_type_truth, .binary = both},
    {"or", "cc", rs_type_truth, .binary = either},
    {"not", "c", rs_type_truth, opposite},
    {"abs", "n", rs_type_same, fabs},
    {"floor", "n", rs_type_whole, floor},
    {"ceil", "n", rs_type_whole, ceil},
    {"round", "n", rs_type_whole, round},
    {"sqrt", "n", rs_type_root, sqrt},
    {"log2", "n", rs_type_number, log2},
    {"log10", "n", rs_type_number, log10},
    {"pow", "nn", rs_type_number, .binary = pow},
    {"min", "nn", rs_type_common, .binary = lesser},
    {"max", "nn", rs_type_common, .binary = greater},
    {"share", "nn", rs_type_share, .binary = divide},
    {"if", "caa", rs_type_common, .general = choose},
    {"missing", "q", rs_type_truth, is_missing},
    {"coalesce", "qq", rs_type_common, .binary = coalesce},
    {"contains", "tt", rs_type_truth, .general = contains_text},
    {"contains", "ln", rs_type_truth, .general = contains_rank},
    {"length", "l", rs_type_count, .general = list_length},
    {"first", "l", rs_type_rank, .general = first_rank},
    {"count", "", rs_type_count, .aggregate = RS_AGGREGATE_COUNT},
    {"count", "q", rs_type_count, .aggregate = RS_AGGREGATE_COUNT},
    {"sum", "q", rs_type_amount, .aggregate = RS_AGGREGATE_SUM},
    {"mean", "q", rs_type_mean, .aggregate = RS_AGGREGATE_MEAN},
    {"min", "n", rs_type_same, .aggregate = RS_AGGREGATE_MIN},
    {"max", "n", rs_type_same, .aggregate = RS_AGGREGATE_MAX},
    {"stddev", "n", rs_type_spread, .aggregate = RS_AGGREGATE_STDDEV},
    {"median", "n", rs_type_mean, .aggregate = RS_AGGREGATE_PERCENTILE},
    {"percentile", "nn", rs_type_mean, .aggregate = RS_AGGREGATE_PERCENTILE},
    {0},
};

/* Null if the quantity is what the letter asks for, and otherwise the name of that. */
static const char *unmet(char letter, rs_quantity quantity)
{
    switch (letter) {
    case 'n':
        return rs_quantity_is_number(quantity) ? NULL : "a number";
    case 'q':
        return rs_column_is_number(quantity.type) ? NULL : "a number or a condition";
    case 'c':
        return quantity.type == RS_COLUMN_TRUTH ? NULL : "a condition";
    case 't':
        return quantity.type == RS_COLUMN_TEXT ? NULL : "text";
    case 'l':
        return quantity.type == RS_COLUMN_RANKS ? NULL : "a list of ranks";
    default:
        return NULL;
    }
}

static bool check_arguments(const rs_callable *function, const rs_formula *call, rs_file_line place, rs_error *error)
{
    size_t count = strlen(function->takes);
    if (count != call->argument_count)
        return rs_fail_at(error, place, "'%s' takes %zu argument%s, not %zu", function->name, count, rs_plural(count),
                          call->argument_count);
    for (size_t index = 0; index < count; index++) {
        rs_quantity given = call->arguments[index]->quantity;
        const char *wanted = unmet(function->takes[index], given);
        if (wanted)
            return rs_fail_at(error, place, "'%s' needs %s where it gets %s", function->name, wanted,
                              rs_quantity_name(given));
    }
    return true;
}

/* Of several with the name, the one that fits, or else the one whose complaint will be most to the point. */
static const rs_callable *find(const rs_formula *call, rs_choice *choice)
{
    const rs_callable *found = NULL;
    int best = -1;
    for (const rs_callable *function = functions; function->name; function++) {
        if (strcmp(function->name, choice->nearest.typed) != 0) {
            if (function->name[0] >= 'a' && !strstr(choice->offered, function->name))
                rs_choice_offer(choice, function->name);
            continue;
        }
        int fit = strlen(function->takes) == call->argument_count;
        fit += fit && call->argument_count > 0 && !unmet(*function->takes, call->arguments[0]->quantity);
        found = fit > best ? function : found;
        best = RS_MAX(best, fit);
    }
    return found;
}

bool rs_callable_bind(rs_formula *call, const char *name, rs_file_line place, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    call->function = find(call, &choice);
    if (!call->function && (strcmp(name, "avg") == 0 || strcmp(name, "average") == 0))
        return rs_fail_at(error, place, "there is no function '%s'. Did you mean 'mean'?", name);
    if (!call->function)
        return rs_fail_choice(error, place, &choice, "there is no function '%s'", name);
    if (!check_arguments(call->function, call, place, error))
        return false;
    if (call->function->type(call))
        return true;
    rs_quantity one = call->arguments[call->argument_count - 2]->quantity;
    rs_quantity other = call->arguments[call->argument_count - 1]->quantity;
    bool are_numbers = rs_quantity_is_number(one) && rs_quantity_is_number(other);
    return rs_fail_at(error, place, "'%s' cannot take %s and %s%s", name, rs_quantity_name(one),
                      rs_quantity_name(other), are_numbers ? ". Give both the same unit, or divide by 1s or 1B" : "");
}

bool rs_callable_is_scalar(const char *name, size_t argument_count)
{
    for (const rs_callable *function = functions; function->name; function++)
        if (!function->aggregate && strcmp(function->name, name) == 0 && strlen(function->takes) == argument_count)
            return true;
    return false;
}

rs_value rs_formula_evaluate(const rs_formula *formula, const rs_value *row)
{
    const rs_callable *function = formula->function;
    rs_column_type type = formula->quantity.type;
    if (formula->is_constant)
        return formula->constant;
    if (!function)
        return rs_column_is_whole(type) ? (rs_value){.number = rs_value_number(type, row[formula->column])}
                                        : row[formula->column];
    rs_value arguments[RS_MOST_ARGUMENTS] = {0};
    for (size_t index = 0; index < formula->argument_count; index++)
        arguments[index] = rs_formula_evaluate(formula->arguments[index], row);
    if (function->general)
        return function->general(formula, arguments);
    double number = function->unary ? function->unary(arguments[0].number)
                                    : function->binary(arguments[0].number, arguments[1].number);
    return (rs_value){.number = isfinite(number) ? number : NAN};
}

rs_value rs_formula_cell(const rs_formula *formula, const rs_value *row)
{
    if (!formula->function && !formula->is_constant)
        return row[formula->column];
    rs_value value = rs_formula_evaluate(formula, row);
    rs_column_type type = formula->quantity.type;
    return rs_column_is_number(type) ? rs_value_of(type, value.number) : value;
}
