/* The small parts that instruments are built from. Each call makes one sample. */
#pragma once

#include <math.h>

#include "audio/block.h"
#include "base/map.h"

/* A sine, its phase counted in turns. */
static inline double rs_oscillate(double *phase, double hertz)
{
    *phase += hertz / RS_SAMPLE_RATE_HZ;
    if (*phase >= 1)
        *phase -= 1;
    return sinf((float)(2 * M_PI * *phase));
}

/* The harmonic of an oscillator that has just made its sample. */
static inline double rs_harmonic(double phase, int number)
{
    return sinf((float)(2 * M_PI * number * phase));
}

/* Moves a value toward its target with the given time constant, and returns it. */
static inline double rs_glide(double *value, double target, double seconds)
{
    /* It arrives, as the denormal numbers that it would fade into are slow. */
    const double close_enough = 1e-15;
    double distance = target - *value;
    *value = fabs(distance) < close_enough ? target : *value + distance / (seconds * RS_SAMPLE_RATE_HZ);
    return *value;
}

/* The same through two stages, so that not even its slope leaps. */
static inline double rs_glide_twice(double stages[2], double target, double seconds)
{
    return rs_glide(&stages[1], rs_glide(&stages[0], target, seconds), seconds);
}

/* From 0 up to 1, and the same sequence in every run. */
static inline double rs_random(uint64_t *draws)
{
    return (double)(rs_hash_mix(0, ++*draws) >> 11) * 0x1p-53;
}

typedef struct rs_band_noise {
    double stages[2][2];
} rs_band_noise;

/* Noise around the pitch of an oscillator that has just made its sample. A longer time gives a narrower band. */
static inline double rs_band_noise_next(rs_band_noise *noise, double phase, double seconds, uint64_t *draws)
{
    const double quarter_turn = 0.25;
    double in_phase = rs_glide_twice(noise->stages[0], 2 * rs_random(draws) - 1, seconds);
    double across = rs_glide_twice(noise->stages[1], 2 * rs_random(draws) - 1, seconds);
    return in_phase * rs_harmonic(phase, 1) + across * rs_harmonic(phase + quarter_turn, 1);
}
