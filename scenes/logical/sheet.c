#include "scenes/logical/sheet.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"

/* A step is seriously late by this part of the time from one step to the next. */
enum { SERIOUS_PART = 3 };

enum { METRIC_COLUMNS = 512 };

/* Unless a metric is bound, lateness is a low relief beneath the towers, and flat in the calm part of its scale. */
static const float RELIEF_HEIGHT = 0.33F;
static const float CALM_SHARE = 0.2F;

/* The latest step is this far up the ramp, where it is hot. The ramp's end is left to the towers. */
static const double LATEST_SHARE = 0.66;

static void release(rs_sheet *sheet)
{
    free(sheet->grid.cells);
    free(sheet->reached);
    free(sheet->colors);
    free(sheet->heights);
    free(sheet->color_values);
    free(sheet->height_values);
    *sheet = (rs_sheet){0};
}

static void time_row(const rs_step_cell *cells, rs_time *reached, uint32_t columns)
{
    rs_time last = -1;
    uint32_t next = 0;
    for (uint32_t column = 0; column < columns; column++) {
        if (!cells[column].latest.number)
            continue;
        rs_time time = RS_MAX(cells[column].latest.time, last);
        rs_time a_column = last < 0 ? 0 : (time - last) / (column - next + 1);
        for (; next <= column; next++)
            reached[next] = time - a_column * (column - next);
        last = time;
    }
    for (; next < columns; next++)
        reached[next] = last;
}

void rs_sheet_take(rs_sheet *sheet, const rs_answer *answer)
{
    if (answer && answer->serial == sheet->serial)
        return;
    release(sheet);
    if (!answer)
        return;
    const rs_step_grid *grid = &answer->steps;
    *sheet = (rs_sheet){.serial = answer->serial, .query = answer->query, .grid = *grid, .time = answer->query.window};
    sheet->patch = (rs_patch){grid->first, grid->count, {answer->query.first, answer->query.count}};
    size_t size = rs_sheet_size(sheet);
    if (size == 0)
        return;
    sheet->grid.cells = memcpy(RS_NEW(rs_step_cell, size), grid->cells, size * sizeof(rs_step_cell));
    sheet->reached = RS_NEW(rs_time, size);
    sheet->colors = RS_NEW(rs_color, size);
    sheet->heights = RS_NEW(float, size);
    sheet->color_values = RS_NEW(float, size);
    sheet->height_values = RS_NEW(float, size);
    rs_window time = {INT64_MAX, 0};
    for (size_t first = 0; first < size; first += grid->columns) {
        rs_time *row = &sheet->reached[first];
        time_row(&grid->cells[first], row, grid->columns);
        if (row[0] >= 0)
            time = (rs_window){RS_MIN(time.from, row[0]), RS_MAX(time.to, row[grid->columns - 1] + 1)};
    }
    if (time.from < time.to)
        sheet->time = time;
}

/* Null unless a metric is bound to the channel and has been measured. */
static const rs_answer *ask_metric(const rs_sheet *sheet, const rs_shot *shot, rs_channel channel, uint32_t slot)
{
    const rs_binding *binding = shot->view->bound[channel];
    if (!binding || !sheet->grid.cells)
        return NULL;
    rs_query grid = {.window = sheet->time,
                     .ranks = sheet->query.ranks,
                     .first = sheet->query.first,
                     .count = sheet->query.count,
                     .rows = sheet->query.rows,
                     .ranks_a_row = sheet->query.ranks_a_row};
    grid.columns = (uint32_t)RS_MIN(RS_MIN(sheet->grid.columns, METRIC_COLUMNS), sheet->time.to - sheet->time.from);
    rs_query query = rs_binding_query(binding, grid, shot->view->bounds);
    const rs_answer *answer =
        rs_shot_ask_metric(shot, "logical metric", slot * RS_CHANNEL_COUNT + channel, channel, &query);
    return answer && rs_metric_equal(&answer->query.metric, &binding->metric) ? answer : NULL;
}

static rs_gauge gauge_of(const rs_answer *metric, rs_metric_scale own)
{
    return (rs_gauge){metric != NULL, metric ? metric->scale : own};
}

/* Upward, to about two digits. */
static rs_time rounded(double time)
{
    double step = rs_round_step(fmax(time / 20, 1));
    return (rs_time)fmin(ceil(time / step) * step, (double)(INT64_MAX / 2));
}

rs_gauges rs_sheet_gauges(const rs_sheet *sheet, const rs_shot *shot, uint32_t slot)
{
    /* Where no rank takes a second step, the whole window is the time to the next. */
    rs_time beat = sheet->grid.beat > 0 ? sheet->grid.beat : sheet->query.window.to - sheet->query.window.from;
    rs_time serious = RS_MAX(beat / SERIOUS_PART, RS_MICROSECOND);
    rs_time lateness = serious + serious / 2;
    rs_time added = serious;
    for (size_t cell = 0; cell < rs_sheet_size(sheet); cell++) {
        lateness = RS_MAX(lateness, sheet->grid.cells[cell].latest.lateness);
        added = RS_MAX(added, sheet->grid.cells[cell].adding.added);
    }
    lateness = rounded((double)lateness / LATEST_SHARE);
    added = rounded((double)added);
    return (rs_gauges){
        .most_lateness = lateness,
        .serious = serious,
        .color = gauge_of(ask_metric(sheet, shot, RS_CHANNEL_COLOR, slot),
                          (rs_metric_scale){"Lateness", "s", .high = rs_seconds(lateness), .type = RS_COLUMN_TIME}),
        .height = gauge_of(ask_metric(sheet, shot, RS_CHANNEL_HEIGHT, slot),
                           (rs_metric_scale){"Lateness added", "s", .high = rs_seconds(added), .type = RS_COLUMN_TIME}),
    };
}

/* The answer may be to an earlier query. */
static float value_at(const rs_answer *metric, uint32_t position, const rs_step_mark *step)
{
    if (!metric || !step->number)
        return NAN;
    const rs_query *query = &metric->query;
    if (position - query->first >= query->count || step->time < query->window.from || step->time >= query->window.to)
        return NAN;
    size_t row = (position - query->first) / rs_query_ranks_a_row(query);
    rs_time_sum column =
        (rs_time_sum)(step->time - query->window.from) * query->columns / (query->window.to - query->window.from);
    return rs_answer_shown_value(metric, row * query->columns + (size_t)column);
}

static uint64_t gauge_stamp(uint64_t stamp, const rs_gauge *gauge, const rs_answer *metric)
{
    uint64_t range[2];
    memcpy(range, (double[]){gauge->scale.low, gauge->scale.high}, sizeof range);
    stamp = rs_hash_mix(rs_hash_mix(stamp, gauge->bound), metric ? metric->serial : 0);
    return rs_hash_mix(rs_hash_mix(stamp, range[0]), range[1]);
}

static void paint_cell(rs_sheet *sheet, size_t cell, const rs_gauges *gauges, const rs_palette *palette)
{
    const rs_step_mark *step = &sheet->grid.cells[cell].latest;
    float late = fminf((float)step->lateness / (float)gauges->most_lateness, 1);
    float color = gauges->color.bound ? rs_metric_share(&gauges->color.scale, sheet->color_values[cell]) : late;
    float height = gauges->height.bound ? rs_metric_share(&gauges->height.scale, sheet->height_values[cell])
                                        : RELIEF_HEIGHT * (late - CALM_SHARE) / (1 - CALM_SHARE);
    sheet->colors[cell] = step->number ? rs_palette_ramp(palette, color) : palette->surface;
    if (step->number && !sheet->grid.cells[cell].passes)
        sheet->colors[cell] = palette->muted;
    sheet->heights[cell] = height > 0 ? height : 0;
}

void rs_sheet_paint(rs_sheet *sheet, const rs_shot *shot, const rs_gauges *gauges, uint32_t slot)
{
    const rs_answer *color = ask_metric(sheet, shot, RS_CHANNEL_COLOR, slot);
    const rs_answer *height = ask_metric(sheet, shot, RS_CHANNEL_HEIGHT, slot);
    uint64_t stamp = rs_hash_mix(rs_hash_mix(sheet->serial, shot->view->theme), (uint64_t)gauges->most_lateness);
    stamp = gauge_stamp(gauge_stamp(stamp, &gauges->color, color), &gauges->height, height);
    if (stamp == sheet->stamp)
        return;
    sheet->stamp = stamp;
    uint32_t ranks_a_row = sheet->query.ranks_a_row;
    for (size_t cell = 0; cell < rs_sheet_size(sheet); cell++) {
        uint32_t position = sheet->query.first + (uint32_t)cell / sheet->grid.columns * ranks_a_row;
        sheet->color_values[cell] = value_at(color, position, &sheet->grid.cells[cell].latest);
        sheet->height_values[cell] = value_at(height, position, &sheet->grid.cells[cell].latest);
        paint_cell(sheet, cell, gauges, shot->canvas->palette);
    }
}

bool rs_sheet_cell(const rs_sheet *sheet, double step, double position, size_t *cell)
{
    if (!sheet->grid.cells || !rs_patch_holds(sheet->patch, step, position))
        return false;
    size_t row = ((size_t)position - sheet->query.first) / sheet->query.ranks_a_row;
    *cell = row * sheet->grid.columns + ((size_t)step - sheet->grid.first) / sheet->grid.steps_a_column;
    return true;
}

bool rs_sheet_step_at(const rs_sheet *sheet, uint32_t position, rs_time time, double *step)
{
    const rs_step_grid *grid = &sheet->grid;
    size_t first;
    if (!rs_sheet_cell(sheet, grid->first, position, &first) || sheet->reached[first] < 0)
        return false;
    const rs_time *reached = &sheet->reached[first];
    uint32_t next = 0;
    for (uint32_t high = grid->columns; next < high;) {
        uint32_t middle = (next + high) / 2;
        if (reached[middle] < time)
            next = middle + 1;
        else
            high = middle;
    }
    /* Cells without a step at the start of a row share the time of its first step. */
    while (next + 1 < grid->columns && reached[next + 1] == time && !grid->cells[first + next].latest.number)
        next++;
    double columns = next;
    if (next < grid->columns && reached[next] == time)
        columns += 0.5;
    else if (next > 0 && next < grid->columns)
        columns += 0.5 - (double)(reached[next] - time) / (double)(reached[next] - reached[next - 1]);
    *step = grid->first + fmin(columns * grid->steps_a_column, grid->count - 1e-3);
    return true;
}
