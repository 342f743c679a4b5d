/* A soft sustained tone, over a quiet reference at a fixed pitch. Follows LEVEL and PITCH. */
#include "audio/instruments/instrument.h"
#include "audio/instruments/signal.h"

/* Most of the reference lies an octave below the pitch that it marks, where a tone near that pitch does not beat with
 * it. */
static const double REFERENCE_HZ = 196;
static const double REFERENCE_AMPLITUDE = 0.02;
static const double REFERENCE_OCTAVE_AMPLITUDE = 0.005;

/* The overtones carry the pitch on small speakers. */
static const double PARTIAL_AMPLITUDES[] = {0.125, 0.018, 0.006};

static const double GLIDE_S = 0.05;

typedef struct tone {
    double level;
    double pitch_hz;
    double phase;
    double reference_phase;
} tone;

static void play(void *state, const rs_sound_settings *settings, rs_voice *voices)
{
    tone *self = state;
    const double *wanted = settings->values;
    if (self->pitch_hz == 0)
        *self = (tone){.level = wanted[RS_SOUND_LEVEL], .pitch_hz = wanted[RS_SOUND_PITCH]};
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        double pitch_hz = rs_glide(&self->pitch_hz, wanted[RS_SOUND_PITCH], GLIDE_S);
        double sample = PARTIAL_AMPLITUDES[0] * rs_oscillate(&self->phase, pitch_hz);
        for (int partial = 1; partial < (int)RS_COUNT(PARTIAL_AMPLITUDES); partial++)
            sample += PARTIAL_AMPLITUDES[partial] * rs_harmonic(self->phase, partial + 1);
        sample += REFERENCE_AMPLITUDE * rs_oscillate(&self->reference_phase, REFERENCE_HZ);
        sample += REFERENCE_OCTAVE_AMPLITUDE * rs_harmonic(self->reference_phase, 2);
        voices->samples[frame] = (float)(sample * rs_glide(&self->level, wanted[RS_SOUND_LEVEL], GLIDE_S));
    }
}

const rs_instrument rs_instrument_tone = {.voice_count = 1, .state_size = sizeof(tone), .play = play};
