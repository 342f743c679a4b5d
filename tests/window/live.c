#include "app/panels/live.h"

#include <criterion/criterion.h>

#include "scenes/scene.h"

static const rs_time FRAME = 20 * RS_MILLISECOND;

typedef struct session {
    rs_live live;
    rs_view view;
    rs_time clock;
    rs_time rested;
} session;

static session begin(rs_time length)
{
    session self = {.view = rs_view_of(&rs_scene_timeline, (rs_window){0, length}, 4), .clock = RS_SECOND};
    self.live = rs_live_begin(RS_LIVE_GROWING, &self.view, self.clock);
    return self;
}

static void pass(session *self, rs_time time)
{
    for (rs_time end = self->clock + time; self->clock < end;) {
        self->clock += FRAME;
        rs_live_heed(&self->live, &self->view, self->clock);
        rs_view_advance(&self->view, FRAME);
        rs_live_keep_up(&self->live, &self->view, self->clock);
        self->rested += self->live.resting ? FRAME : 0;
    }
}

static void grow(session *self, rs_time more, rs_live_phase phase)
{
    rs_live_extend(&self->live, &self->view, phase, (rs_window){0, self->view.bounds.to + more},
                   phase == RS_LIVE_STALLED, self->clock);
}

static rs_time lag_of(const session *self)
{
    return self->view.bounds.to - self->view.playback.playhead;
}

Test(live, uneven_arrivals_play_without_a_rest_once_it_has_some_in_hand)
{
    for (rs_time stride = RS_SECOND / 2; stride <= 8 * RS_SECOND; stride *= 4) {
        session self = begin(FRAME);
        for (int arrival = 0; arrival < 40; arrival++) {
            rs_time gap = stride + (arrival % 3 - 1) * 200 * RS_MILLISECOND;
            rs_time before = self.view.playback.playhead;
            self.rested = 0;
            pass(&self, gap);
            grow(&self, gap, RS_LIVE_GROWING);
            cr_assert(arrival < 6 || (self.rested == 0 && self.view.playback.playhead == before + gap));
            cr_assert(self.live.at_edge && self.view.playback.playing);
            cr_assert_eq(self.view.window.to, self.view.bounds.to);
        }
        cr_assert_lt(lag_of(&self), stride + 3 * RS_SECOND);
        cr_assert_eq(self.view.window.to - self.view.window.from, 10 * RS_SECOND);
    }
}

Test(live, a_playhead_that_is_left_far_behind_catches_up)
{
    session self = begin(5 * RS_SECOND);
    grow(&self, 60 * RS_SECOND, RS_LIVE_GROWING);
    cr_assert_leq(self.view.window.from, self.view.playback.playhead);
    pass(&self, RS_SECOND);
    grow(&self, RS_SECOND, RS_LIVE_GROWING);
    cr_assert_lt(lag_of(&self), 4 * RS_SECOND);
    cr_assert_eq(self.view.window.to - self.view.window.from, 10 * RS_SECOND);
}

Test(live, moving_away_pauses_and_the_view_stays_put)
{
    session self = begin(30 * RS_SECOND);
    rs_view_zoom_time(&self.view, 2, 0.5);
    rs_window chosen = self.view.window;
    pass(&self, RS_SECOND);
    grow(&self, RS_SECOND, RS_LIVE_GROWING);
    cr_assert(!self.live.at_edge && !self.view.playback.playing);
    cr_assert(self.view.window.from == chosen.from && self.view.window.to == chosen.to);

    self.live.invited = true;
    pass(&self, FRAME);
    cr_assert(self.live.at_edge && self.view.playback.playing);
    cr_assert(self.view.window.from == 26 * RS_SECOND && self.view.window.to == 31 * RS_SECOND);

    self.live.invited = true;
    pass(&self, FRAME);
    cr_assert(self.live.at_edge && self.view.window.from == 21 * RS_SECOND);
}

Test(live, showing_everything_stays_at_the_edge_and_goes_on_doing_so)
{
    session self = begin(30 * RS_SECOND);
    rs_view_reset(&self.view);
    pass(&self, FRAME);
    grow(&self, RS_SECOND, RS_LIVE_GROWING);
    cr_assert(self.live.at_edge && self.view.window.from == 0 && self.view.window.to == 31 * RS_SECOND);
}

Test(live, a_stall_is_played_into_once_and_the_run_is_taken_up_after_it)
{
    session self = begin(30 * RS_SECOND);
    pass(&self, 5 * RS_SECOND);
    cr_assert(self.live.resting && lag_of(&self) == 0);
    grow(&self, 1, RS_LIVE_STALLED);
    pass(&self, FRAME);
    cr_assert(self.view.playback.playing && !self.live.resting && lag_of(&self) >= RS_SECOND);
    pass(&self, 5 * RS_SECOND);
    cr_assert(self.live.at_edge && !self.view.playback.playing);
    grow(&self, 3 * RS_SECOND, RS_LIVE_GROWING);
    pass(&self, 3 * RS_SECOND);
    cr_assert(self.live.at_edge && self.view.playback.playing && lag_of(&self) < 3 * RS_SECOND);
}
