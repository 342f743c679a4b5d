#include "app/tours/guide.h"

#include <math.h>
#include <string.h>

#include "app/report/framing.h"
#include "reduce/findings/kinds.h"

enum { MOST_FINDINGS = 4 };

static const double LONGEST_HEARING_SECONDS = 12;

/* How a kind of finding is shown: first from afar with what it is, then from nearby with what to do about it. */
typedef struct treatment {
    const char *afar;
    const char *nearby;
    bool whole_run; /* it is a pattern of the whole run, so the first stop shows all of that */
} treatment;

static const treatment TREATMENTS[RS_FINDING_KIND_COUNT] = {
    [RS_FINDING_LOAD_IMBALANCE] = {"topology", "timeline", true},
    [RS_FINDING_MOVING_IMBALANCE] = {"terrain", "timeline", true},
    [RS_FINDING_LATE_SENDER] = {"terrain", "timeline"},
    [RS_FINDING_LATE_RECEIVER] = {"terrain", "timeline"},
    [RS_FINDING_LATE_COLLECTIVE] = {"tunnel", "timeline"},
    [RS_FINDING_SERIALISATION] = {"logical", "timeline"},
    [RS_FINDING_SMALL_MESSAGES] = {"tunnel", "timeline"},
    [RS_FINDING_TRANSFER] = {"tunnel", "timeline"},
    [RS_FINDING_OUTLIER] = {"terrain", "timeline"},
    [RS_FINDING_IDLE_THREADS] = {"timeline", "timeline", true},
    [RS_FINDING_POLLING] = {"timeline", "timeline", true},
    [RS_FINDING_TRACER_OVERHEAD] = {"timeline", "timeline", true},
    [RS_FINDING_HANG] = {"timeline", "timeline", true},
};

typedef struct guide {
    rs_tour *tour;
    const rs_tour_ground *ground;
    rs_arena texts;
} guide;

static rs_view whole_run(const guide *self, const char *scene_name)
{
    rs_view view = rs_ground_view(self->ground);
    view.scene = rs_scene_find(scene_name, &(rs_error){0});
    return view;
}

static void add_stop(guide *self, rs_view view, const char *title, const char *caption)
{
    char *plain = rs_finding_plain(caption);
    rs_tour_add(self->tour, &(rs_stop){view, title, plain});
    free(plain);
}

/* The last stop plays its window once. */
static void let_hear(guide *self)
{
    rs_stop *stop = &self->tour->stops.items[self->tour->stops.count - 1];
    rs_view *view = &stop->view;
    double length = rs_seconds(view->window.to - view->window.from);
    stop->seconds = fmax(rs_stop_seconds(stop), fmin(length / view->playback.speed, LONGEST_HEARING_SECONDS));
    view->playback = (rs_playback){view->window.from, length / stop->seconds, .playing = true};
}

static void add_opening(guide *self, const rs_table *efficiency, bool hangs)
{
    rs_view view = whole_run(self, "terrain");
    double parallel = rs_table_get(efficiency, 0, "parallel").number;
    rs_window whole = rs_view_own_time(&view, view.bounds);
    const char *title = rs_arena_format(&self->texts, "%s rank%s for %s", rs_label_count(view.rank_count).text,
                                        rs_plural(view.rank_count), rs_label_time(whole.to - whole.from).text);
    if (hangs)
        title = rs_arena_format(&self->texts, "%s, and then no further", title);
    else if (isfinite(parallel))
        title = rs_arena_format(&self->texts, "%s, %s efficient", title, rs_label_percent(parallel).text);
    add_stop(self, view, title,
             "Efficiency is the share of the ranks' time that goes into computing. The land rises where a rank keeps "
             "others waiting, and the tone falls when fewer ranks are working.");
    let_hear(self);
}

static const treatment *treatment_of(const rs_finding_row *finding)
{
    rs_finding_kind kind = 0;
    while (kind + 1 < RS_FINDING_KIND_COUNT && strcmp(rs_finding_kind_name(kind), finding->kind) != 0)
        kind++;
    return &TREATMENTS[kind];
}

static void add_finding(guide *self, const rs_finding_row *finding)
{
    const treatment *shown = treatment_of(finding);
    rs_view nearby = whole_run(self, shown->nearby);
    rs_finding_frame(finding, self->ground->source, self->ground->ranks, &nearby);
    rs_view afar = whole_run(self, shown->afar);
    if (!shown->whole_run)
        rs_view_frame(&afar, nearby.window, RS_NONE);
    rs_phrase cost = rs_finding_cost(finding);
    add_stop(
        self, afar,
        rs_arena_format(&self->texts, "%s%s%s", rs_finding_heading(finding).text, *cost.text ? " · " : "", cost.text),
        finding->text);
    let_hear(self);
    add_stop(self, nearby, rs_arena_format(&self->texts, "%s: what to try", finding->title), finding->advice);
}

static void add_end(guide *self, const rs_table *findings, rs_verdict verdict)
{
    const char *caption = verdict.text;
    for (size_t row = 0; row < RS_MIN(findings->row_count, MOST_FINDINGS); row++) {
        rs_finding_row finding = rs_finding_row_at(findings, row);
        rs_phrase cost = rs_finding_cost(&finding);
        caption = rs_arena_format(&self->texts, "%s%s%s%s. ", caption, rs_finding_heading(&finding).text,
                                  *cost.text ? ": " : "", cost.text);
    }
    if (findings->row_count > MOST_FINDINGS)
        caption =
            rs_arena_format(&self->texts, "%sThe report has %zu more.", caption, findings->row_count - MOST_FINDINGS);
    add_stop(self, whole_run(self, findings->row_count > 0 ? "terrain" : "timeline"), verdict.title.text, caption);
}

void rs_guide_make(rs_tour *tour, const rs_tour_ground *ground, const rs_table *efficiency, const rs_table *findings)
{
    guide self = {tour, ground};
    const char *first = findings->row_count > 0 ? rs_finding_row_at(findings, 0).kind : "";
    add_opening(&self, efficiency, strcmp(first, rs_finding_kind_name(RS_FINDING_HANG)) == 0);
    for (size_t row = 0; row < RS_MIN(findings->row_count, MOST_FINDINGS); row++) {
        rs_finding_row finding = rs_finding_row_at(findings, row);
        add_finding(&self, &finding);
    }
    add_end(&self, findings,
            rs_verdict_of(rs_source_summary(ground->source), ground->ranks->count, findings->row_count,
                          rs_table_get(efficiency, 0, "parallel").number));
    rs_arena_release(&self.texts);
}
