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

/* From 0 up to 1, and the same sequence in every run. */
static inline double rs_random(uint64_t *draws)
{
    return (double)(rs_hash_mix(0, ++*draws) >> 11) * 0x1p-53;
}
