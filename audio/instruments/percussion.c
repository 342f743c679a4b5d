/* A wooden tick straight ahead, rain among the ranks, and the bells. Follows TICK, BLUR, DROPS, DROP_LEVEL, the zones,
 * and what the bells do. */
#include "audio/instruments/bells.h"
#include "audio/instruments/signal.h"

enum { TICK_VOICE, FIRST_RANK_VOICE, LAST_RANK_VOICE, FIRST_BELLS_VOICE };

static const double TICK_HZ = 1176;
static const double TICK_OVERTONE_HZ = 1764;
static const double TICK_OVERTONE = 0.3;
static const double TICK_AMPLITUDE = 0.13;
static const double TICK_ATTACK_S = 0.0006;
static const double TICK_ENERGY_DECAY_S = 0.007;

/* Blurred ticks are a quiet band of noise around the tick's pitch. */
static const double BLUR_BANDWIDTH_S = 0.002;
static const double BLUR_AMPLITUDE = 5;
static const double BLUR_GLIDE_S = 0.05;

/* A drop is a few turns of a sine under a bell curve, above the band in which the ear is most sensitive. */
static const double LOWEST_DROP_HZ = 4700;
static const double HIGHEST_DROP_HZ = 7500;
static const double DROP_AMPLITUDE = 0.04;
enum { DROP_FRAMES = 192, DROPS_A_BLOCK_LIMIT = 5 };

_Static_assert((int)DROP_FRAMES <= (int)RS_BLOCK_FRAMES, "a drop ends in the block after its own");

typedef struct percussion {
    double energy; /* strokes add up as energy, so one that is split between blocks is no louder */
    double envelope[2];
    double phase;
    double overtone_phase;
    double blur;
    rs_band_noise noise;
    float rain[2][2 * RS_BLOCK_FRAMES]; /* this block and the next, for each end of the line of ranks */
    rs_bells bells;
    uint64_t draws;
} percussion;

static void tick(percussion *self, const double *wanted, rs_voice *voice)
{
    self->energy = fmin(self->energy + wanted[RS_SOUND_TICK], 1);
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        double strength = sqrt(rs_glide(&self->energy, 0, TICK_ENERGY_DECAY_S));
        strength = rs_glide_twice(self->envelope, strength, TICK_ATTACK_S);
        double sine = rs_oscillate(&self->phase, TICK_HZ);
        double wood = sine + TICK_OVERTONE * strength * rs_oscillate(&self->overtone_phase, TICK_OVERTONE_HZ);
        double noise = rs_band_noise_next(&self->noise, self->phase, BLUR_BANDWIDTH_S, &self->draws);
        double blur = rs_glide(&self->blur, wanted[RS_SOUND_BLUR], BLUR_GLIDE_S);
        double sample = (1 - blur) * (1 - blur) * wood + blur * BLUR_AMPLITUDE * noise;
        voice->samples[frame] = (float)(TICK_AMPLITUDE * strength * sample);
    }
}

static double draw_place(percussion *self, const rs_zone *zones)
{
    double left = rs_random(&self->draws);
    for (size_t zone = 0; zone < RS_ZONES; zone++) {
        left -= zones[zone].share;
        if (left < 0)
            return zones[zone].place;
    }
    return 0.5;
}

static void add_drop(percussion *self, const rs_sound_settings *settings)
{
    double angle = M_PI_2 * draw_place(self, settings->zones);
    double gains[2] = {cos(angle), sin(angle)};
    double hertz = LOWEST_DROP_HZ * pow(HIGHEST_DROP_HZ / LOWEST_DROP_HZ, rs_random(&self->draws));
    double amplitude = DROP_AMPLITUDE * settings->values[RS_SOUND_DROP_LEVEL] * exp2(-2 * rs_random(&self->draws));
    size_t start = (size_t)(rs_random(&self->draws) * RS_BLOCK_FRAMES);
    double phase = 0;
    for (size_t frame = 0; frame < DROP_FRAMES; frame++) {
        double arch = rs_harmonic(0.5 * (double)frame / DROP_FRAMES, 1);
        double sample = amplitude * arch * arch * rs_oscillate(&phase, hertz);
        for (size_t end = 0; end < 2; end++)
            self->rain[end][start + frame] += (float)(gains[end] * sample);
    }
}

static void rain(percussion *self, const rs_sound_settings *settings, rs_voice voices[2])
{
    double drops = fmin(settings->values[RS_SOUND_DROPS], DROPS_A_BLOCK_LIMIT);
    for (int left = (int)(drops + rs_random(&self->draws)); left > 0; left--)
        add_drop(self, settings);
    for (size_t end = 0; end < 2; end++) {
        voices[end].placed = true;
        voices[end].place = (float)end;
        for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
            voices[end].samples[frame] = self->rain[end][frame];
            self->rain[end][frame] = self->rain[end][RS_BLOCK_FRAMES + frame];
            self->rain[end][RS_BLOCK_FRAMES + frame] = 0;
        }
    }
}

static void play(void *state, const rs_sound_settings *settings, rs_voice *voices)
{
    percussion *self = state;
    tick(self, settings->values, &voices[TICK_VOICE]);
    rain(self, settings, &voices[FIRST_RANK_VOICE]);
    rs_bells_play(&self->bells, settings, &voices[FIRST_BELLS_VOICE]);
}

const rs_instrument rs_instrument_percussion = {
    .voice_count = FIRST_BELLS_VOICE + RS_BELLS_VOICE_COUNT,
    .state_size = sizeof(percussion),
    .play = play,
};
