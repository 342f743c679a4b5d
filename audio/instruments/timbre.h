/* What the instruments that play any pitch have in common. */
#pragma once

#include "audio/instruments/instrument.h"
#include "audio/instruments/signal.h"

/* A sine that gains overtones with its brightness. It stays between -1.2 and 1.2. */
static inline double rs_timbre(double *phase, double hertz, double brightness)
{
    double sine = rs_oscillate(phase, hertz);
    double second = rs_harmonic(*phase, 2);
    double third = sine * (3 - 4 * sine * sine);
    return (sine + brightness * (second / 2 + brightness * third / 3)) / (1 + brightness / 4);
}

typedef struct rs_tremolo {
    double phase;
    double depth;
} rs_tremolo;

/* A gain of up to 1 that dips so many times a second. It evens out below one beat a second. */
static inline double rs_tremolo_gain(rs_tremolo *tremolo, double hertz)
{
    const double deepest = 0.4;
    const double glide_s = 0.04;
    double depth = rs_glide(&tremolo->depth, deepest * fmin(hertz, 1), glide_s);
    return 1 - depth + depth * rs_oscillate(&tremolo->phase, hertz);
}

/* POSITION if that is set, or else the largest zone. With no share in any, the spot stays as it is. */
static inline void rs_spot_follow(rs_zone *spot, const rs_sound_settings *settings)
{
    const rs_zone *largest = settings->zones;
    for (const rs_zone *zone = settings->zones; zone < settings->zones + RS_ZONES; zone++)
        largest = zone->share > largest->share ? zone : largest;
    if (settings->values[RS_SOUND_POSITION] != RS_UNPLACED)
        *spot = (rs_zone){.share = 1, .place = settings->values[RS_SOUND_POSITION]};
    else if (largest->share > 0)
        *spot = *largest;
}
