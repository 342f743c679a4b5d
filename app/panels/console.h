/* The window's sound as the mixer panel works it: the map, the mix, the output, the legend and the player of them. */
#pragma once

#include <limits.h>

#include "audio/device.h"
#include "audio/maps/watcher.h"
#include "audio/player.h"
#include "scenes/view.h"

/* What the user has set, which outlasts a change of the ranks. */
typedef struct rs_sound_setup {
    rs_sound_choice choice; /* all of a map: a solo is in the mix, where it can be undone */
    rs_mix mix;
    rs_sound_output output;
} rs_sound_setup;

typedef struct rs_console {
    rs_sound_setup setup; /* it owns the map */
    rs_player_parameters playing;
    rs_player *player; /* null until sound is first wanted */
    rs_map_watcher *watcher;
    rs_rank_set soloists; /* what the player hears in place of the chosen ranks, unless it is empty */

    rs_player_status status;
    float meters[RS_MIX_STREAMS]; /* from 0 to 1; they fall slowly enough to be read */
    rs_time clock;
    bool legend_goes_on;  /* to the next stream, when this one has ended */
    rs_error failure;     /* that ended the player */
    rs_error map_trouble; /* of the last file that was read */
    bool troubled;        /* at the last advance */

    char path[PATH_MAX]; /* of the user's own map, as it is being typed */
    bool typing;
    rs_cards cards;
    bool lists_cards;
} rs_console;

/* It shares the setup's map. Of `playing` it takes the source, the ranks and how to wake the window. */
void rs_console_open(rs_console *console, const rs_sound_setup *setup, const rs_player_parameters *playing);
void rs_console_release(rs_console *console);

/* Call once a frame. It opens the card when sound is first `wanted`, and says new trouble on standard error. Returns a
 * notice for the user, or null; it lasts as long as the console. */
const char *rs_console_advance(rs_console *console, bool wanted, rs_time clock);

/* A map that has nothing but a voice for each rank gives its voices to the shown positions: those nearest `wanted`,
 * or with RS_NONE the first. A change makes a short pause in the sound. */
void rs_console_cast(rs_console *console, rs_positions shown, uint32_t wanted);

/* The sound goes on with these after a short pause. */
void rs_console_change_ranks(rs_console *console, const rs_rank_set *ranks);

/* Likewise, for another run. It does nothing if that is the one that is heard. */
void rs_console_change_run(rs_console *console, rs_source *source, const rs_rank_set *ranks);

/* True while frames must go on for the meters or the legend. */
bool rs_console_busy(const rs_console *console);

/* Why there is no sound, or null. */
const char *rs_console_trouble(const rs_console *console);

/* Opens the setup's output, also after trouble. */
void rs_console_connect(rs_console *console);

/* By name or path. If that fails the old map plays on, and `map_trouble` says why. Streams keep their faders by name.
 */
bool rs_console_choose_map(rs_console *console, const char *name);

/* RS_NONE ends the legend. */
void rs_console_demonstrate(rs_console *console, uint32_t stream, bool goes_on);

/* False if it is muted, or another one plays solo. */
bool rs_console_audible(const rs_console *console, size_t stream);
