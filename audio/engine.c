#include "audio/engine.h"

#include "audio/maps/headroom.h"

void rs_engine_open(rs_engine *engine, const rs_engine_parameters *parameters)
{
    *engine = (rs_engine){.parameters = *parameters};
    rs_engine_follow(engine, parameters->source, parameters->ranks);
}

static rs_feed *create_feed(const rs_engine_parameters *given)
{
    rs_feed *feed = rs_feed_create(given->source, given->ranks, given->device == RS_DEVICE_MEMORY);
    rs_feed_set_growing(feed, given->growing);
    return feed;
}

static rs_supply *create_supply(const rs_engine_parameters *given)
{
    return rs_supply_create(given->source, given->ranks, given->choice, given->device == RS_DEVICE_MEMORY);
}

void rs_engine_finish_renewal(rs_engine *engine)
{
    rs_relay_finish(&engine->relay, &engine->feed, &engine->supply);
}

void rs_engine_renew(rs_engine *engine, rs_source *source, bool growing)
{
    rs_engine_parameters *given = &engine->parameters;
    rs_engine_finish_renewal(engine);
    given->source = source;
    given->growing = growing;
    rs_relay_begin(&engine->relay, create_feed(given), create_supply(given));
}

void rs_engine_follow(rs_engine *engine, rs_source *source, const rs_rank_set *ranks)
{
    rs_engine_parameters *given = &engine->parameters;
    given->source = source;
    given->ranks = ranks;
    rs_engine_finish_renewal(engine);
    rs_feed_destroy(&engine->feed);
    if (source)
        engine->feed = create_feed(given);
    rs_engine_choose(engine, given->choice);
}

void rs_engine_release(rs_engine *engine)
{
    rs_engine_disconnect(engine);
    rs_engine_finish_renewal(engine);
    rs_synthesiser_destroy(&engine->synthesiser);
    rs_supply_destroy(&engine->supply);
    rs_feed_destroy(&engine->feed);
}

bool rs_engine_connect(rs_engine *engine, const rs_sound_output *output, rs_error *error)
{
    rs_engine_disconnect(engine);
    engine->device = rs_device_open(engine->parameters.device, output, error);
    if (engine->device)
        engine->mixer = rs_mixer_create(engine->device, RS_VOICE_LIMIT, engine->parameters.depth);
    return engine->device;
}

void rs_engine_disconnect(rs_engine *engine)
{
    rs_mixer_destroy(&engine->mixer);
    rs_device_destroy(&engine->device);
}

void rs_engine_choose(rs_engine *engine, rs_sound_choice choice)
{
    rs_engine_parameters *given = &engine->parameters;
    given->choice = choice;
    rs_engine_finish_renewal(engine);
    rs_supply_destroy(&engine->supply);
    if (given->source)
        engine->supply = create_supply(given);
    rs_synthesiser_destroy(&engine->synthesiser);
    engine->synthesiser = rs_synthesiser_create(choice);
}

static bool read_excerpt(rs_engine *engine, const rs_passage *passage, rs_excerpt *excerpt, rs_error *error)
{
    *excerpt = (rs_excerpt){0};
    rs_relay_advance(&engine->relay, passage, &engine->feed, &engine->supply);
    return !engine->feed ||
           (rs_feed_read(engine->feed, passage, excerpt, error) && rs_supply_read(engine->supply, excerpt, error));
}

bool rs_engine_prepare(rs_engine *engine, const rs_passage *passage, rs_error *error)
{
    rs_excerpt excerpt;
    return read_excerpt(engine, passage, &excerpt, error);
}

static void queue(rs_engine *engine, const rs_voice voices[RS_VOICE_LIMIT], const rs_hall *hall)
{
    engine->voiced.count = 0;
    for (const rs_voice *voice = voices; voice < voices + RS_VOICE_LIMIT; voice++)
        if (voice->placed && voice->at_rank)
            engine->voiced.ranks[engine->voiced.count++] = voice->rank;
    if (engine->mixer)
        rs_mixer_queue(engine->mixer, voices, hall);
}

bool rs_engine_queue(rs_engine *engine, const rs_passage *passage, const rs_hall *hall, rs_error *error)
{
    rs_excerpt excerpt;
    if (!read_excerpt(engine, passage, &excerpt, error))
        return false;
    rs_voice voices[RS_VOICE_LIMIT] = {0};
    rs_synthesiser_play(engine->synthesiser, &excerpt, passage, voices);
    rs_headroom_keep(engine->parameters.choice, voices, rs_synthesiser_voice_count(engine->synthesiser));
    queue(engine, voices, hall);
    return true;
}

void rs_engine_queue_legend(rs_engine *engine, size_t stream, double seconds)
{
    rs_voice voices[RS_VOICE_LIMIT] = {0};
    rs_synthesiser_demonstrate(engine->synthesiser, stream, seconds, voices);
    queue(engine, voices, &(rs_hall){0});
}
