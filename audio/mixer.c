#include "audio/mixer.h"

#include <AL/alext.h>
#include <assert.h>
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"

/* The ends of the line are 45 degrees to either side. */
static const rs_hall flat_hall = {
    .forward = {0, 0, -1},
    .up = {0, 1, 0},
    .first_rank = {-1, 0, -1},
    .last_rank = {1, 0, -1},
};

/* In lengths of the line of ranks: a voice is at full level within the first distance, and half as strong beyond the
 * second, so that coming nearer makes it stand out and leaving never loses it. */
static const float NEAR_LENGTHS = 0.75F;
static const float FAR_LENGTHS = 3.75F;
static const float ROLLOFF = 0.25F;

/* A card that is slower than the clock is followed with a lag of this many blocks. */
enum { DRIFT_BLOCKS = 1000 };

struct rs_mixer {
    rs_device *device;
    ALsizei voice_count;
    ALsizei depth;
    ALuint sources[RS_VOICE_LIMIT];
    ALuint buffers[RS_VOICE_LIMIT][RS_MIXER_DEPTH_LIMIT]; /* a ring for each source */
    ALsizei next;                                         /* in the rings */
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
    return mixer;
}

void rs_mixer_destroy(rs_mixer **mixer)
{
    rs_mixer *doomed = *mixer;
    if (!doomed)
        return;
    rs_device_use(doomed->device);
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

static float distance(const float from[3], const float to[3])
{
    return hypotf(hypotf(to[0] - from[0], to[1] - from[1]), to[2] - from[2]);
}

static void place_listener(const rs_hall *hall)
{
    const float *forward = hall->forward;
    const float *up = hall->up;
    /* OpenAL wants the two at right angles. */
    float lean = (forward[0] * up[0] + forward[1] * up[1] + forward[2] * up[2]) /
                 (forward[0] * forward[0] + forward[1] * forward[1] + forward[2] * forward[2]);
    float orientation[6];
    for (size_t axis = 0; axis < 3; axis++) {
        orientation[axis] = forward[axis];
        orientation[3 + axis] = up[axis] - lean * forward[axis];
    }
    alListenerfv(AL_POSITION, hall->listener);
    alListenerfv(AL_ORIENTATION, orientation);
}

static void place_source(ALuint source, const rs_voice *voice, const rs_hall *hall)
{
    float position[3] = {0, 0, -1};
    for (size_t axis = 0; voice->placed && axis < 3; axis++)
        position[axis] = hall->first_rank[axis] + (hall->last_rank[axis] - hall->first_rank[axis]) * voice->place;
    float length = distance(hall->first_rank, hall->last_rank);
    alSourcei(source, AL_SOURCE_RELATIVE, !voice->placed);
    alSourcefv(source, AL_POSITION, position);
    alSourcef(source, AL_REFERENCE_DISTANCE, NEAR_LENGTHS * length);
    alSourcef(source, AL_MAX_DISTANCE, FAR_LENGTHS * length);
    alSourcef(source, AL_ROLLOFF_FACTOR, voice->placed && length > 0 ? ROLLOFF : 0);
}

void rs_mixer_queue(rs_mixer *mixer, const rs_voice *voices, const rs_hall *hall)
{
    assert(mixer->queued < mixer->depth);
    if (distance((const float[3]){0}, hall->forward) == 0)
        hall = &flat_hall;
    rs_device_use(mixer->device);
    alDeferUpdatesSOFT();
    place_listener(hall);
    for (ALsizei voice = 0; voice < mixer->voice_count; voice++) {
        const ALuint *buffer = &mixer->buffers[voice][mixer->next];
        const rs_voice *played = &voices[voice];
        alBufferData(*buffer, AL_FORMAT_MONO_FLOAT32, played->samples, sizeof played->samples, RS_SAMPLE_RATE_HZ);
        alSourceQueueBuffers(mixer->sources[voice], 1, buffer);
        place_source(mixer->sources[voice], played, hall);
    }
    alProcessUpdatesSOFT();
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
