/* Plays a trace on a sound card, in step with a playhead that the caller owns.
 *
 * The player has its own threads, and between two updates it carries the playhead on by the clock, so a slow frame or
 * query never breaks the sound. It uses no processor while nothing sounds. One thread uses a player. Every function
 * but the first accepts a null player, and none waits unless it says so. */
#pragma once

#include "audio/cue.h"
#include "audio/output.h"
#include "audio/sound_map.h"
#include "audio/transport.h"
#include "reduce/query/source.h"

typedef struct rs_player rs_player;

typedef struct rs_player_parameters {
    rs_source *source; /* this and `ranks` must last while it follows them. Both may be null, for the legend alone */
    const rs_rank_set *ranks;
    rs_sound_choice choice; /* its map must last until another is chosen */
    rs_sound_output output;
    /* A card that is missing or goes away is then no failure: while there is something to play, the player looks for it
     * every second. */
    bool persistent;
    /* Called on another thread when the card has come or gone, or the sound has ended for good. May be null. */
    void (*wake)(void *context);
    void *context;
    bool growing; /* the run goes on, so its end is no hang */
} rs_player_parameters;

/* Starts silent. It fails with a message of one line. See audio/device.h for what becomes of standard error. */
rs_player *rs_player_create(const rs_player_parameters *parameters, rs_error *error);

/* Fades out first, which takes a moment. */
void rs_player_destroy(rs_player **player);

/* Call in every frame. */
void rs_player_update(rs_player *player, const rs_transport *transport);

void rs_player_set_mix(rs_player *player, const rs_mix *mix);

/* Only what passes is heard. It is as rs_terms_add writes it, and may be set in every frame. */
void rs_player_set_filter(rs_player *player, const char *filter);

/* Waits some 50 ms while the old choice fades out. Then its map is no longer used, and any legend has ended. */
void rs_player_choose(rs_player *player, rs_sound_choice choice);

/* Likewise for another trace, on the card as it is. It is silent until the next update. */
void rs_player_follow(rs_player *player, rs_source *source, const rs_rank_set *ranks);

/* Goes on without a break in a later state of the same recording, with the same ranks. The earlier sources must last
 * while it is `renewing`, after which it wakes its owner. */
void rs_player_renew(rs_player *player, rs_source *source, bool growing);
bool rs_player_renewing(rs_player *player);

/* The sound fades out and goes on there. The card is opened anew even if it is the same. */
void rs_player_set_output(rs_player *player, const rs_sound_output *output);

/* Plays the legend of one of the chosen streams from its start, in place of the trace, until it ends by itself or
 * `stream` is RS_NONE. It sounds whatever the transport says. */
void rs_player_demonstrate(rs_player *player, uint32_t stream);

/* What leaves the speakers now. */
typedef struct rs_player_status {
    bool busy;                    /* something sounds or is about to, so the status will change */
    float levels[RS_MIX_STREAMS]; /* as in rs_sounded, the highest of the last 50 ms */
    rs_heard heard;
    rs_voiced voiced;
    bool demonstrating;     /* from the call to rs_player_demonstrate until the legend's end has been heard */
    uint32_t stream;        /* whose legend it is, */
    double legend_s;        /* and how far that has come */
    rs_sound_output output; /* as rs_device_output gives it; zero without a card */
    rs_error trouble;       /* why there is no card; of kind RS_ERROR_NONE while there is one */
} rs_player_status;

rs_player_status rs_player_status_of(rs_player *player);

typedef struct rs_timed_cue {
    rs_cue cue;
    rs_time moment; /* at which it is heard, on rs_clock_now */
} rs_timed_cue;

/* Takes the oldest cue that has not been taken. Cues are there some 100 ms before their moments, and those of more
 * than about a second ago are gone. */
bool rs_player_take_cue(rs_player *player, rs_timed_cue *cue);

/* Why the sound has ended for good, as when a query failed; otherwise null. */
const rs_error *rs_player_error(rs_player *player);
