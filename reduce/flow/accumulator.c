#include "reduce/flow/accumulator.h"

#include <math.h>

/* Neumaier's summation. */
static void add_to_sum(rs_accumulator *accumulator, double value)
{
    double sum = accumulator->sum + value;
    accumulator->lost +=
        fabs(accumulator->sum) >= fabs(value) ? (accumulator->sum - sum) + value : (value - sum) + accumulator->sum;
    accumulator->sum = sum;
}

/* Welford's method. */
static void add_to_squares(rs_accumulator *accumulator, double value)
{
    double distance = value - accumulator->mean;
    accumulator->mean += distance / (double)accumulator->count;
    accumulator->squares += distance * (value - accumulator->mean);
}

size_t rs_accumulator_add(rs_accumulator *accumulator, const rs_formula *call, const rs_value *row)
{
    rs_aggregate aggregate = call->function->aggregate;
    const rs_formula *argument = call->arguments[0];
    double value = argument ? rs_formula_evaluate(argument, row).number : 1;
    bool is_false = argument && argument->quantity.type == RS_COLUMN_TRUTH && value == 0;
    if (isnan(value) || (aggregate == RS_AGGREGATE_COUNT && is_false))
        return 0;
    accumulator->least = accumulator->count ? RS_MIN(accumulator->least, value) : value;
    accumulator->most = accumulator->count ? RS_MAX(accumulator->most, value) : value;
    accumulator->count++;
    if (aggregate == RS_AGGREGATE_PERCENTILE)
        return rs_quantiles_add(&accumulator->quantiles, value);
    if (aggregate == RS_AGGREGATE_STDDEV)
        add_to_squares(accumulator, value);
    else
        add_to_sum(accumulator, value);
    return 0;
}

static double percentile(rs_accumulator *accumulator, double share)
{
    if (share == 0 || share == 1)
        return share == 0 ? accumulator->least : accumulator->most;
    double value = rs_quantiles_at(&accumulator->quantiles, share);
    return RS_CLAMP(value, accumulator->least, accumulator->most);
}

double rs_accumulator_result(rs_accumulator *accumulator, const rs_formula *call)
{
    rs_aggregate aggregate = call->function->aggregate;
    if (accumulator->count == 0)
        return aggregate == RS_AGGREGATE_COUNT || aggregate == RS_AGGREGATE_SUM ? 0 : NAN;
    switch (aggregate) {
    case RS_AGGREGATE_SUM:
        return accumulator->sum + accumulator->lost;
    case RS_AGGREGATE_MEAN:
        return (accumulator->sum + accumulator->lost) / (double)accumulator->count;
    case RS_AGGREGATE_MIN:
        return accumulator->least;
    case RS_AGGREGATE_MAX:
        return accumulator->most;
    case RS_AGGREGATE_STDDEV:
        return sqrt(accumulator->squares / (double)accumulator->count);
    case RS_AGGREGATE_PERCENTILE:
        return percentile(accumulator, call->constant.number);
    default:
        return (double)accumulator->count;
    }
}

void rs_accumulator_release(rs_accumulator *accumulator, const rs_formula *call)
{
    if (call->function->aggregate == RS_AGGREGATE_PERCENTILE)
        rs_quantiles_release(&accumulator->quantiles);
    *accumulator = (rs_accumulator){0};
}
