#include "app/window/following.h"

#include "app/window/reopening.h"
#include "base/clock.h"
#include "base/map.h"

static rs_caveat caveat_of(const rs_study *study, rs_live_phase phase)
{
    return phase == RS_LIVE_GROWING || phase == RS_LIVE_STALLED ? rs_reopen_caveat(study) : rs_study_caveat(study);
}

void rs_following_attach(rs_following *following, rs_loading *loaded, rs_desk *desk)
{
    if (!loaded->watch)
        return;
    following->loaded = loaded;
    desk->renewal = following->renewal = rs_renewal_create(&loaded->study, desk);
    desk->live = rs_live_begin(loaded->phase, &desk->view, rs_clock_now());
    desk->examined = desk->view.window;
    desk->growing = desk->console.playing.growing = loaded->phase == RS_LIVE_GROWING;
    desk->caveat = caveat_of(&loaded->study, loaded->phase);
    if (following->sources > 0)
        desk->notice = "The recording was replaced. This is the new run.";
    else if (!desk->growing)
        desk->notice = rs_live_sentence(loaded->phase);
    rs_watch_resume(loaded->watch);
}

void rs_following_detach(rs_following *following, rs_desk **desk)
{
    if (following->renewal)
        rs_renewal_stop(following->renewal);
    rs_desk_destroy(desk);
    rs_renewal_destroy(&following->renewal);
}

static void receive(rs_following *self, rs_desk *desk, rs_edition *edition)
{
    rs_study *study = &edition->study;
    if (edition->begins) {
        self->other_run = *edition;
    } else if (study->source) {
        rs_renewal_offer(self->renewal,
                         (rs_sequel){study->source, study->window, edition->phase, caveat_of(study, edition->phase)});
        study->source = NULL;
        rs_study_release(study);
    } else {
        self->trouble = edition->trouble;
        desk->live.phase = edition->phase;
        desk->notice = *self->trouble.message ? self->trouble.message : rs_live_sentence(edition->phase);
        rs_watch_resume(self->loaded->watch);
    }
}

void rs_following_advance(rs_following *following, rs_desk *desk, const rs_controls *controls)
{
    if (!following->renewal)
        return;
    rs_edition edition;
    if (rs_watch_take(following->loaded->watch, &edition))
        receive(following, desk, &edition);
    /* A drag in a flat scene is about the times under the pointer. */
    bool gripped = !desk->view.scene->spatial && (controls->buttons[0] || controls->buttons[1] || controls->buttons[2]);
    if (rs_renewal_advance(following->renewal, gripped, controls->clock)) {
        following->sources++;
        rs_watch_resume(following->loaded->watch);
    }
}

void rs_following_change_run(rs_following *following)
{
    rs_loading *loaded = following->loaded;
    rs_study_release(&loaded->study);
    loaded->study = following->other_run.study;
    loaded->view = following->other_run.view;
    loaded->phase = following->other_run.phase;
    following->other_run = (rs_edition){0};
    following->sources++;
}

void rs_following_carry_view(rs_view *view, const rs_view *last)
{
    rs_view first = *view;
    *view = *last;
    rs_view_fit(view, first.bounds, first.rank_count);
    view->window = first.window;
    view->playback = first.playback;
    view->selection = first.selection;
    view->expanded = first.expanded;
    view->measured = first.measured;
    view->order.window = first.order.window;
}

const rs_graph *rs_following_restamp(rs_following *following, const rs_graph *graph)
{
    if (following->sources == 0)
        return graph;
    following->nodes.count = 0;
    for (size_t index = 0; index < graph->nodes.count; index++) {
        rs_node node = graph->nodes.items[index];
        node.image.stamp = rs_hash_mix(node.image.stamp, following->sources);
        node.field.stamp = rs_hash_mix(node.field.stamp, following->sources);
        RS_ARRAY_PUSH(following->nodes, node);
    }
    following->graph = *graph;
    following->graph.nodes.items = following->nodes.items;
    return &following->graph;
}

void rs_following_release(rs_following *following)
{
    rs_study_release(&following->other_run.study);
    RS_ARRAY_RELEASE(following->nodes);
    *following = (rs_following){0};
}
