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

static bool queue_block(const rs_rendering *rendering, rs_engine *engine, cursor *at, uint64_t frames, rs_error *error)
{
    bool follows = rendering->transport_count > 0;
    rs_passage passage =
        follows ? passage_of_transports(rendering, at) : passage_of_window(rendering, at->block, frames);
    passage.sounding &= at->block + RS_FADE_BLOCKS < frames / RS_BLOCK_FRAMES;
    at->block++;
    return rs_engine_queue(engine, &passage, follows ? &rendering->transports[at->transport].hall : &rendering->hall,
                           error);
}

static bool render(const rs_rendering *rendering, rs_engine *engine, rs_progress *progress, rs_error *error)
{
    uint64_t frames = (uint64_t)llround(rendering->seconds * RS_SAMPLE_RATE_HZ);
    cursor at = {0};
    rs_progress_stage(progress, "making the sound", 1, frames);
    for (uint64_t done = 0; done < frames; done += RS_BLOCK_FRAMES) {
        if (rs_progress_cancelled(progress))
            return rs_fail_cancelled(error);
        for (size_t room = rs_mixer_reclaim(engine->mixer); room > 0; room--)
            if (!queue_block(rendering, engine, &at, frames, error))
                return false;
        float samples[RS_BLOCK_FRAMES * RS_CHANNELS];
        rs_device_mix(engine->device, samples, RS_BLOCK_FRAMES);
        if (!rendering->sink(rendering->context, samples, RS_MIN(frames - done, RS_BLOCK_FRAMES), error))
            return false;
        rs_progress_advance(progress, RS_BLOCK_FRAMES);
    }
    return true;
}

bool rs_rendering_run(const rs_rendering *rendering, rs_progress *progress, rs_error *error)
{
    rs_engine engine;
    rs_engine_parameters parameters = {rendering->source, rendering->ranks, rendering->choice, RS_DEVICE_MEMORY,
                                       QUEUE_BLOCKS};
    bool rendered = rs_engine_open(&engine, &parameters, error) && render(rendering, &engine, progress, error);
    rs_engine_release(&engine);
    return rendered;
}
