#include "audio/engine.h"

#include "audio/maps/headroom.h"

bool rs_engine_open(rs_engine *engine, const rs_engine_parameters *parameters, rs_error *error)
{
    *engine = (rs_engine){.choice = parameters->choice, .device = rs_device_open(parameters->device, error)};
    if (!engine->device)
        return false;
    engine->feed = rs_feed_create(parameters->source, parameters->ranks, parameters->device == RS_DEVICE_MEMORY);
    engine->supply = rs_supply_create(parameters->source, parameters->ranks, parameters->choice,
                                      parameters->device == RS_DEVICE_MEMORY);
    engine->synthesiser = rs_synthesiser_create(parameters->choice);
    engine->mixer = rs_mixer_create(engine->device, rs_synthesiser_voice_count(engine->synthesiser), parameters->depth);
    return true;
}

void rs_engine_release(rs_engine *engine)
{
    rs_mixer_destroy(&engine->mixer);
    rs_synthesiser_destroy(&engine->synthesiser);
    rs_supply_destroy(&engine->supply);
    rs_feed_destroy(&engine->feed);
    rs_device_destroy(&engine->device);
}

bool rs_engine_queue(rs_engine *engine, const rs_passage *passage, const rs_hall *hall, rs_error *error)
{
    rs_excerpt excerpt;
    if (!rs_feed_read(engine->feed, passage, &excerpt, error) || !rs_supply_read(engine->supply, &excerpt, error))
        return false;
    rs_voice voices[RS_VOICE_LIMIT];
    rs_synthesiser_play(engine->synthesiser, &excerpt, passage, voices);
    rs_headroom_keep(engine->choice, voices, rs_synthesiser_voice_count(engine->synthesiser));
    rs_mixer_queue(engine->mixer, voices, hall);
    return true;
}
