#include "scenes/scatter/courses.h"

#include "base/map.h"
#include "scenes/loops.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"

enum {
    MOST_STEPS = 32,
    MOST_CELLS = 1 << 18, /* of all ranks, which have fewer steps where they are many */
    STEPS_WITHOUT_RHYTHM = 12,
    /* With fewer, the steps fill the window and are only about an iteration long: a rest would be much of it. */
    FEWEST_EXACT_ITERATIONS = 6,
    STEPS_FOR_WIDER_KNOT = 12,
    RANGE_PARTS = 6, /* an axis ends at a round multiple of about this part of it */
};

/* No axis is shorter, so that the noise of a healthy run stays a small cloud. */
static const double LEAST_SHARE_RANGE = 0.2;
static const double LEAST_RELATIVE_RANGE = 0.5; /* of the largest value */

/* The same for an axis that is not bound: a multiple of the typical share, within limits. */
static const struct {
    double multiple;
    double lowest;
    double highest;
} LEAST_USUAL_RANGES[RS_CHANNEL_COUNT] = {
    [RS_CHANNEL_X] = {0.5, 0.005, 0.3}, [RS_CHANNEL_HEIGHT] = {0.5, 0.02, 0.3}, [RS_CHANNEL_Z] = {2, 0.01, 0.1}};

static const double ITERATION_SLACK = 0.02;

const rs_channel rs_courses_axes[3] = {RS_CHANNEL_X, RS_CHANNEL_HEIGHT, RS_CHANNEL_Z};

/* Sets the columns, and shortens the window to whole steps. */
static void cut_into_steps(rs_query *query, rs_time period)
{
    rs_time length = query->window.to - query->window.from;
    rs_time most = RS_CLAMP(MOST_CELLS / (rs_time)query->count, 1, RS_MIN(MOST_STEPS, length));
    double iterations = period > 0 ? (double)length / (double)period : 0;
    if (iterations < FEWEST_EXACT_ITERATIONS) {
        rs_time about = llround(iterations);
        query->columns = (uint32_t)RS_MIN(about > 1 ? about : STEPS_WITHOUT_RHYTHM, most);
        return;
    }
    rs_time whole = (rs_time)(iterations + ITERATION_SLACK);
    rs_time steps = RS_MIN(most, whole);
    for (rs_time fewer = steps; fewer > most / 2; fewer--)
        steps = whole % fewer < whole % steps ? fewer : steps;
    query->columns = (uint32_t)steps;
    query->window.to = query->window.from + RS_MIN((whole - whole % steps) * period, length);
}

/* What a channel shows unless it is bound. Waiting is the rest of a rank's time, so no axis repeats the others. */
static float usual_value(const rs_cell *cell, rs_channel channel, float other_ranks)
{
    if (cell->computing + cell->mpi + cell->waiting + cell->muted + cell->caused <= 0)
        return NAN;
    if (channel == RS_CHANNEL_HEIGHT)
        return cell->caused / other_ranks;
    return channel == RS_CHANNEL_X ? cell->computing : cell->mpi;
}

static rs_metric_scale usual_scale(rs_channel channel)
{
    static const rs_metric_scale scales[RS_CHANNEL_COUNT] = {
        [RS_CHANNEL_X] = {"Computing", .type = RS_COLUMN_SHARE},
        [RS_CHANNEL_HEIGHT] = {"Waiting caused, of the others' time", .type = RS_COLUMN_SHARE},
        [RS_CHANNEL_Z] = {"In MPI, not waiting", .type = RS_COLUMN_SHARE},
    };
    return scales[channel];
}

static float mean_of(const float *values, uint32_t count)
{
    float sum = 0;
    float known = 0;
    for (uint32_t index = 0; index < count; index++) {
        sum += isfinite(values[index]) ? values[index] : 0;
        known += isfinite(values[index]) ? 1 : 0;
    }
    return known > 0 ? sum / known : NAN;
}

static void fill_knots(rs_courses *courses, rs_channel channel, const rs_answer *answer, float other_ranks)
{
    size_t count = courses->positions.count;
    uint32_t steps = answer->query.columns;
    courses->values[channel].count = count * (courses->knots + 1);
    RS_ARRAY_RESERVE(courses->values[channel], courses->values[channel].count);
    float *knots = courses->values[channel].items;
    float row[MOST_STEPS] = {0};
    for (size_t index = 0; index < count; index++) {
        for (uint32_t step = 0; step < steps; step++)
            row[step] = answer->values ? answer->values[index * steps + step]
                                       : usual_value(&answer->cells[index * steps + step], channel, other_ranks);
        for (uint32_t knot = 0; knot < courses->knots; knot++)
            knots[knot * count + index] = mean_of(&row[knot], courses->steps_a_knot);
        knots[courses->knots * count + index] = mean_of(row, steps);
    }
}

/* Noise in computing is what causes a healthy run's waiting, so that axis goes by the computing too. */
static double least_usual_range(const rs_answer *grid, rs_channel channel)
{
    size_t count = (size_t)grid->query.rows * grid->query.columns;
    double typical = 0;
    for (const rs_cell *cell = grid->cells; cell < grid->cells + count; cell++)
        typical += (channel == RS_CHANNEL_Z ? cell->mpi : cell->computing) / (double)count;
    return RS_CLAMP(LEAST_USUAL_RANGES[channel].multiple * typical, LEAST_USUAL_RANGES[channel].lowest,
                    LEAST_USUAL_RANGES[channel].highest);
}

/* The range holds every knot, so it stays as it is while time plays. */
static void fit_scale(rs_courses *courses, rs_channel channel, const rs_answer *answer)
{
    float least = INFINITY;
    float most = -INFINITY;
    for (size_t index = 0; index < courses->values[channel].count; index++) {
        float value = courses->values[channel].items[index];
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    if (!isfinite(most - least))
        least = most = 0;
    rs_metric_scale *scale = &courses->scales[channel];
    bool is_share = scale->type == RS_COLUMN_SHARE;
    double range = is_share ? LEAST_SHARE_RANGE : LEAST_RELATIVE_RANGE * fmaxf(fabsf(least), fabsf(most));
    if (!courses->bound[channel])
        range = least_usual_range(answer, channel);
    range = fmax(range > 0 ? range : 1, most - least);
    double low = ((double)least + most - range) / 2;
    low = is_share && most <= 1 ? fmin(low, 1 - range) : low;
    low = least >= 0 ? fmax(low, 0) : low;
    double step = rs_round_step(range / RANGE_PARTS / 2);
    scale->low = floor(low / step + FLT_EPSILON) * step;
    scale->high = ceil((low + range) / step - FLT_EPSILON) * step;
}

static void find_dimmed(rs_courses *courses, const rs_answer *answer)
{
    uint32_t steps = answer->query.columns;
    const rs_cell *highlights = answer->highlights;
    courses->highlights = highlights != NULL;
    courses->dimmed.count = 0;
    for (size_t index = 0; index < courses->positions.count; index++) {
        bool dimmed = highlights != NULL;
        for (uint32_t step = 0; dimmed && step < steps; step++)
            dimmed = rs_cell_kept(&highlights[index * steps + step]) == 0;
        RS_ARRAY_PUSH(courses->dimmed, dimmed);
    }
}

static void make_courses(rs_courses *courses, const rs_answer *const *answers, const rs_shot *shot)
{
    const rs_query *grid = &answers[RS_CHANNEL_X]->query;
    float other_ranks = fmaxf((float)rs_source_summary(shot->trace->source)->rank_count - 1, 1);
    courses->positions = (rs_positions){grid->first, grid->count};
    courses->window = grid->window;
    courses->steps_a_knot = 1 + grid->columns / STEPS_FOR_WIDER_KNOT;
    courses->knots = grid->columns - courses->steps_a_knot + 1;
    find_dimmed(courses, answers[RS_CHANNEL_X]);
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++) {
        const rs_answer *answer = answers[channel];
        courses->measured[channel] = answer != NULL;
        courses->bound[channel] = answer && answer->values;
        if (!answer)
            continue;
        courses->scales[channel] = answer->values ? answer->scale : usual_scale(channel);
        fill_knots(courses, channel, answer, other_ranks);
        fit_scale(courses, channel, answer);
    }
}

static bool same_cells(const rs_query *one, const rs_query *other)
{
    return one->window.from == other->window.from && one->window.to == other->window.to && one->first == other->first &&
           one->count == other->count && one->columns == other->columns;
}

void rs_courses_ask(rs_courses *courses, const rs_shot *shot)
{
    const rs_view *view = shot->view;
    rs_positions shown = rs_view_positions(view);
    rs_query grid = rs_grid_query(shot->trace->ranks, shown, view->window, shown.count, 1);
    const rs_table *loops = rs_loops_ask(shot);
    courses->period = rs_loops_main_period(loops);
    if (loops)
        cut_into_steps(&grid, courses->period);
    rs_view_sift_query(view, &grid);
    grid.omits = RS_OMIT_TRAFFIC | RS_OMIT_NUANCES;

    const rs_answer *answers[RS_CHANNEL_COUNT] = {0};
    uint64_t stamp = 0;
    bool whole = true;
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++) {
        const rs_binding *binding = view->bound[channel];
        if (!binding && channel == RS_CHANNEL_COLOR)
            continue;
        rs_query query = binding ? rs_binding_query(binding, grid, view->bounds) : grid;
        const rs_answer *answer = rs_asker_get(shot->trace->asker, "scatter", binding ? channel + 1 : 0, &query);
        answers[channel] = answer;
        whole = whole && answer && same_cells(&answer->query, &answers[0]->query);
        stamp = rs_hash_mix(stamp, answer ? answer->serial : 0);
    }
    if (whole && stamp != courses->stamp) {
        make_courses(courses, answers, shot);
        courses->stamp = stamp;
    }
}

void rs_courses_release(rs_courses *courses)
{
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++)
        RS_ARRAY_RELEASE(courses->values[channel]);
    RS_ARRAY_RELEASE(courses->dimmed);
}

static uint32_t steps_of(const rs_courses *courses)
{
    return courses->knots + courses->steps_a_knot - 1;
}

rs_window rs_courses_knot_window(const rs_courses *courses, uint32_t knot)
{
    if (knot == courses->knots)
        return courses->window;
    return (rs_window){rs_window_edge(courses->window, knot, steps_of(courses)),
                       rs_window_edge(courses->window, knot + courses->steps_a_knot, steps_of(courses))};
}

float rs_courses_moment(const rs_courses *courses, rs_time time)
{
    double share = (double)(time - courses->window.from) / (double)(courses->window.to - courses->window.from);
    return (float)RS_CLAMP(share * steps_of(courses) - courses->steps_a_knot / 2.0, 0, courses->knots - 1);
}

float rs_courses_value(const rs_courses *courses, rs_channel channel, uint32_t index, float moment)
{
    uint32_t knot = (uint32_t)moment;
    float onward = moment - (float)knot;
    const float *value = &courses->values[channel].items[(size_t)knot * courses->positions.count + index];
    float next = onward > 0 ? value[courses->positions.count] : NAN;
    if (isnan(next))
        return *value;
    return isnan(*value) ? next : *value + (next - *value) * onward;
}

vec3s rs_courses_place(const rs_courses *courses, uint32_t index, float moment)
{
    vec3s place;
    for (size_t axis = 0; axis < RS_COUNT(rs_courses_axes); axis++) {
        const rs_metric_scale *scale = &courses->scales[rs_courses_axes[axis]];
        float value = rs_courses_value(courses, rs_courses_axes[axis], index, moment);
        place.raw[axis] = isfinite(value) ? (value - (float)scale->low) / (float)(scale->high - scale->low) : 0;
    }
    return place;
}
