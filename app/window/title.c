#include "app/window/title.h"

#include "scenes/ticks.h"

static void show(rs_display *display, char *title)
{
    rs_display_set_title(display, title);
    free(title);
}

void rs_title_show_lobby(rs_display *display, const rs_lobby *lobby)
{
    char *page = rs_lobby_describe(lobby);
    show(display, rs_text_new("%s · Rankscape", page));
    free(page);
}

void rs_title_show_opening(rs_display *display, const char *name, bool waiting)
{
    show(display, rs_text_new("%s · %s · Rankscape", name, waiting ? "waiting" : "opening"));
}

void rs_title_show(rs_display *display, const rs_desk *desk)
{
    const rs_view *view = &desk->view;
    rs_positions shown = rs_view_positions(view);
    rs_label stop = rs_desk_tour_place(desk);
    rs_label state = desk->sitting.work ? rs_sitting_state(&desk->sitting) : rs_what_if_state(&desk->what_if);
    const char *live = rs_live_word(&desk->live);
    const char *motion = view->playback.backward ? "playing backward" : "playing";
    show(display,
         rs_text_new("%s%s%s%s%s%s%s · %s · %s to %s · %s · %s%s · Rankscape", desk->name, live ? " · " : "",
                     live ? live : "", *state.text ? " · " : "", state.text, *stop.text ? " · stop " : "", stop.text,
                     view->scene->title, rs_label_within(view->window.from, view->window).text,
                     rs_label_within(view->window.to, view->window).text,
                     rs_label_members(desk->ranks, shown.first, shown.count).text,
                     view->playback.playing ? motion : "paused at ",
                     view->playback.playing ? "" : rs_label_within(view->playback.playhead, view->window).text));
}
