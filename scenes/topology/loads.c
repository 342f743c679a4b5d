#include "scenes/topology/loads.h"

#include <math.h>

#include "base/map.h"
#include "scenes/scales.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"

/* Many ranks get fewer steps. */
enum { MOST_CELLS = 1 << 19, FEWEST_STEPS = 2, MOST_EPISODES = 1 << 14 };

/* A run of fewer iterations than this is cut as one without any is: into so many steps at most. */
enum { FEWEST_ITERATIONS = 4, STEPS_WITHOUT_LOOP = 32 };

enum { THEME_SHIFT = RS_STATES, MEDIAN_SAMPLE = 2047 };

static const float LEAST_TOP = 0.3F; /* of the scale of excess, so that a healthy run looks calm */
static const float NOTABLE_EXCESS = 0.1F;
static const float LEAST_USUAL_LOAD = 0.01F;
static const float RAISED_HEIGHT = 0.2F;
static const float NOTABLE_WAITING = 0.15F;
static const float FADED_WAITING = 0.97F; /* less than all, so that ranks which only wait stay hot */

typedef struct step {
    float excess;
    float waiting; /* more than the median rank, as a share of time */
    rs_color color;
} step;

/* The digest of a grid. */
typedef struct history {
    float typical[RS_LOAD_STEPS];
    float most; /* of all excesses */
    uint32_t heaviest;
    step steps[]; /* as the grid's cells */
} history;

/* The answers of one frame. A metric's may be null. */
typedef struct sources {
    const rs_answer *grid;
    const history *past;
    const rs_answer *height;
    const rs_answer *color;
    const rs_palette *palette;
} sources;

/* Weights that sum to 1, for the columns of an answer from `first` on. */
typedef struct blend {
    uint32_t first;
    uint32_t count;
    float first_weight;
    float other_weight;
} blend;

typedef struct blends {
    blend grid;
    blend height;
    blend color;
} blends;

/* The lower one. Of many ranks it takes a sample, whose irregular stride no pattern of theirs can follow. */
static float median_of(const rs_answer *grid, uint32_t column, rs_state state)
{
    float sample[MEDIAN_SAMPLE];
    uint32_t rows = grid->query.rows;
    uint32_t count = RS_MIN(rows, MEDIAN_SAMPLE);
    for (uint32_t index = 0; index < count; index++) {
        size_t row = count < rows ? rs_hash_mix(0, index) % rows : index;
        const rs_cell *cell = &grid->cells[row * grid->query.columns + column];
        sample[index] = state == RS_STATE_WAITING ? cell->waiting : cell->computing;
    }
    rs_sort_floats(sample, count);
    return sample[(count - 1) / 2];
}

/* Waiting that the median rank has too tells no place from another, so it gives way to the rank's other states. */
static rs_cell calmed(rs_cell cell, float typical_waiting)
{
    float running = rs_cell_kept(&cell);
    float shared = FADED_WAITING * fminf(cell.waiting, typical_waiting);
    float gain = shared > 0 ? running / (running - shared) : 1;
    cell.computing *= gain;
    cell.mpi *= gain;
    cell.unrecorded *= gain;
    cell.waiting = (cell.waiting - shared) * gain;
    return cell;
}

static void *digest_grid(const rs_answer *grid, uint32_t manner)
{
    const rs_query *query = &grid->query;
    const rs_palette *palette = rs_palette_of(manner >> THEME_SHIFT);
    history *past = rs_allocate(1, sizeof *past + (size_t)query->rows * query->columns * sizeof(step));
    float waiting[RS_LOAD_STEPS];
    float usual = 0;
    for (uint32_t column = 0; column < query->columns; column++) {
        past->typical[column] = median_of(grid, column, RS_STATE_COMPUTING);
        waiting[column] = median_of(grid, column, RS_STATE_WAITING);
        usual += past->typical[column] / (float)query->columns;
    }
    usual = fmaxf(usual, LEAST_USUAL_LOAD);
    float heaviest = NOTABLE_EXCESS;
    past->heaviest = RS_NONE;
    for (uint32_t row = 0; row < query->rows; row++) {
        const rs_cell *cells = &grid->cells[(size_t)row * query->columns];
        rs_color colors[RS_LOAD_STEPS];
        rs_cell calm[RS_LOAD_STEPS];
        for (uint32_t column = 0; column < query->columns; column++)
            calm[column] = grid->highlights ? grid->highlights[(size_t)row * query->columns + column]
                                            : calmed(cells[column], waiting[column]);
        rs_palette_cells(palette, manner & ((1U << THEME_SHIFT) - 1), calm, query->columns, colors);
        float mean = 0;
        for (uint32_t column = 0; column < query->columns; column++) {
            float excess = (cells[column].computing - past->typical[column]) / RS_MAX(past->typical[column], usual);
            past->steps[(size_t)row * query->columns + column] =
                (step){excess, cells[column].waiting - waiting[column], colors[column]};
            past->most = RS_MAX(past->most, excess);
            mean += excess / (float)query->columns;
        }
        past->heaviest = mean > heaviest ? rs_rank_set_at(query->ranks, query->first + row) : past->heaviest;
        heaviest = fmaxf(heaviest, mean);
    }
    return past;
}

/* Steps count from the start of the bounds, so that panning changes none. */
static void cut_into_steps(rs_query *query, const rs_view *view, rs_time iteration)
{
    rs_time whole = view->bounds.to - view->bounds.from;
    rs_time visible = view->window.to - view->window.from;
    rs_time most = RS_CLAMP(MOST_CELLS / query->count, FEWEST_STEPS, RS_LOAD_STEPS - 2);
    bool has_loop = iteration > 0 && iteration <= whole / FEWEST_ITERATIONS;
    rs_time unit = has_loop ? iteration : RS_MAX(visible / STEPS_WITHOUT_LOOP, 1);
    rs_time length = ((visible - 1) / most / unit + 1) * unit;
    rs_time all = RS_MAX(whole / length, 1);
    rs_time first = RS_MIN((view->window.from - view->bounds.from) / length, all - 1);
    rs_time end = RS_MIN((view->window.to - view->bounds.from - 1) / length + 1, all);
    query->window = (rs_window){view->bounds.from + first * length, view->bounds.from + end * length};
    query->columns = (uint32_t)(end - first);
}

static const rs_answer *ask_metric(const rs_shot *shot, rs_channel channel, rs_query grid)
{
    const rs_binding *binding = shot->view->bound[channel];
    if (!binding)
        return NULL;
    rs_query query = rs_binding_query(binding, grid, shot->view->bounds);
    const rs_answer *answer = rs_shot_ask_metric(shot, "topology metric", channel, channel, &query);
    return answer && rs_metric_equal(&answer->query.metric, &query.metric) ? answer : NULL;
}

static sources ask_sources(const rs_shot *shot, bool in_steps, rs_time iteration)
{
    const rs_view *view = shot->view;
    rs_positions shown = rs_view_positions(view);
    rs_request request = {"topology loads", .digest = digest_grid, .manner = view->hidden | view->theme << THEME_SHIFT};
    request.query = rs_grid_query(shot->trace->ranks, shown, view->window, shown.count, 1);
    request.query.omits = RS_OMIT_CAUSED | RS_OMIT_TRAFFIC;
    if (in_steps)
        cut_into_steps(&request.query, view, iteration);
    rs_view_sift_query(view, &request.query);
    rs_reply reply = rs_asker_request(shot->trace->asker, &request);
    return (sources){reply.answer, reply.digest, ask_metric(shot, RS_CHANNEL_HEIGHT, request.query),
                     ask_metric(shot, RS_CHANNEL_COLOR, request.query), shot->canvas->palette};
}

/* Of the two columns whose middles are nearest the time, or without one of all. */
static blend blend_of(const rs_answer *answer, const rs_time *time)
{
    uint32_t columns = answer ? answer->query.columns : 1;
    if (!time || columns == 1)
        return (blend){0, columns, 1 / (float)columns, 1 / (float)columns};
    rs_window window = answer->query.window;
    double place = (double)(*time - window.from) / (double)(window.to - window.from) * columns - 0.5;
    place = RS_CLAMP(place, 0, columns - 1.0);
    float onward = (float)(place - floor(place));
    return (blend){(uint32_t)place, onward > 0 ? 2 : 1, 1 - onward, onward};
}

static float weight_of(blend mix, uint32_t index)
{
    return index == 0 ? mix.first_weight : mix.other_weight;
}

/* NAN if none of the columns has a value. */
static float metric_value(const rs_answer *answer, uint32_t position, blend mix)
{
    uint32_t row = position - answer->query.first;
    float sum = 0;
    float weights = 0;
    for (uint32_t index = 0; row < answer->query.rows && index < mix.count; index++) {
        float value = rs_answer_shown_value(answer, (size_t)row * answer->query.columns + mix.first + index);
        sum += isnan(value) ? 0 : weight_of(mix, index) * value;
        weights += isnan(value) ? 0 : weight_of(mix, index);
    }
    return weights > 0 ? sum / weights : NAN;
}

/* A rank's own colour gives way to that of a cause as its column rises. */
static rs_color heated(const rs_palette *palette, rs_color own, float height)
{
    static const float WARM = 0.15F;
    static const float HOT = 0.55F;
    static const float PALEST = 0.2F;
    if (height <= WARM)
        return own;
    if (height < HOT)
        return rs_color_mix(own, palette->caused[0], (height - WARM) / (HOT - WARM));
    return rs_color_mix(palette->caused[0], palette->caused[1], PALEST * (height - HOT) / (1 - HOT));
}

static rs_load load_of(const rs_loads *loads, const sources *from, uint32_t row, const blends *mixes)
{
    const step *steps = &from->past->steps[(size_t)row * from->grid->query.columns + mixes->grid.first];
    rs_load load = {steps->excess * mixes->grid.first_weight, 0, steps->color};
    float weights = mixes->grid.first_weight;
    for (uint32_t index = 1; index < mixes->grid.count; index++) {
        weights += mixes->grid.other_weight;
        load.value += mixes->grid.other_weight * steps[index].excess;
        load.color = rs_color_mix(load.color, steps[index].color, mixes->grid.other_weight / weights);
    }
    if (load.color.alpha < UINT8_MAX) {
        load.color = rs_color_mix(from->palette->muted, load.color, (float)load.color.alpha / UINT8_MAX);
        load.color.alpha = UINT8_MAX;
    }
    uint32_t position = from->grid->query.first + row;
    if (from->height)
        load.value = metric_value(from->height, position, mixes->height);
    load.height = isnan(load.value) ? 0 : rs_metric_share(&loads->heights, load.value);
    load.color_value = from->color ? metric_value(from->color, position, mixes->color) : NAN;
    if (from->color)
        load.color = rs_palette_ramp(from->palette, rs_metric_share(&loads->colors, load.color_value));
    else if (!from->height)
        load.color = heated(from->palette, load.color, load.height);
    return load;
}

static blends blends_of(const sources *from, const rs_time *time)
{
    return (blends){blend_of(from->grid, time), blend_of(from->height, time), blend_of(from->color, time)};
}

/* A round one, which the highest may pass by a hair. */
static double top_for(float highest)
{
    static const double HAIR = 0.99;
    double least = fmaxf(highest, LEAST_TOP) * HAIR;
    double unit = rs_round_step(least / 10);
    return ceil(least / unit) * unit;
}

static void mix_loads(rs_loads *loads, const sources *from, const blends *mixes)
{
    const rs_query *query = &from->grid->query;
    loads->ranks = query->ranks;
    loads->positions = (rs_positions){query->first, query->rows};
    loads->heaviest = from->past->heaviest;
    loads->of_excess = !from->height;
    loads->heights = from->height ? from->height->scale
                                  : (rs_metric_scale){"Load above typical", .type = RS_COLUMN_SHARE,
                                                      .high = top_for(from->past->most)};
    loads->colors = from->color ? from->color->scale : (rs_metric_scale){0};
    loads->time = (rs_window){rs_window_edge(query->window, mixes->grid.first, query->columns),
                              rs_window_edge(query->window, mixes->grid.first + mixes->grid.count, query->columns)};
    loads->typical = 0;
    for (uint32_t index = 0; index < mixes->grid.count; index++)
        loads->typical += weight_of(mixes->grid, index) * from->past->typical[mixes->grid.first + index];
    loads->now = rs_reallocate(loads->now, query->rows, sizeof *loads->now);
    loads->raised.count = 0;
    for (uint32_t row = 0; row < query->rows; row++) {
        loads->now[row] = load_of(loads, from, row, mixes);
        if (loads->now[row].height >= RAISED_HEIGHT)
            RS_ARRAY_PUSH(loads->raised, rs_rank_set_at(query->ranks, query->first + row));
    }
}

/* Ties are broken as if by chance, so that what a budget leaves out is missing evenly. */
static int compare_striking(const void *left, const void *right)
{
    const rs_episode *one = left;
    const rs_episode *other = right;
    if (one->waits != other->waits)
        return RS_COMPARE(one->waits, other->waits);
    if (one->load.height != other->load.height)
        return RS_COMPARE(other->load.height, one->load.height);
    return RS_COMPARE(rs_hash_mix(one->rank, (uint64_t)one->time.from),
                      rs_hash_mix(other->rank, (uint64_t)other->time.from));
}

static void list_episodes(rs_loads *loads, const sources *from, bool with_waiting)
{
    const rs_query *query = &from->grid->query;
    loads->episodes.count = 0;
    for (uint32_t column = 0; column < query->columns; column++) {
        rs_window time = {rs_window_edge(query->window, column, query->columns),
                          rs_window_edge(query->window, column + 1, query->columns)};
        blends mixes = blends_of(from, &(rs_time){time.from + (time.to - time.from) / 2});
        mixes.grid = (blend){column, 1, 1};
        for (uint32_t row = 0; row < query->rows; row++) {
            rs_episode episode = {rs_rank_set_at(query->ranks, query->first + row), time,
                                  load_of(loads, from, row, &mixes)};
            float waiting = from->past->steps[(size_t)row * query->columns + column].waiting;
            episode.waits = episode.load.height < RAISED_HEIGHT;
            if (episode.waits)
                episode.load = (rs_load){waiting, waiting, from->palette->states[RS_STATE_WAITING]};
            if (!episode.waits || (with_waiting && waiting >= NOTABLE_WAITING))
                RS_ARRAY_PUSH(loads->episodes, episode);
        }
    }
    RS_ARRAY_SORT(loads->episodes, compare_striking);
    loads->episodes.count = RS_MIN(loads->episodes.count, MOST_EPISODES);
}

/* One that rests at the start of the run, or lies outside the window, has not been placed. */
static bool has_playhead(const rs_shot *shot)
{
    const rs_view *view = shot->view;
    rs_time playhead = view->playback.playhead;
    return shot->frame->playhead && playhead >= view->window.from && playhead <= view->window.to &&
           (view->playback.playing || playhead > view->bounds.from);
}

void rs_loads_ask(rs_loads *loads, const rs_shot *shot, rs_time iteration)
{
    const rs_view *view = shot->view;
    loads->at_playhead = has_playhead(shot);
    sources from = ask_sources(shot, loads->at_playhead || view->arrangement.stacked, iteration);
    if (!from.grid) {
        rs_loads_release(loads);
        return;
    }
    uint64_t stamp = rs_hash_mix(rs_hash_mix(from.grid->serial, view->theme), from.height ? from.height->serial : 0);
    stamp = rs_hash_mix(stamp, from.color ? from.color->serial : 0);
    uint64_t stamp_now = loads->at_playhead ? rs_hash_mix(stamp, (uint64_t)view->playback.playhead) : stamp;
    blends mixes = blends_of(&from, loads->at_playhead ? &view->playback.playhead : NULL);
    if (!loads->now || loads->stamp != stamp_now)
        mix_loads(loads, &from, &mixes);
    loads->stamp = stamp_now;
    if (view->arrangement.stacked && loads->episodes_stamp != stamp) {
        list_episodes(loads, &from, !from.height && !from.color && !(view->hidden & 1U << RS_STATE_WAITING));
        loads->episodes_stamp = stamp;
    }
}

void rs_loads_release(rs_loads *loads)
{
    free(loads->now);
    RS_ARRAY_RELEASE(loads->raised);
    RS_ARRAY_RELEASE(loads->episodes);
    *loads = (rs_loads){0};
}

const rs_load *rs_loads_of(const rs_loads *loads, uint32_t rank)
{
    uint32_t position = loads->now && rank != RS_NONE ? rs_rank_set_position(loads->ranks, rank) : RS_NONE;
    uint32_t row = position - loads->positions.first;
    return position != RS_NONE && row < loads->positions.count ? &loads->now[row] : NULL;
}

rs_label rs_loads_label(const rs_loads *loads, float value)
{
    if (!loads->of_excess)
        return rs_label_metric(&loads->heights, value);
    rs_label label;
    snprintf(label.text, sizeof label.text, "%+.*f%%", fabsf(value) < NOTABLE_EXCESS, 100.0 * value);
    return label;
}
