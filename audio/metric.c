#include "audio/metric.h"

#include <math.h>
#include <string.h>

#include "audio/culprits.h"
#include "audio/incidents.h"

static const double EDGE_MARGIN = 0.75; /* of a trend's reach */

/* A collective of fewer of the ranks than this ticks too faintly to be called a cue. */
static const double FAINTEST_COLLECTIVE = 0.02;

/* The rate, a second of playing, that one collective gives halfway out in a trend's reach. */
static const double WAVE_ENDING_RATE = 0.5 / RS_TREND_REACH_S;
static const double FAINTEST_TRAVEL = 0.01;

/* So many of the chosen ranks tell where one that is not chosen would stand. */
enum { PLACING_SAMPLES = 64 };

/* What a field of a cell is, which decides how rows add up. */
typedef enum field_kind {
    SHARE_OF_ROW, /* to be a share of the chosen ranks */
    RANKS_WAITING,
    EVENTS,
    EVENTS_A_RANK, /* each rank counts the same event */
} field_kind;

typedef struct definition {
    size_t field;
    field_kind kind;
    bool trend;
    rs_sound_value (*find)(const rs_excerpt *excerpt, const rs_passage *passage); /* in place of a field */
} definition;

static const definition definitions[RS_HEARD_METRIC_COUNT] = {
    [RS_HEARD_EFFICIENCY] = {offsetof(rs_cell, computing), SHARE_OF_ROW, true},
    [RS_HEARD_IMBALANCE] = {offsetof(rs_cell, waiting), SHARE_OF_ROW, true},
    [RS_HEARD_COLLECTIVE_RATE] = {offsetof(rs_cell, collectives), EVENTS_A_RANK, true},
    [RS_HEARD_MESSAGE_RATE] = {offsetof(rs_cell, messages), EVENTS, true},
    [RS_HEARD_COLLECTIVES] = {offsetof(rs_cell, collectives), EVENTS_A_RANK, false},
    [RS_HEARD_MESSAGES] = {offsetof(rs_cell, messages), EVENTS, false},
    [RS_HEARD_TRAVEL] = {offsetof(rs_cell, caused), RANKS_WAITING, true},
    [RS_HEARD_BURSTS] = {.find = rs_incidents_burst},
    [RS_HEARD_OUTLIERS] = {.find = rs_incidents_outlier},
    [RS_HEARD_MARKERS] = {.find = rs_incidents_marker},
    [RS_HEARD_HANG] = {.find = rs_incidents_hang},
};

typedef struct tally {
    const definition *metric;
    const rs_excerpt *excerpt;
    const rs_passage *passage;
    double from; /* the times that count */
    double to;
    double weight;
    double amounts[RS_ZONES];
    double moments[RS_ZONES]; /* amounts times their places */
    rs_suspects *suspects;    /* for RANKS_WAITING */
    rs_half half;
} tally;

rs_zone rs_zone_of_rank(const rs_rank_set *ranks, uint32_t rank, double share)
{
    uint32_t position = rs_rank_set_position(ranks, rank);
    if (position != RS_NONE)
        return (rs_zone){share, ranks->count > 1 ? (double)position / (ranks->count - 1) : 0.5, true, rank};
    double lower = 0;
    for (uint64_t sample = 0; sample < PLACING_SAMPLES; sample++)
        lower += rs_rank_set_at(ranks, (uint32_t)(sample * ranks->count / PLACING_SAMPLES)) < rank;
    return (rs_zone){share, lower / PLACING_SAMPLES, true, rank};
}

bool rs_sound_metric_is_trend(rs_sound_metric metric)
{
    return definitions[metric].trend;
}

static double row_factor(const tally *sum, const rs_query *query, uint32_t ranks_in_row)
{
    switch (sum->metric->kind) {
    case SHARE_OF_ROW:
        return (double)ranks_in_row / query->count;
    case EVENTS_A_RANK:
        return 1.0 / query->count;
    default:
        return 1;
    }
}

static void add_column(tally *sum, const rs_answer *grid, uint32_t column, double weight)
{
    const rs_query *query = &grid->query;
    uint32_t ranks_a_row = (query->count + query->rows - 1) / query->rows;
    for (uint32_t row = 0; row < query->rows; row++) {
        const rs_cell *cell = &grid->cells[(size_t)row * query->columns + column];
        float value;
        memcpy(&value, (const char *)cell + sum->metric->field, sizeof value);
        if (value <= 0)
            continue;
        uint32_t ranks_in_row = RS_MIN(ranks_a_row, query->count - row * ranks_a_row);
        double position = row * ranks_a_row + (ranks_in_row - 1) / 2.0;
        double place = query->count > 1 ? fmin(position / (query->count - 1), 1) : 0.5;
        size_t zone = RS_MIN((size_t)(place * RS_ZONES), RS_ZONES - 1);
        double amount = weight * value * row_factor(sum, query, ranks_in_row);
        sum->amounts[zone] += amount;
        sum->moments[zone] += amount * place;
        if (sum->suspects && cell->culprit != RS_NONE)
            rs_suspects_blame(sum->suspects, row, cell->culprit, sum->half, amount);
    }
}

/* A Hann window, under which a rhythm of 2 Hz leaves a ripple of under 3%, and one of 4 Hz under 0.5%. */
static void add_to_trend(tally *sum, const rs_answer *grid, uint32_t column, double middle, double width)
{
    double speed = fabs(sum->passage->speed);
    double distance = fabs(middle - (sum->from + sum->to) / 2) - width / 2;
    double weight = 1 + cos(M_PI * RS_CLAMP(distance / ((sum->to - sum->from) / 2), 0, 1));
    weight *= (double)rs_window_overlap(sum->passage->window, llround(middle - width / 2), llround(middle + width / 2));
    bool counts_events = sum->metric->kind == EVENTS || sum->metric->kind == EVENTS_A_RANK;
    sum->weight += weight;
    sum->half = middle < (sum->from + sum->to) / 2 ? RS_EARLIER : RS_LATER;
    add_column(sum, grid, column, counts_events ? weight * speed * (double)RS_SECOND / width : weight);
}

static bool covered_before(const rs_excerpt *excerpt, size_t grid, double time)
{
    for (size_t earlier = 0; earlier < grid; earlier++) {
        rs_window window = excerpt->grids[earlier]->query.window;
        if (time >= (double)window.from && time < (double)window.to)
            return true;
    }
    return false;
}

static void add_grid(tally *sum, size_t index)
{
    const rs_answer *grid = sum->excerpt->grids[index];
    double start = (double)grid->query.window.from;
    double columns = grid->query.columns;
    double width = ((double)grid->query.window.to - start) / columns;
    uint32_t first = (uint32_t)RS_CLAMP(floor((sum->from - start) / width), 0, columns);
    uint32_t end = (uint32_t)RS_CLAMP(ceil((sum->to - start) / width), 0, columns);
    for (uint32_t column = first; column < end; column++) {
        double middle = start + (column + 0.5) * width;
        if (covered_before(sum->excerpt, index, middle))
            continue;
        if (sum->metric->trend)
            add_to_trend(sum, grid, column, middle, width);
        else if (middle >= sum->from && middle < sum->to)
            add_column(sum, grid, column, 1);
    }
}

/* A mean that the window's edge cuts in half would tell the phase of an iteration, so it keeps some distance. */
static double trend_middle(const rs_passage *passage, double reach)
{
    rs_window window = passage->window;
    double margin = fmin(EDGE_MARGIN * reach, (double)(window.to - window.from) / 2);
    return RS_CLAMP(passage->to, (double)window.from + margin, (double)window.to - margin);
}

static bool add_up(tally *sum, rs_sound_value *measure)
{
    const rs_passage *passage = sum->passage;
    bool trend = sum->metric->trend;
    double reach = fabs(passage->speed) * RS_TREND_REACH_S * (double)RS_SECOND;
    double middle = trend_middle(passage, reach);
    sum->from = trend ? middle - reach : fmin(passage->from, passage->to);
    sum->to = trend ? middle + reach : fmax(passage->from, passage->to);
    for (size_t index = 0; index < sum->excerpt->count; index++)
        add_grid(sum, index);
    if (trend && !(sum->weight > 0))
        return false;

    double total = 0;
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        total += sum->amounts[zone];
    *measure = (rs_sound_value){.value = trend ? total / sum->weight : total};
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        if (sum->amounts[zone] > 0)
            measure->zones[zone] = (rs_zone){sum->amounts[zone] / total, sum->moments[zone] / sum->amounts[zone]};
    return true;
}

static bool find_suspects(const rs_excerpt *run, const rs_passage *passage, rs_suspects *suspects)
{
    tally sum = {.metric = &definitions[RS_HEARD_TRAVEL], .excerpt = run, .passage = passage, .suspects = suspects};
    return add_up(&sum, &(rs_sound_value){0});
}

/* No delay travels past a collective of all ranks. So where the fault changes hands at one, the new rank is slow
 * itself. */
static double travel_of(const rs_excerpt *run, const rs_passage *passage, const rs_suspects *suspects)
{
    double travel = rs_suspects_travel(suspects);
    tally sum = {.metric = &definitions[RS_HEARD_COLLECTIVE_RATE], .excerpt = run, .passage = passage};
    rs_sound_value rate = {0};
    if (travel > FAINTEST_TRAVEL)
        add_up(&sum, &rate);
    return travel * fmax(1 - rate.value / WAVE_ENDING_RATE, 0);
}

static bool measure_waiting(rs_sound_metric metric, tally *sum, rs_sound_value *measure)
{
    const rs_excerpt *run = sum->excerpt->whole_run ? sum->excerpt->whole_run : sum->excerpt;
    rs_suspects suspects = {0};
    if (sum->excerpt->count == 0 || !find_suspects(run, sum->passage, &suspects))
        return false;
    if (metric == RS_HEARD_TRAVEL)
        measure->value = travel_of(run, sum->passage, &suspects);
    else if (!add_up(sum, measure))
        return false;
    rs_suspects_gather(&suspects, run->grids[0]->query.ranks, sum->excerpt->grids[0]->query.ranks, measure->zones);
    return true;
}

bool rs_sound_metric_measure(rs_sound_metric metric, const rs_excerpt *excerpt, const rs_passage *passage,
                             rs_sound_value *measure)
{
    tally sum = {.metric = &definitions[metric], .excerpt = excerpt, .passage = passage};
    if (sum.metric->find) {
        *measure = sum.metric->find(excerpt, passage);
        return true;
    }
    if (metric == RS_HEARD_IMBALANCE || metric == RS_HEARD_TRAVEL)
        return measure_waiting(metric, &sum, measure);
    if (!add_up(&sum, measure))
        return false;
    if (metric == RS_HEARD_COLLECTIVES && measure->value >= FAINTEST_COLLECTIVE)
        measure->cue = (rs_cue){RS_CUE_COLLECTIVE, llround((passage->from + passage->to) / 2), RS_NONE, RS_NONE,
                                (float)fmin(measure->value, 1)};
    return true;
}
