/* Plays a trace on the sound card, in step with a playhead that the caller owns.
 *
 * The player has its own threads, and between two updates it carries the playhead on by the clock, so a slow frame or
 * query never breaks the sound. It uses no processor while nothing sounds. One thread uses a player. */
#pragma once

#include "audio/sound_map.h"
#include "audio/transport.h"
#include "reduce/query/source.h"

typedef struct rs_player rs_player;

typedef struct rs_player_parameters {
    rs_source *source; /* this and `ranks` must outlive the player */
    const rs_rank_set *ranks;
    rs_sound_choice choice;
} rs_player_parameters;

/* Starts silent. With no sound card it fails with a message of one line, and prints nothing. What any thread writes
 * to standard error while the device opens is dropped, as sound libraries write there. */
rs_player *rs_player_create(const rs_player_parameters *parameters, rs_error *error);

/* Fades out first, which takes a moment. */
void rs_player_destroy(rs_player **player);

/* Call in every frame. It never waits, and accepts a null player. */
void rs_player_update(rs_player *player, const rs_transport *transport);

/* Why the sound has ended for good, as when the device went away; otherwise null. Accepts a null player. */
const rs_error *rs_player_error(rs_player *player);
