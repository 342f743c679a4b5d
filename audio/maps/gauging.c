#include "audio/maps/gauging.h"

#include <math.h>

/* A value must come back by this share of the threshold before it can strike again, so that a ripple strikes once. */
static const double HYSTERESIS = 0.05;

/* A mean over time for each row of a metric's answers. */
typedef struct row_means {
    const rs_answer *sample; /* null while none has been met */
    double sums[RS_GAUGE_ROW_LIMIT];
    double weights[RS_GAUGE_ROW_LIMIT];
} row_means;

/* An amount becomes a rate, which is the same at any speed, and is 0 where there is none. */
static void add_column(row_means *means, const rs_answer *answer, uint32_t column, double weight, double width)
{
    means->sample = answer;
    for (uint32_t row = 0; row < answer->query.rows; row++) {
        double value = answer->values[(size_t)row * answer->query.columns + column];
        if (answer->scale.adds_time)
            value = isfinite(value) ? value * (double)RS_SECOND / width : 0;
        if (isfinite(value)) {
            means->sums[row] += weight * value;
            means->weights[row] += weight;
        }
    }
}

static void add_answer(row_means *means, const rs_answer *answer, double from, double to, bool tapered)
{
    double start = (double)answer->query.window.from;
    double columns = answer->query.columns;
    double width = ((double)answer->query.window.to - start) / columns;
    uint32_t end = (uint32_t)RS_CLAMP(ceil((to - start) / width), 0, columns);
    for (uint32_t column = (uint32_t)RS_CLAMP(floor((from - start) / width), 0, columns); column < end; column++) {
        double left = fmax(start + column * width, from);
        double right = fmin(start + (column + 1) * width, to);
        double taper = tapered ? 1 - cos(2 * M_PI * ((left + right) / 2 - from) / (to - from)) : 1;
        add_column(means, answer, column, (right - left) * taper, width);
    }
}

/* The window's edge shifts a smoothing and does not cut it, as half of one would tell the phase of an iteration. */
static void gather(row_means *means, const rs_gauge *gauge, const rs_stretches *stretches, const rs_passage *passage)
{
    double from = fmin(passage->from, passage->to);
    double to = fmax(fmax(passage->from, passage->to), from + 1);
    if (gauge->smoothing_s > 0) {
        rs_window window = passage->window;
        double reach = fmax(fabs(passage->speed) * gauge->smoothing_s * (double)RS_SECOND, 1) / 2;
        reach = fmin(reach, (double)(window.to - window.from) / 2);
        double middle = RS_CLAMP(passage->to, (double)window.from + reach, (double)window.to - reach);
        from = middle - reach;
        to = middle + reach;
    }
    for (size_t index = 0; index < stretches->count && from < to; index++)
        add_answer(means, stretches->items[index], from, to, gauge->smoothing_s > 0);
}

static void share_out(rs_sound_value *measure, const double amounts[RS_ZONES], const double moments[RS_ZONES])
{
    double total = 0;
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        total += amounts[zone];
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        if (amounts[zone] > 0)
            measure->zones[zone] = (rs_zone){amounts[zone] / total, moments[zone] / amounts[zone]};
}

/* A maximum comes from its own row, and the others from all rows by their parts. */
static rs_sound_value combine(const row_means *means, rs_across across, double each[RS_SOLOIST_LIMIT])
{
    const rs_query *query = &means->sample->query;
    uint32_t ranks_a_row = rs_query_ranks_a_row(query);
    double amounts[RS_ZONES] = {0};
    double moments[RS_ZONES] = {0};
    double sum = 0;
    double counted = 0;
    rs_sound_value greatest = {.value = -INFINITY};
    for (uint32_t row = 0; row < query->rows; row++) {
        uint32_t first = row * ranks_a_row;
        double ranks = RS_MIN(ranks_a_row, query->count - first);
        double value = means->sums[row] / means->weights[row] / (means->sample->scale.adds_ranks ? ranks : 1);
        if (row < RS_SOLOIST_LIMIT)
            each[row] = value;
        if (isnan(value))
            continue;
        double place = query->count > 1 ? (first + (ranks - 1) / 2) / (query->count - 1) : 0.5;
        size_t zone = RS_MIN((size_t)(place * RS_ZONES), RS_ZONES - 1);
        if (value > greatest.value) {
            greatest = (rs_sound_value){value};
            greatest.zones[zone] = (rs_zone){1, place, ranks == 1, rs_rank_set_at(query->ranks, first)};
        }
        sum += value * ranks;
        counted += ranks;
        amounts[zone] += fabs(value) * ranks;
        moments[zone] += fabs(value) * ranks * place;
    }
    if (counted == 0)
        return (rs_sound_value){NAN};
    if (across == RS_ACROSS_MAX)
        return greatest;
    rs_sound_value measure = {across == RS_ACROSS_SUM ? sum : sum / counted};
    share_out(&measure, amounts, moments);
    return measure;
}

static bool crosses(bool *beyond, double excess, double threshold)
{
    bool before = *beyond;
    if (!isnan(excess))
        *beyond = excess > (before ? -HYSTERESIS * fabs(threshold) : 0);
    return *beyond && !before;
}

/* The sound's own counts are those of the block. A metric adds up over the seconds of the run that the block plays. */
static bool adds_up(double *tally, const rs_gauge *gauge, double value, const rs_passage *passage)
{
    const double rounding = 1e-4;
    if (gauge->input >= RS_HEARD_METRIC_COUNT)
        value *= fabs(passage->to - passage->from) / (double)RS_SECOND;
    *tally += fmax(value, 0) / gauge->threshold;
    double strokes = floor(*tally + rounding);
    *tally -= strokes;
    return strokes > 0;
}

static bool strikes(rs_gauging *gauging, size_t index, const rs_gauge *gauge, double value, const rs_passage *passage)
{
    if (gauge->kind == RS_GAUGE_EVERY)
        return adds_up(&gauging->tally[index], gauge, value, passage);
    double excess = gauge->kind == RS_GAUGE_ABOVE ? value - gauge->threshold : gauge->threshold - value;
    return crosses(&gauging->beyond[index], excess, gauge->threshold);
}

static bool measure_metric(const rs_gauge *gauge, const rs_stretches *stretches, const rs_passage *passage,
                           rs_sound_value *measure, double each[RS_SOLOIST_LIMIT])
{
    row_means means = {0};
    gather(&means, gauge, stretches, passage);
    if (means.sample)
        *measure = combine(&means, gauge->ranks, each);
    return means.sample != NULL;
}

bool rs_gauging_measure(rs_gauging *gauging, const rs_sound_map *map, const bool used[RS_MEASURE_LIMIT],
                        const rs_excerpt *excerpt, const rs_passage *passage, rs_sound_value measures[RS_MEASURE_LIMIT])
{
    bool complete = true;
    for (size_t index = 0; index < map->gauge_count; index++) {
        const rs_gauge *gauge = &map->gauges[index];
        rs_sound_value *measure = &measures[RS_HEARD_METRIC_COUNT + index];
        if (!used[RS_HEARD_METRIC_COUNT + index])
            continue;
        if (gauge->kind == RS_GAUGE_METRIC) {
            complete &= excerpt->supplies && measure_metric(gauge, &excerpt->supplies->metrics[index], passage, measure,
                                                            gauging->each[index]);
        } else if (rs_gauge_is_trigger(gauge)) {
            *measure = measures[gauge->input];
            measure->value = complete && strikes(gauging, index, gauge, measure->value, passage);
        }
    }
    return complete;
}
