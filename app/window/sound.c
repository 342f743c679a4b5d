#include "app/window/sound.h"

#include "app/cli/say.h"

#define VECTOR(point)                   \
    {                                   \
        (point).x, (point).y, (point).z \
    }

static rs_hall hall_of(const rs_desk *desk)
{
    rs_soundscape scape;
    if (!rs_stage_soundscape(desk->panes[RS_PANE_MAIN].stage, &scape))
        return (rs_hall){0};
    return (rs_hall){VECTOR(scape.listener), VECTOR(scape.forward), VECTOR(scape.up), VECTOR(scape.first_rank),
                     VECTOR(scape.last_rank)};
}

static void look_for_trouble(rs_window_sound *sound, const rs_study *study, bool muted)
{
    if (!sound->player && !muted)
        sound->player =
            rs_player_create(&(rs_player_parameters){.source = study->source, .ranks = &study->ranks}, &sound->trouble);
    const rs_error *lost = rs_player_error(sound->player);
    if (lost)
        sound->trouble = *lost;
    if (sound->trouble.kind == RS_ERROR_NONE)
        return;
    rs_window_sound_stop(sound);
    rs_say("%s", sound->trouble.message);
}

void rs_window_sound_update(rs_window_sound *sound, const rs_study *study, rs_desk *desk, rs_time clock)
{
    if (sound->trouble.kind == RS_ERROR_NONE)
        look_for_trouble(sound, study, desk->habits.muted);
    desk->sound_trouble = sound->trouble.kind == RS_ERROR_NONE ? NULL : sound->trouble.message;

    const rs_playback *playback = &desk->view.playback;
    rs_transport transport = {
        .playhead = playback->playhead,
        .clock = clock,
        .speed = playback->backward ? -playback->speed : playback->speed,
        .playing = playback->playing,
        .muted = desk->habits.muted,
        .window = playback->loop ? desk->view.window : desk->view.bounds,
        .looping = playback->loop,
        .hall = hall_of(desk),
    };
    rs_player_update(sound->player, &transport);
}

void rs_window_sound_stop(rs_window_sound *sound)
{
    rs_player_destroy(&sound->player);
}
