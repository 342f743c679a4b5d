#include "audio/rendering.h"

#include <math.h>

#include "audio/engine.h"

/* A source stops at the end of its queue, so there is a block behind the one being mixed. */
enum { QUEUE_BLOCKS = 2 };

typedef struct cursor {
    uint64_t block; /* the next to be queued */
    size_t transport;
    rs_follower follower;
} cursor;

static rs_passage passage_of_window(const rs_rendering *rendering, uint64_t block, uint64_t frames)
{
    double length = (double)RS_MAX(rendering->window.to - rendering->window.from, 1);
    double step = length * RS_BLOCK_FRAMES / (double)frames;
    rs_time start = rendering->window.from;
    return (rs_passage){
        .from = (double)start + step * (double)block,
        .to = (double)start + step * (double)(block + 1),
        .speed = length / (double)RS_SECOND / rendering->seconds,
        .window = {start, RS_MAX(rendering->window.to, start + 1)},
        .sounding = true,
    };
}

static rs_passage passage_of_transports(const rs_rendering *rendering, cursor *at)
{
    rs_time heard = llround((double)at->block * RS_BLOCK_SECONDS * (double)RS_SECOND);
    while (at->transport + 1 < rendering->transport_count && rendering->transports[at->transport + 1].clock <= heard)
        at->transport++;
    const rs_transport *transport = &rendering->transports[at->transport];
    if (at->block == 0)
        at->follower.position = (double)transport->playhead;
    return rs_follower_advance(&at->follower, transport, heard);
}

static bool is_fading(const cursor *at, uint64_t frames)
{
    return at->block + RS_FADE_BLOCKS >= frames / RS_BLOCK_FRAMES;
}

static bool queue_trace(const rs_rendering *rendering, rs_engine *engine, cursor *at, uint64_t frames, rs_error *error)
{
    bool follows = rendering->transport_count > 0;
    rs_passage passage =
        follows ? passage_of_transports(rendering, at) : passage_of_window(rendering, at->block, frames);
    passage.sounding &= !is_fading(at, frames);
    return rs_engine_queue(engine, &passage, follows ? &rendering->transports[at->transport].hall : &rendering->hall,
                           error);
}

static bool queue_block(const rs_rendering *rendering, rs_engine *engine, cursor *at, uint64_t frames, rs_error *error)
{
    double seconds = (double)at->block * RS_BLOCK_SECONDS;
    /* Past its end, a legend fades. */
    if (!rendering->source)
        rs_engine_queue_legend(engine, rendering->stream, seconds + (is_fading(at, frames) ? rendering->seconds : 0));
    else if (!queue_trace(rendering, engine, at, frames, error))
        return false;
    if (rendering->observe && at->block * RS_BLOCK_FRAMES < frames)
        rendering->observe(rendering->context, seconds, rs_synthesiser_sounded(engine->synthesiser), &engine->voiced);
    at->block++;
    return true;
}

static bool mix_block(const rs_rendering *rendering, rs_engine *engine, uint64_t frames_left, rs_error *error)
{
    float samples[RS_BLOCK_FRAMES * RS_CHANNELS];
    rs_device_mix(engine->device, samples, RS_BLOCK_FRAMES);
    return rendering->sink(rendering->context, samples, RS_MIN(frames_left, RS_BLOCK_FRAMES), error);
}

static bool render(const rs_rendering *rendering, rs_engine *engine, rs_progress *progress, rs_error *error)
{
    uint64_t frames = (uint64_t)llround(rendering->seconds * RS_SAMPLE_RATE_HZ);
    cursor at = {0};
    rs_progress_stage(progress, "making the sound", 1, frames);
    for (uint64_t done = 0; done < frames; done += RS_BLOCK_FRAMES) {
        if (rs_progress_cancelled(progress))
            return rs_fail_cancelled(error);
        for (size_t room = rendering->sink ? rs_mixer_reclaim(engine->mixer) : 1; room > 0; room--)
            if (!queue_block(rendering, engine, &at, frames, error))
                return false;
        if (rendering->sink && !mix_block(rendering, engine, frames - done, error))
            return false;
        rs_progress_advance(progress, RS_BLOCK_FRAMES);
    }
    return true;
}

bool rs_rendering_run(const rs_rendering *rendering, rs_progress *progress, rs_error *error)
{
    rs_engine engine;
    rs_engine_open(&engine, &(rs_engine_parameters){.source = rendering->source,
                                                    .ranks = rendering->ranks,
                                                    .choice = rendering->choice,
                                                    .device = RS_DEVICE_MEMORY,
                                                    .depth = QUEUE_BLOCKS});
    if (engine.feed && rendering->filter)
        rs_feed_set_filter(engine.feed, rendering->filter);

    rs_sound_output output = {.hearing = rendering->hearing};
    bool rendered =
        (!rendering->sink || rs_engine_connect(&engine, &output, error)) && render(rendering, &engine, progress, error);
    rs_engine_release(&engine);
    return rendered;
}
