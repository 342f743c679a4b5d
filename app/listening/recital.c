#include "app/listening/recital.h"

#include <math.h>
#include <unistd.h>

#include "app/cli/say.h"
#include "audio/device.h"
#include "audio/player.h"
#include "base/clock.h"

/* The playhead starts this far before the window, while the first data arrive and the card's queue fills. */
static const rs_time LEAD_IN = 300 * RS_MILLISECOND;
static const rs_time PROGRESS_INTERVAL = 100 * RS_MILLISECOND;

enum { BAR_CELLS = 30 };

static bool advise(rs_error *error)
{
    return rs_fail(error, "%s. Write the sound to a file with -o FILE.wav", error->message);
}

bool rs_recital_check(rs_error *error)
{
    rs_device *card = rs_device_open(RS_DEVICE_CARD, error);
    bool found = card;
    rs_device_destroy(&card);
    return found || advise(error);
}

static void introduce(const rs_study *study, const rs_listening *listening)
{
    rs_say("playing %s of the run in %g s:", rs_label_time(study->window.to - study->window.from).text,
           rs_listening_seconds(listening));
    rs_sound_map map = rs_sound_chosen(listening->choice);
    for (size_t index = 0; index < map.stream_count; index++)
        fprintf(stderr, "  %-10s  %s\n", map.streams[index].name, map.streams[index].caption);
}

static void show_progress(rs_window window, double share)
{
    rs_time length = window.to - window.from;
    fputs("\r[", stderr);
    for (int cell = 0; cell < BAR_CELLS; cell++)
        fputc(cell < share * BAR_CELLS ? '=' : ' ', stderr);
    fprintf(stderr, "] %3.0f%%  at %s\033[K", 100 * share,
            rs_label_time(window.from + llround(share * (double)length)).text);
}

static void await_end(rs_player *player, const rs_transport *transport, double seconds)
{
    bool on_terminal = isatty(STDERR_FILENO);
    for (double share = 0; share < 1 && !rs_player_error(player);) {
        rs_clock_sleep(PROGRESS_INTERVAL);
        share = fmax(rs_seconds(rs_clock_now() - transport->clock) / seconds, 0);
        if (on_terminal)
            show_progress(transport->window, fmin(share, 1));
    }
    if (on_terminal)
        fputc('\n', stderr);
}

bool rs_recital_play(const rs_study *study, const rs_listening *listening, rs_error *error)
{
    rs_player *player =
        rs_player_create(&(rs_player_parameters){study->source, &study->ranks, listening->choice}, error);
    if (!player)
        return advise(error);
    introduce(study, listening);
    double seconds = rs_listening_seconds(listening);
    rs_transport transport = {
        .playhead = study->window.from,
        .clock = rs_clock_now() + LEAD_IN,
        .speed = rs_seconds(study->window.to - study->window.from) / seconds,
        .playing = true,
        .window = study->window,
    };
    rs_player_update(player, &transport);
    await_end(player, &transport, seconds);
    bool played = !rs_player_error(player);
    if (!played)
        *error = *rs_player_error(player);
    rs_player_destroy(&player);
    return played;
}
