#include "app/lessons/proof.h"

/* A tour brings such a time within the trace, since it is for any trace. A lesson is for one. */
static bool check_times(const rs_stanza *stop, const rs_tour_ground *ground, rs_error *error)
{
    static const char *const keys[] = {"from", "to"};
    rs_window bounds = ground->first.bounds;
    for (size_t index = 0; index < RS_COUNT(keys); index++) {
        const rs_setting *setting = rs_stanza_find(stop, keys[index]);
        rs_time time;
        if (setting && rs_ground_time(ground, setting->value, &time) &&
            (index == 0 ? time >= bounds.to : time <= bounds.from))
            return rs_fail_at(error, setting->place, "'%s' is %s, and the run is shown from %s to %s", keys[index],
                              setting->value, rs_label_time(bounds.from).text, rs_label_time(bounds.to).text);
    }
    return true;
}

static bool check_ranks(const rs_stanza *stop, const rs_rank_set *ranks, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(stop, "ranks");
    return !setting || strtoull(setting->value, NULL, 10) < ranks->count ||
           rs_fail_at(error, setting->place, "'ranks' is %s, and the run has %u", setting->value, ranks->count);
}

static bool shows_answer(const rs_view *view, const rs_lesson_page *page, const rs_answer_key *key)
{
    if (page->kind != RS_LESSON_QUESTION || page->answer == RS_ANSWER_FLAW)
        return true;
    if (page->answer == RS_ANSWER_MOMENT)
        return rs_window_overlap(view->window, key->moment.from, key->moment.to) > 0;
    rs_positions shown = rs_view_positions(view);
    rs_rank_list right = rs_answer_key_ranks(key, page->answer);
    for (size_t index = 0; index < right.count; index++)
        if (right.items[index] - shown.first < shown.count)
            return true;
    return rs_stanza_find(&page->stop, "sort") || rs_stanza_find(&page->stop, "pin") || *view->filter;
}

bool rs_lesson_fits(const rs_lesson *lesson, const rs_study *study, const rs_answer_key *key, rs_error *error)
{
    rs_tour tour = {0};
    rs_tour_ground ground = {study->source, &study->ranks, rs_view_of(rs_scenes[0], study->window, study->ranks.count),
                             &tour.texts};
    bool fits = true;
    for (size_t index = 0; fits && index < lesson->pages.count; index++) {
        const rs_lesson_page *page = &lesson->pages.items[index];
        fits = check_times(&page->stop, &ground, error) && check_ranks(&page->stop, &study->ranks, error) &&
               rs_lesson_stop_read(&tour, page, &ground, error) &&
               (shows_answer(&tour.stops.items[index].view, page, key) ||
                rs_fail_at(error, page->stop.place,
                           "the answer is %s, which this question does not show. Widen its `ranks`, `from` or `to`",
                           rs_answer_key_phrase(key, page->answer).text));
    }
    rs_tour_release(&tour);
    return fits;
}

bool rs_lesson_gains(const rs_lesson *lesson, const rs_study *before, const rs_study *after, rs_error *error)
{
    return !rs_summary_complete(rs_source_summary(before->source)) ||
           after->window.to - after->window.from < before->window.to - before->window.from ||
           rs_fail_at(error, lesson->fixed.place, "%s is no faster than %s. Name the run after the fix",
                      lesson->fixed.name, lesson->trace.name);
}
