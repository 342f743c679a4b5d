#include "app/lessons/sitting.h"

#include "app/lessons/proof.h"
#include "app/panels/desk.h"

static const double HEARING_SECONDS = 6; /* of the longer run */

bool rs_course_work_open(rs_course_work *work, const rs_study *study, rs_progress *progress, rs_error *error)
{
    rs_lesson *lesson = work->lesson;
    work->study = study;
    if (!rs_answer_key_find(&work->key, lesson, study, error) || !rs_lesson_fits(lesson, study, &work->key, error))
        return false;
    if (!lesson->fixed.name)
        return true;
    const char *path = rs_lesson_locate(lesson, &lesson->fixed, error);
    if (!path || !rs_study_open(&work->fixed, path, &(rs_arguments){0}, RS_STUDY_WORK_SUMMARY, progress, error))
        return path && error->kind != RS_ERROR_CANCELLED && rs_error_locate(error, lesson->fixed.place);
    return rs_lesson_gains(lesson, study, &work->fixed, error);
}

void rs_course_work_release(rs_course_work *work)
{
    rs_answer_key_release(&work->key);
    rs_study_release(&work->fixed);
    rs_lesson_destroy(&work->lesson);
}

void rs_sitting_begin(rs_desk *desk, const rs_course_work *work)
{
    desk->sitting = (rs_sitting){work, .shown = SIZE_MAX, .attempts = RS_NEW(rs_attempts, work->lesson->pages.count)};
}

void rs_sitting_release(rs_sitting *sitting)
{
    free(sitting->attempts);
    *sitting = (rs_sitting){0};
}

bool rs_sitting_is_turning(const rs_sitting *sitting)
{
    return sitting->work && (sitting->leaves || sitting->shown != sitting->page);
}

const rs_lesson_page *rs_sitting_page(const rs_sitting *sitting)
{
    return &sitting->work->lesson->pages.items[sitting->page];
}

bool rs_sitting_asks(const rs_sitting *sitting)
{
    return sitting->work && rs_sitting_page(sitting)->kind == RS_LESSON_QUESTION &&
           !sitting->attempts[sitting->page].solved;
}

bool rs_sitting_is_blind(const rs_sitting *sitting)
{
    return rs_sitting_asks(sitting) && rs_sitting_page(sitting)->by_ear && !sitting->attempts[sitting->page].peeked;
}

bool rs_sitting_picked(const rs_desk *desk, int64_t *picked)
{
    const rs_pick *selection = &desk->view.selection;
    rs_sought_answer sought = rs_sitting_page(&desk->sitting)->answer;
    bool selects = selection->kind != RS_PICK_NOTHING && selection->kind != RS_PICK_FIGURE;
    if (sought != RS_ANSWER_MOMENT) {
        *picked = selection->rank;
        return sought != RS_ANSWER_FLAW && selects && selection->rank != RS_NONE;
    }
    *picked = selects ? selection->time : desk->view.playback.playhead;
    return selects || (!desk->view.playback.playing && *picked > desk->view.window.from);
}

void rs_sitting_answer(rs_desk *desk, int64_t given)
{
    rs_sitting *self = &desk->sitting;
    rs_attempts *attempts = &self->attempts[self->page];
    attempts->solved = rs_answer_key_accepts(&self->work->key, rs_sitting_page(self)->answer, given);
    attempts->misses += !attempts->solved;
    attempts->last = given;
    desk->view.discreet = !attempts->solved;
}

void rs_sitting_tell(rs_desk *desk)
{
    rs_sitting *self = &desk->sitting;
    const rs_answer_key *key = &self->work->key;
    rs_sought_answer sought = rs_sitting_page(self)->answer;
    self->attempts[self->page].solved = self->attempts[self->page].told = true;
    if (sought == RS_ANSWER_MOMENT)
        rs_view_seek(&desk->view, key->moment.from + (key->moment.to - key->moment.from) / 2);
    else if (sought != RS_ANSWER_FLAW)
        rs_desk_show_rank(desk, rs_answer_key_ranks(key, sought).items[0]);
}

void rs_sitting_turn(rs_sitting *sitting, int pages)
{
    size_t page = (size_t)RS_MAX((int)sitting->page + pages, 0);
    sitting->leaves = page >= sitting->work->lesson->pages.count;
    sitting->page = sitting->leaves ? sitting->page : page;
}

/* On the first run's clock, which the view keeps. */
static rs_window span_heard(const rs_desk *desk)
{
    const rs_pair *pair = &desk->second.pair;
    rs_time shift = desk->sitting.hearing == RS_HEARING_AFTER ? desk->view.pairing.shift : 0;
    rs_window span = pair->spans[desk->sitting.hearing == RS_HEARING_AFTER ? RS_RUN_SECOND : RS_RUN_FIRST];
    return (rs_window){span.from - shift, span.to - shift};
}

void rs_sitting_hear(rs_desk *desk, rs_hearing_turn turn, bool both)
{
    rs_view *view = &desk->view;
    desk->sitting.hearing = turn;
    desk->sitting.hears_both = both;
    desk->second.heard = turn == RS_HEARING_AFTER;
    rs_view_show_window(view, view->bounds);
    view->playback = (rs_playback){span_heard(desk).from,
                                   rs_seconds(view->bounds.to - view->bounds.from) / HEARING_SECONDS, .playing = true};
}

static void follow_hearing(rs_desk *desk)
{
    rs_sitting *self = &desk->sitting;
    if (self->hearing == RS_HEARING_NEITHER || desk->view.playback.playhead < span_heard(desk).to)
        return;
    desk->view.playback.playing = false;
    rs_view_seek(&desk->view, span_heard(desk).to);
    if (self->hears_both && self->hearing == RS_HEARING_BEFORE)
        rs_sitting_hear(desk, RS_HEARING_AFTER, false);
    else
        self->hearing = RS_HEARING_NEITHER;
}

static bool pair_runs(rs_desk *desk, bool paired)
{
    const rs_course_work *work = desk->sitting.work;
    if (paired == (desk->second.study == &work->fixed))
        return false;
    rs_disposal *disposal = rs_disposal_create();
    rs_second_run_dismiss(desk, disposal);
    rs_disposal_destroy(&disposal);
    rs_second_run_change(
        desk, work->study,
        (rs_second_choice){paired ? &work->fixed : NULL, .shift = work->fixed.window.from - work->study->window.from});
    return true;
}

/* The runs of a fix are shown at once. Anything else is travelled to. */
static void show_page(rs_desk *desk, bool paired)
{
    rs_sitting *self = &desk->sitting;
    rs_tour tour = {0};
    if (!rs_lesson_stop_read(&tour, rs_sitting_page(self), &desk->bookmarks.shelf.ground, &self->trouble)) {
        desk->notice = self->trouble.message;
        rs_tour_release(&tour);
        return;
    }
    rs_view goal = tour.stops.items[0].view;
    rs_tour_release(&tour);
    goal.theme = desk->view.theme;
    goal.dyes = desk->view.dyes;
    desk->view.selection = (rs_pick){0};
    rs_projector_leave(&desk->showing.projector, &desk->view);
    if (paired || self->shown == SIZE_MAX)
        desk->view = goal;
    else
        rs_projector_visit(&desk->showing.projector, &goal, &desk->view);
    if (rs_sitting_page(self)->kind == RS_LESSON_FIX)
        rs_sitting_hear(desk, RS_HEARING_BEFORE, true);
}

static bool is_discreet(const rs_sitting *self)
{
    const rs_lesson_page *page = rs_sitting_page(self);
    return page->discreet && (page->kind != RS_LESSON_QUESTION || rs_sitting_asks(self));
}

bool rs_sitting_advance(rs_desk *desk)
{
    rs_sitting *self = &desk->sitting;
    if (self->work && self->leaves) {
        desk->view.playback.playing = desk->second.heard = desk->view.discreet = false;
        desk->notice = "For more, run “rankscape learn” or “rankscape learn --quiz”";
        rs_sitting_release(self);
    }
    if (!self->work)
        return false;
    if (self->shown == self->page) {
        desk->view.discreet = is_discreet(self);
        follow_hearing(desk);
        return false;
    }
    rs_page_kind kind = rs_sitting_page(self)->kind;
    bool paired = self->work->fixed.source && (kind == RS_LESSON_FIX || kind == RS_LESSON_TASK);
    self->hearing = RS_HEARING_NEITHER;
    desk->second.heard = false;
    desk->habits.side_hidden = false;
    bool changed = pair_runs(desk, paired);
    show_page(desk, paired);
    desk->view.board.count = paired ? 0 : desk->view.board.count;
    self->shown = self->page;
    return changed;
}

rs_label rs_sitting_state(const rs_sitting *sitting)
{
    static const char *const hearings[] = {"", ", before", ", after"};
    rs_label state = {""};
    if (!sitting->work)
        return state;
    const rs_attempts *attempts = &sitting->attempts[sitting->page];
    const char *outcome = attempts->told ? ", told" : attempts->solved ? ", right" : attempts->misses ? ", wrong" : "";
    snprintf(state.text, sizeof state.text, "step %u of %u%s", (unsigned)sitting->page + 1,
             (unsigned)sitting->work->lesson->pages.count,
             rs_sitting_asks(sitting) && !*outcome ? ", question"
             : *outcome                            ? outcome
                                                   : hearings[sitting->hearing]);
    return state;
}
