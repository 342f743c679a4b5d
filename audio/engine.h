/* The chain from a trace to a device, which playing and rendering share. */
#pragma once

#include "audio/feed.h"
#include "audio/maps/supply.h"
#include "audio/mixer.h"
#include "audio/synthesiser.h"

typedef struct rs_engine {
    rs_feed *feed;
    rs_supply *supply;
    rs_sound_choice choice;
    rs_synthesiser *synthesiser;
    rs_mixer *mixer;
    rs_device *device;
} rs_engine;

typedef struct rs_engine_parameters {
    rs_source *source;
    const rs_rank_set *ranks;
    rs_sound_choice choice;
    rs_device_kind device; /* only the memory device waits for queries */
    size_t depth;          /* of the mixer's queue */
} rs_engine_parameters;

bool rs_engine_open(rs_engine *engine, const rs_engine_parameters *parameters, rs_error *error);
void rs_engine_release(rs_engine *engine);

/* Makes the passage's block and queues it. The mixer must have room. */
bool rs_engine_queue(rs_engine *engine, const rs_passage *passage, const rs_hall *hall, rs_error *error);
