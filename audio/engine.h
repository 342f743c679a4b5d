/* The chain from a trace to a device, which playing and rendering share. */
#pragma once

#include "audio/feed.h"
#include "audio/maps/supply.h"
#include "audio/mixer.h"
#include "audio/relay.h"
#include "audio/synthesiser.h"

typedef struct rs_engine_parameters {
    rs_source *source; /* null if only legends are played */
    const rs_rank_set *ranks;
    rs_sound_choice choice;
    rs_device_kind device; /* only the memory device waits for queries */
    size_t depth;          /* of the mixer's queue */
    bool growing;          /* as for rs_feed_set_growing */
} rs_engine_parameters;

typedef struct rs_engine {
    rs_engine_parameters parameters;
    rs_feed *feed;
    rs_supply *supply;
    rs_relay relay;
    rs_synthesiser *synthesiser;
    rs_device *device; /* this and the mixer are null until it is connected */
    rs_mixer *mixer;
    rs_voiced voiced; /* in the last block */
} rs_engine;

void rs_engine_open(rs_engine *engine, const rs_engine_parameters *parameters);
void rs_engine_release(rs_engine *engine);

/* In place of any device that it has. */
bool rs_engine_connect(rs_engine *engine, const rs_sound_output *output, rs_error *error);
void rs_engine_disconnect(rs_engine *engine);

/* The old choice breaks off, so let it fade first. What is queued plays on. */
void rs_engine_choose(rs_engine *engine, rs_sound_choice choice);

/* Likewise for another trace, or other ranks. */
void rs_engine_follow(rs_engine *engine, rs_source *source, const rs_rank_set *ranks);

/* For a later state of the same recording, with no break. The earlier is in use until the relay is at rest. */
void rs_engine_renew(rs_engine *engine, rs_source *source, bool growing);

/* Brings the relay to rest, which may leave a gap. */
void rs_engine_finish_renewal(rs_engine *engine);

/* Asks for the data around the passage. */
bool rs_engine_prepare(rs_engine *engine, const rs_passage *passage, rs_error *error);

/* These make a block and, if it is connected, queue it, for which the mixer must have room. */
bool rs_engine_queue(rs_engine *engine, const rs_passage *passage, const rs_hall *hall, rs_error *error);
void rs_engine_queue_legend(rs_engine *engine, size_t stream, double seconds);
