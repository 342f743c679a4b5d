#include "audio/placer.h"

#include <AL/alext.h>
#include <cglm/struct.h>
#include <math.h>

#include "base/memory.h"

/* The share of its way that a move makes in a block: two thirds in 50 ms. */
static const float GLIDE = 0.1F;

static const float FAINTEST_AMPLITUDE = 1e-4F;

/* In sizes of the scene: a voice is at full level within the first distance and 8 dB softer beyond the second, so that
 * coming nearer makes it stand out, and leaving never loses it. */
static const float NEAR_SIZES = 0.4F;
static const float FAR_SIZES = 3.4F;
static const float ROLLOFF = 0.2F;

/* Two channels cannot tell ahead from behind, so what is straight behind is 5 dB softer. */
static const float BEHIND_GAIN = 0.56F;

static const struct {
    float gain;     /* makes all equally loud */
    float widening; /* of a flat hall, whose ends are 45 degrees to either side. A head shades low tones but little */
} hearings[RS_HEARING_COUNT] = {
    [RS_HEARING_HEADPHONES] = {0.85F, 1.4F},
    [RS_HEARING_SPEAKERS] = {1, 1},
    [RS_HEARING_MONO] = {1, 1},
};

static const vec3s AHEAD = {{0, 0, -1}};
static const vec3s UPWARD = {{0, 1, 0}};

typedef struct source {
    ALuint name;
    vec3s at;
    bool audible; /* in the last block, and among the ranks */
} source;

struct rs_placer {
    rs_hearing hearing;
    vec3s listener;
    versors turn;
    float size;
    source sources[RS_VOICE_LIMIT];
    size_t count;
};

rs_spot rs_spot_of(const rs_voice *voice)
{
    rs_spot spot = {.placed = voice->placed, .at_rank = voice->at_rank, .rank = voice->rank, .place = voice->place};
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES && !spot.audible; frame++)
        spot.audible = fabsf(voice->samples[frame]) > FAINTEST_AMPLITUDE;
    return spot;
}

rs_placer *rs_placer_create(const unsigned *sources, size_t count, rs_hearing hearing)
{
    rs_placer *placer = RS_NEW(rs_placer, 1);
    *placer = (rs_placer){.hearing = hearing, .turn = glms_quat_identity(), .count = count};
    for (size_t index = 0; index < count; index++)
        placer->sources[index].name = sources[index];
    alListenerf(AL_GAIN, hearings[hearing].gain);
    return placer;
}

void rs_placer_destroy(rs_placer **placer)
{
    free(*placer);
    *placer = NULL;
}

static vec3s vector_of(const float values[3])
{
    return (vec3s){{values[0], values[1], values[2]}};
}

static versors turn_of(const rs_hall *hall)
{
    vec3s back = glms_vec3_normalize(glms_vec3_negate(vector_of(hall->forward)));
    vec3s right = glms_vec3_normalize(glms_vec3_cross(vector_of(hall->up), back));
    return glms_mat3_quat((mat3s){.col = {right, glms_vec3_cross(back, right), back}});
}

static void move_listener(rs_placer *placer, const rs_hall *hall)
{
    float share = 1;
    for (size_t index = 0; index < placer->count; index++)
        if (placer->sources[index].audible)
            share = GLIDE;
    bool flat = hall->seat_count == 0;
    placer->listener = glms_vec3_lerp(placer->listener, flat ? glms_vec3_zero() : vector_of(hall->listener), share);
    placer->turn = glms_quat_nlerp(placer->turn, flat ? glms_quat_identity() : turn_of(hall), share);
    placer->size = glm_lerp(placer->size, flat ? 1 / NEAR_SIZES : hall->size, share);
    vec3s orientation[] = {glms_quat_rotatev(placer->turn, AHEAD), glms_quat_rotatev(placer->turn, UPWARD)};
    alListenerfv(AL_POSITION, placer->listener.raw);
    alListenerfv(AL_ORIENTATION, (const ALfloat *)orientation);
}

static vec3s stand_of(const rs_placer *placer, const rs_hall *hall, const rs_spot *spot)
{
    if (hall->seat_count == 0) {
        float angle = atanf(2 * spot->place - 1) * hearings[placer->hearing].widening;
        return (vec3s){{sinf(angle), 0, -cosf(angle)}};
    }
    const rs_seat *nearest = hall->seats;
    for (const rs_seat *seat = hall->seats; seat < hall->seats + hall->seat_count; seat++) {
        if (spot->at_rank && seat->rank == spot->rank)
            return vector_of(seat->at);
        if (fabsf(seat->place - spot->place) < fabsf(nearest->place - spot->place))
            nearest = seat;
    }
    return vector_of(nearest->at);
}

/* Wherever the listener turns. */
static void put_ahead(ALuint name, float distance)
{
    alSourcei(name, AL_SOURCE_RELATIVE, AL_TRUE);
    alSourcefv(name, AL_POSITION, glms_vec3_scale(AHEAD, distance).raw);
}

static void put_among_ranks(const rs_placer *placer, const source *voice)
{
    vec3s way = glms_vec3_sub(voice->at, placer->listener);
    float behind = -glms_vec3_dot(glms_vec3_normalize(way), glms_quat_rotatev(placer->turn, AHEAD));
    alSourcef(voice->name, AL_GAIN, glm_lerpc(1, BEHIND_GAIN, behind));
    if (placer->hearing == RS_HEARING_MONO) {
        put_ahead(voice->name, fmaxf(glms_vec3_norm(way), NEAR_SIZES * placer->size));
        return;
    }
    alSourcei(voice->name, AL_SOURCE_RELATIVE, AL_FALSE);
    alSourcefv(voice->name, AL_POSITION, voice->at.raw);
}

void rs_placer_step(rs_placer *placer, const rs_hall *hall, const rs_spot *spots)
{
    move_listener(placer, hall);
    for (size_t index = 0; index < placer->count; index++) {
        source *voice = &placer->sources[index];
        const rs_spot *spot = &spots[index];
        alSourcef(voice->name, AL_REFERENCE_DISTANCE, NEAR_SIZES * placer->size);
        alSourcef(voice->name, AL_MAX_DISTANCE, FAR_SIZES * placer->size);
        alSourcef(voice->name, AL_ROLLOFF_FACTOR, ROLLOFF);
        if (spot->placed) {
            voice->at = glms_vec3_lerp(voice->at, stand_of(placer, hall, spot), voice->audible ? GLIDE : 1);
            put_among_ranks(placer, voice);
        } else {
            alSourcef(voice->name, AL_GAIN, 1);
            put_ahead(voice->name, NEAR_SIZES * placer->size);
        }
        voice->audible = spot->placed && spot->audible;
    }
}
