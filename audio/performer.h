/* What the player's thread does: it keeps a card's queue full, and changes the map or the card while all is silent. */
#pragma once

#include "audio/engine.h"
#include "audio/journal.h"

/* What the player's owner wants. Each request has a number, which rises whenever it is made again. */
typedef struct rs_orders {
    rs_transport transport;
    rs_mix mix;
    char filter[RS_FILTER_SIZE];
    rs_source *source;
    const rs_rank_set *ranks;
    rs_sound_choice choice;
    uint64_t choice_number; /* for these three */
    bool growing;
    uint64_t renewal_number; /* for that, and a source that is a later state of the last */
    rs_sound_output output;
    uint64_t output_number;
    uint32_t legend_stream; /* or RS_NONE */
    uint64_t legend_number;
    bool closing;
} rs_orders;

enum { RS_PERFORMER_QUEUE_BLOCKS = 24 }; /* 128 ms: how long it may go without a core, and how late a pause is heard */

typedef struct rs_performer {
    rs_engine engine;
    bool persistent;
    rs_error trouble;       /* why it has no card */
    uint64_t choice_number; /* of the requests that it has taken up */
    uint64_t renewal_number;
    uint64_t output_number;
    uint64_t legend_number;
    double legend_s;                                  /* of the next block */
    bool legend_over;                                 /* no block of it is still to be made */
    bool finished;                                    /* it has closed, as it was told to */
    rs_journal_entry made[RS_PERFORMER_QUEUE_BLOCKS]; /* in the last turn */
    size_t made_count;
    rs_follower follower;
    size_t silent_blocks;
    size_t hushed_turns;
    rs_time next_search; /* for a card */
} rs_performer;

/* Release the engine, even if it fails. */
bool rs_performer_open(rs_performer *performer, const rs_player_parameters *parameters, rs_error *error);

/* Does what is due, and says within how long it wants its next turn: RS_PERFORMER_AT_REST if only on new orders. */
bool rs_performer_turn(rs_performer *performer, const rs_orders *orders, rs_time *pause, rs_error *error);

#define RS_PERFORMER_AT_REST INT64_MAX

/* True while its blocks are on their way to the speakers. */
bool rs_performer_is_busy(const rs_performer *performer);
