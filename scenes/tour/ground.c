#include <string.h>

#include "scenes/tour/file.h"
#include "trace/moment.h"

rs_view rs_ground_view(const rs_tour_ground *ground)
{
    const rs_view *first = &ground->first;
    rs_view view = rs_view_of(first->scene, first->bounds, first->rank_count);
    view.theme = first->theme;
    view.dyes = first->dyes;
    view.playback.speed = first->playback.speed;
    view.order = first->order;
    view.widened = first->widened;
    memcpy(view.filter, first->filter, sizeof view.filter);
    memcpy(view.highlight, first->highlight, sizeof view.highlight);
    return view;
}

bool rs_ground_time(const rs_tour_ground *ground, const char *text, rs_time *time)
{
    rs_moment moment;
    if (!rs_moment_read(&moment, text))
        return false;
    rs_window bounds = ground->first.bounds;
    rs_summary unknown = {.duration = bounds.to, .init = -1, .finalize = -1};
    if (!rs_moment_resolve(&moment, ground->source ? rs_source_summary(ground->source) : &unknown, time))
        *time = moment.kind == RS_MOMENT_INIT ? bounds.from : bounds.to;
    return true;
}

/* The first instant of one rank is enough to learn whether the trace has a counter. */
bool rs_ground_lacks(const rs_tour_ground *ground, const rs_binding *binding)
{
    if (!ground->source || binding->metric.kind != RS_METRIC_COUNTER)
        return false;
    rs_query cell = {.window = {0, 1}, .ranks = ground->ranks, .count = 1, .rows = 1, .columns = 1};
    rs_query query = rs_binding_query(binding, cell, ground->first.bounds);
    rs_answer *answer = rs_source_ask(ground->source, &query, NULL, &(rs_error){0});
    bool lacking = !answer;
    rs_answer_destroy(&answer);
    return lacking;
}
