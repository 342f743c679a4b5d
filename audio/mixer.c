#include "audio/mixer.h"

#include <AL/alext.h>
#include <assert.h>
#include <math.h>

#include "audio/placer.h"
#include "base/clock.h"
#include "base/memory.h"

/* A card that is slower than the clock is followed with a lag of this many blocks. */
enum { DRIFT_BLOCKS = 1000 };

/* A card mixes about this many blocks at once, so the block behind them is the one to be placed. */
enum { BLOCKS_A_MIX = 2 };

struct rs_mixer {
    rs_device *device;
    ALsizei voice_count;
    ALsizei depth;
    ALuint sources[RS_VOICE_LIMIT];
    ALuint buffers[RS_VOICE_LIMIT][RS_MIXER_DEPTH_LIMIT]; /* a ring for each source */
    rs_spot spots[RS_MIXER_DEPTH_LIMIT][RS_VOICE_LIMIT];  /* of those blocks */
    rs_placer *placer;
    ALsizei next; /* in the rings */
    ALsizei queued;
    bool playing;
    rs_time next_heard;
};

rs_mixer *rs_mixer_create(rs_device *device, size_t voice_count, size_t depth)
{
    assert(voice_count <= RS_VOICE_LIMIT && depth >= 2 && depth <= RS_MIXER_DEPTH_LIMIT);
    rs_mixer *mixer = RS_NEW(rs_mixer, 1);
    *mixer = (rs_mixer){.device = device, .voice_count = (ALsizei)voice_count, .depth = (ALsizei)depth};
    rs_device_use(device);
    alGenSources(mixer->voice_count, mixer->sources);
    /* Resamplers are listed from the roughest to the finest. One runs only on a card of another sample rate. */
    ALint finest_resampler = alGetInteger(AL_NUM_RESAMPLERS_SOFT) - 1;
    for (ALsizei voice = 0; voice < mixer->voice_count; voice++) {
        alGenBuffers(mixer->depth, mixer->buffers[voice]);
        alSourcei(mixer->sources[voice], AL_SOURCE_RESAMPLER_SOFT, finest_resampler);
    }
    mixer->placer = rs_placer_create(mixer->sources, voice_count, rs_device_output(device)->hearing);
    return mixer;
}

void rs_mixer_destroy(rs_mixer **mixer)
{
    rs_mixer *doomed = *mixer;
    if (!doomed)
        return;
    rs_device_use(doomed->device);
    rs_placer_destroy(&doomed->placer);
    alDeleteSources(doomed->voice_count, doomed->sources);
    for (ALsizei voice = 0; voice < doomed->voice_count; voice++)
        alDeleteBuffers(doomed->depth, doomed->buffers[voice]);
    free(doomed);
    *mixer = NULL;
}

/* The voices stay in step because they only ever start together, from empty queues. */
void rs_mixer_stop(rs_mixer *mixer)
{
    rs_device_use(mixer->device);
    alSourceStopv(mixer->voice_count, mixer->sources);
    for (ALsizei voice = 0; voice < mixer->voice_count; voice++)
        alSourcei(mixer->sources[voice], AL_BUFFER, AL_NONE);
    mixer->queued = 0;
    mixer->playing = false;
}

size_t rs_mixer_reclaim(rs_mixer *mixer)
{
    rs_device_use(mixer->device);
    ALint played = mixer->playing ? mixer->queued : 0;
    for (ALsizei voice = 0; mixer->playing && voice < mixer->voice_count; voice++) {
        ALint state = AL_STOPPED;
        ALint processed = 0;
        alGetSourcei(mixer->sources[voice], AL_BUFFERS_PROCESSED, &processed);
        alGetSourcei(mixer->sources[voice], AL_SOURCE_STATE, &state);
        played = RS_MIN(played, processed);
        if (state != AL_PLAYING) {
            rs_mixer_stop(mixer);
            played = 0;
        }
    }
    ALuint taken[RS_MIXER_DEPTH_LIMIT];
    for (ALsizei voice = 0; played > 0 && voice < mixer->voice_count; voice++)
        alSourceUnqueueBuffers(mixer->sources[voice], played, taken);
    mixer->queued -= played;
    return (size_t)(mixer->depth - mixer->queued);
}

/* A source has one place for all that it has queued, so that is the place of the block which is about to be mixed. */
static void place(rs_mixer *mixer, const rs_hall *hall)
{
    ALsizei blocks_ago = RS_MIN(RS_MAX(mixer->depth - 1 - BLOCKS_A_MIX, 1), mixer->queued);
    alDeferUpdatesSOFT();
    rs_placer_step(mixer->placer, hall, mixer->spots[(mixer->next + mixer->depth - blocks_ago) % mixer->depth]);
    alProcessUpdatesSOFT();
}

void rs_mixer_queue(rs_mixer *mixer, const rs_voice *voices, const rs_hall *hall)
{
    assert(mixer->queued < mixer->depth);
    rs_device_use(mixer->device);
    for (ALsizei voice = 0; voice < mixer->voice_count; voice++) {
        const ALuint *buffer = &mixer->buffers[voice][mixer->next];
        const rs_voice *played = &voices[voice];
        alBufferData(*buffer, AL_FORMAT_MONO_FLOAT32, played->samples, sizeof played->samples, RS_SAMPLE_RATE_HZ);
        alSourceQueueBuffers(mixer->sources[voice], 1, buffer);
        mixer->spots[mixer->next][voice] = rs_spot_of(played);
    }
    place(mixer, hall);
    mixer->next_heard += llround(RS_BLOCK_SECONDS * (double)RS_SECOND);
    mixer->next = (mixer->next + 1) % mixer->depth;
    if (++mixer->queued == mixer->depth && !mixer->playing) {
        alSourcePlayv(mixer->voice_count, mixer->sources);
        mixer->playing = true;
    }
}

static rs_time reported_delay(rs_mixer *mixer)
{
    enum { PLAYED_OF_QUEUE, DEVICE_LATENCY };
    ALdouble seconds[2] = {0};
    rs_device_use(mixer->device);
    alGetSourcedvSOFT(mixer->sources[0], AL_SEC_OFFSET_LATENCY_SOFT, seconds);
    double delay_s = mixer->queued * RS_BLOCK_SECONDS - seconds[PLAYED_OF_QUEUE];
    if (rs_device_has_speakers(mixer->device))
        delay_s += seconds[DEVICE_LATENCY];
    return llround(delay_s * (double)RS_SECOND);
}

/* OpenAL's report is as old as its last mix, so it errs only to the late side: the earliest report is the best. */
rs_time rs_mixer_next_heard(rs_mixer *mixer)
{
    rs_time reported = reported_delay(mixer);
    reported += rs_clock_now();
    if (!mixer->playing || reported < mixer->next_heard)
        mixer->next_heard = reported;
    else
        mixer->next_heard += (reported - mixer->next_heard) / DRIFT_BLOCKS;
    return mixer->next_heard;
}
