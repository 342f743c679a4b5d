#include "app/window/sound.h"

#include "app/listening/transport.h"

static bool beating_sounds(const rs_console *console)
{
    const rs_sound_map *map = console->setup.choice.map;
    for (size_t stream = 0; stream < map->stream_count; stream++)
        if (map->streams[stream].bindings[RS_SOUND_BEATING].metric != RS_HEARD_NOTHING &&
            rs_console_audible(console, stream) && console->status.levels[stream] > 0)
            return true;
    return false;
}

static void light_up(rs_window_sound *sound, const rs_desk *desk, rs_time clock)
{
    const rs_console *console = &desk->console;
    rs_timed_cue taken;
    while (rs_player_take_cue(console->player, &taken))
        rs_afterglow_kindle(&sound->afterglow, &taken.cue, taken.moment);
    rs_heard heard = beating_sounds(console) ? console->status.heard : (rs_heard){0};
    rs_afterglow_advance(&sound->afterglow, &heard, desk->view.playback.playhead, clock, &sound->glows);
}

static uint32_t selected_position(const rs_desk *desk)
{
    const rs_pick *selection = &desk->view.selection;
    return selection->kind == RS_PICK_NOTHING ? RS_NONE : rs_rank_set_position(desk->ranks, selection->rank);
}

void rs_window_sound_update(rs_window_sound *sound, rs_desk *desk, rs_time clock, bool moving)
{
    rs_console *console = &desk->console;
    const rs_second_run *second = &desk->second;
    rs_view view = second->heard ? rs_pair_second_view(&second->pair, &desk->view) : desk->view;
    if (second->heard)
        rs_console_change_run(console, second->study->source, &second->study->ranks);
    else if (second->study && console->playing.source == second->study->source)
        rs_console_change_run(console, desk->asking.source, desk->ranks);
    if (!moving || !console->player)
        rs_console_cast(console, rs_view_positions(&view), second->heard ? RS_NONE : selected_position(desk));
    if (desk->view.playback.playing)
        rs_console_demonstrate(console, RS_NONE, false);
    const char *notice = rs_console_advance(console, !desk->habits.muted, clock);
    if (notice)
        desk->notice = notice;

    rs_transport transport = rs_transport_of(&view, clock);
    transport.playing = transport.playing && !desk->live.resting;
    transport.muted = desk->habits.muted;
    transport.hall =
        rs_hall_of(desk->panes[second->heard ? RS_PANE_SECOND : RS_PANE_MAIN].stage, &console->status.voiced);
    rs_player_set_filter(console->player, desk->view.filter);
    rs_player_update(console->player, &transport);
    console->status.busy = rs_player_status_of(console->player).busy;
    light_up(sound, desk, clock);
    sound->glows.count = second->heard ? 0 : sound->glows.count;
}
