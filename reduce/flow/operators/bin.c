#include <math.h>
#include <string.h>

#include "reduce/flow/columns.h"
#include "reduce/flow/formula.h"
#include "reduce/flow/operator.h"

typedef struct binning {
    const rs_formula *time;
    const rs_formula *duration; /* may be null */
    rs_time width;              /* 0 where the window is cut into `bins` */
    uint64_t bins;
} binning;

static const rs_option options[] = {
    RS_INPUT_OPTION,
    {"time", 0, "FORMULA", "the instant that decides a row's bin"},
    {"duration", 0, "FORMULA", "how long a row lasts from then. It is repeated for each bin that it overlaps"},
    {"bins", 0, "N", "cut the window into so many bins (default: 20)"},
    {"width", 0, "TIME", "or into bins of this length: 10ms"},
    {0},
};

static bool read_cut(binning *self, const rs_stanza *section, rs_error *error)
{
    const rs_setting *width = rs_stanza_find(section, "width");
    self->bins = width ? 1 : RS_DEFAULT_BINS;
    if (!width)
        return rs_stanza_count(section, "bins", 1, RS_OPTION_COUNT_LIMIT, &self->bins, error);
    if (rs_stanza_find(section, "bins"))
        return rs_fail_at(error, width->place, "give either 'width' or 'bins'");
    double seconds = 0;
    if (!rs_formula_constant(section, "width", RS_COLUMN_TIME, &seconds, error))
        return false;
    return (rs_nanoseconds(seconds, &self->width) && self->width > 0) ||
           rs_fail_at(error, width->place, "'width' takes a time from 1ns to some years, not '%s'", width->value);
}

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    static const rs_column added[] = {
        {"bin_s", RS_COLUMN_INSTANT}, {"width_s", RS_COLUMN_TIME}, {"overlap_s", RS_COLUMN_TIME}};
    const rs_stanza *section = node->section;
    const rs_table *input = &node->inputs[0]->heading;
    binning *self = RS_ARENA_NEW(arena, binning, 1);
    node->plan = self;
    if (!rs_stanza_need(section, "time", error) || !read_cut(self, section, error) ||
        !rs_formula_read(&self->time, section, "time", RS_COLUMN_INSTANT, input, arena, error) ||
        !rs_formula_read(&self->duration, section, "duration", RS_COLUMN_TIME, input, arena, error))
        return false;
    rs_node_inherit(node);
    for (size_t index = 0; index < RS_COUNT(added) - !self->duration; index++)
        if (!rs_node_add_column(node, added[index], section->place, error))
            return false;
    return true;
}

static rs_time floor_quotient(rs_time_sum dividend, rs_time_sum divisor)
{
    return (rs_time)(dividend / divisor - (dividend % divisor < 0));
}

/* Bins go on beyond the window, but one ends where it does. Within it they are those of rs_window_edge. */
static rs_window bin_at(const binning *self, rs_window window, rs_time time)
{
    rs_time span = self->width ? self->width : RS_MAX(window.to - window.from, 1);
    rs_time origin = time >= window.to ? window.to : window.from;
    rs_time_sum bins = RS_MIN((rs_time)self->bins, span);
    rs_time_sum index = floor_quotient((time - origin + 1) * bins - 1, span);
    rs_window bin = {origin + floor_quotient(index * span, bins), origin + floor_quotient((index + 1) * span, bins)};
    bin.to = time < window.to ? RS_MIN(bin.to, window.to) : bin.to;
    return bin;
}

static bool take(void *context, const rs_value *row, rs_error *error)
{
    rs_flow_stage *stage = context;
    const binning *self = stage->node->plan;
    size_t count = stage->node->inputs[0]->heading.columns.count;
    rs_value *added = (rs_value *)memcpy(stage->row, row, count * sizeof *row) + count;
    rs_time from;
    rs_time length = 0;
    if (!rs_nanoseconds(rs_formula_evaluate(self->time, row).number, &from) ||
        (self->duration && !rs_nanoseconds(rs_formula_evaluate(self->duration, row).number, &length))) {
        for (size_t column = count; column < stage->node->heading.columns.count; column++)
            stage->row[column].number = NAN;
        return rs_flow_emit(stage, stage->row, error);
    }
    /* An instant at the window's very end belongs to its last bin. */
    rs_window window = stage->job->window;
    rs_time next = from - (from == window.to && length <= 0 && window.from < window.to);
    do {
        rs_window bin = bin_at(self, window, next);
        added[0].number = rs_seconds(bin.from);
        added[1].number = rs_seconds(bin.to - bin.from);
        if (self->duration)
            added[2].number = rs_seconds(rs_window_overlap(bin, from, from + length));
        if (!rs_flow_emit(stage, stage->row, error))
            return false;
        next = bin.to;
    } while (next < from + length);
    return true;
}

const rs_operator rs_operator_bin = {
    .name = "bin",
    .help = "adds the start and the width of each row's bin of time",
    .options = options,
    .plan = plan,
    .take = take,
};
