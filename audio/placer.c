#include "audio/placer.h"

#include <AL/alext.h>
#include <cglm/struct.h>
#include <math.h>

#include "base/memory.h"

/* The share of its way that a move makes in a block: two thirds in 50 ms. */
static const float GLIDE = 0.1F;

static const float FAINTEST_POWER = 1e-9F;

/* In sizes of the scene: how far away its ranks seem when it fills the picture, and are as loud as in a flat one. The
 * bounds let coming nearer make a voice stand out, while leaving never loses it. */
static const float USUAL_SIZES = 0.8F;
static const float NEAREST_GAIN = 2;
static const float FARTHEST_GAIN = 0.63F;

/* Two channels cannot tell ahead from behind, so what is straight behind is 5 dB softer. */
static const float BEHIND_GAIN = 0.56F;

/* Nearness raises the voices' power together no further than this, which is about -17 LUFS. From there on all give way
 * alike. A voice's power counts at its recent peak, which falls by 2 dB a second, so that a beat does not pump. */
static const float FULL_POWER = 0.036F;
static const float POWER_DECAY = 0.9975F;

static const struct {
    float gain;     /* makes all equally loud */
    float widening; /* of the picture, whose edges are 45 degrees to either side. A head shades low tones but little */
} hearings[RS_HEARING_COUNT] = {
    [RS_HEARING_HEADPHONES] = {0.85F, 1.4F},
    [RS_HEARING_SPEAKERS] = {1, 1},
    [RS_HEARING_MONO] = {1, 0},
};

/* How a voice reaches the listener, who looks along -z with x to the right. */
typedef struct bearing {
    vec3s way;
    float gain;
} bearing;

static const bearing AHEAD = {{{0, 0, -1}}, 1};

typedef struct source {
    ALuint name;
    bearing heard;
    float power;
    bool audible; /* in the last block, and among the ranks */
} source;

struct rs_placer {
    rs_hearing hearing;
    float restraint; /* a gain for all */
    source sources[RS_VOICE_LIMIT];
    size_t count;
};

rs_spot rs_spot_of(const rs_voice *voice)
{
    rs_spot spot = {.placed = voice->placed, .at_rank = voice->at_rank, .rank = voice->rank, .place = voice->place};
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++)
        spot.power += voice->samples[frame] * voice->samples[frame] / RS_BLOCK_FRAMES;
    return spot;
}

rs_placer *rs_placer_create(const unsigned *sources, size_t count, rs_hearing hearing)
{
    rs_placer *placer = RS_NEW(rs_placer, 1);
    *placer = (rs_placer){.hearing = hearing, .restraint = 1, .count = count};
    for (size_t index = 0; index < count; index++) {
        placer->sources[index].name = sources[index];
        alSourcef(sources[index], AL_ROLLOFF_FACTOR, 0);
    }
    /* A source's own gain ends at 1. */
    alListenerf(AL_GAIN, NEAREST_GAIN * hearings[hearing].gain);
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

static vec3s seat_of(const rs_hall *hall, const rs_spot *spot)
{
    const rs_seat *nearest = hall->seats;
    for (const rs_seat *seat = hall->seats; seat < hall->seats + hall->seat_count; seat++) {
        if (spot->at_rank && seat->rank == spot->rank)
            return vector_of(seat->at);
        if (fabsf(seat->place - spot->place) < fabsf(nearest->place - spot->place))
            nearest = seat;
    }
    return vector_of(nearest->at);
}

static vec3s seen_from_listener(const rs_hall *hall, vec3s at)
{
    vec3s back = glms_vec3_normalize(glms_vec3_negate(vector_of(hall->forward)));
    vec3s right = glms_vec3_normalize(glms_vec3_cross(vector_of(hall->up), back));
    vec3s way = glms_vec3_sub(at, vector_of(hall->listener));
    return (vec3s){
        {glms_vec3_dot(way, right), glms_vec3_dot(way, glms_vec3_cross(back, right)), glms_vec3_dot(way, back)}};
}

/* Ears tell sides far better than heights, so only the angle to the side goes through the lens. */
static vec3s way_to(const rs_placer *placer, vec3s seen, float lens)
{
    float widening = hearings[placer->hearing].widening;
    float angle = lens > 0 ? atan2f(seen.x, hypotf(seen.y, seen.z) * lens) * widening
                           : atan2f(seen.x, hypotf(seen.y, seen.z)) * fminf(widening, 1);
    angle = RS_CLAMP(angle, -GLM_PI_2f, GLM_PI_2f);
    float rise = placer->hearing == RS_HEARING_MONO ? 0 : atan2f(seen.y, -seen.z);
    return (vec3s){{sinf(angle), cosf(angle) * sinf(rise), -cosf(angle) * cosf(rise)}};
}

/* A long lens brings near what lies along it, for the ear as for the eye. */
static float gain_at(const rs_hall *hall, vec3s seen)
{
    float distance = hypotf(hypotf(seen.x, seen.y), seen.z * (hall->lens > 0 ? hall->lens : 1));
    float nearness = fmaxf(fminf(sqrtf(USUAL_SIZES * hall->size / distance), NEAREST_GAIN), FARTHEST_GAIN);
    return nearness * glm_lerpc(1, BEHIND_GAIN, glms_vec3_normalize(seen).z);
}

static bearing bearing_of(const rs_placer *placer, const rs_hall *hall, const rs_spot *spot)
{
    if (!spot->placed)
        return AHEAD;
    if (hall->seat_count == 0)
        return (bearing){way_to(placer, (vec3s){{2 * spot->place - 1, 0, -1}}, 1), 1};
    vec3s seen = seen_from_listener(hall, seat_of(hall, spot));
    return (bearing){way_to(placer, seen, hall->lens), gain_at(hall, seen)};
}

static float restraint_needed(const rs_placer *placer)
{
    float plain = 0;
    float heard = 0;
    for (const source *voice = placer->sources; voice < placer->sources + placer->count; voice++) {
        plain += voice->power;
        heard += voice->power * voice->heard.gain * voice->heard.gain;
    }
    float allowed = fmaxf(plain, FULL_POWER);
    return heard > allowed ? sqrtf(allowed / heard) : 1;
}

void rs_placer_step(rs_placer *placer, const rs_hall *hall, const rs_spot *spots)
{
    for (size_t index = 0; index < placer->count; index++) {
        source *voice = &placer->sources[index];
        const rs_spot *spot = &spots[index];
        bearing wanted = bearing_of(placer, hall, spot);
        float share = voice->audible ? GLIDE : 1;
        voice->heard.way = glms_vec3_lerp(voice->heard.way, wanted.way, share);
        voice->heard.gain = glm_lerp(voice->heard.gain, wanted.gain, share);
        voice->power = fmaxf(spot->power, fmaxf(voice->power * POWER_DECAY, FAINTEST_POWER));
        voice->audible = spot->placed && spot->power > FAINTEST_POWER;
    }
    placer->restraint = glm_lerp(placer->restraint, restraint_needed(placer), 2 * GLIDE);
    for (const source *voice = placer->sources; voice < placer->sources + placer->count; voice++) {
        alSourcef(voice->name, AL_GAIN, placer->restraint * voice->heard.gain / NEAREST_GAIN);
        alSourcefv(voice->name, AL_POSITION, voice->heard.way.raw);
    }
}
