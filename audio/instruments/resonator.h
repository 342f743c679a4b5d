/* Something that is struck and rings out: a few partials, each with its own decay. */
#pragma once

#include "audio/block.h"

enum { RS_PARTIAL_LIMIT = 6 };

typedef struct rs_partial {
    double hertz;
    double amplitude; /* 0 ends the list */
    double decay_s;   /* of its energy */
    int delay_blocks; /* after the stroke */
} rs_partial;

typedef struct rs_timbre {
    rs_partial partials[RS_PARTIAL_LIMIT];
    double attack_s;
    double droop;  /* the share by which the pitch falls as it fades */
    double tiring; /* how much a stroke weakens those of the next seconds, so that many merge into a quiet texture */
} rs_timbre;

typedef struct rs_ringing {
    double energy;
    double envelope[2];
    double phase;
    double coming_energy;
    int blocks_to_wait;
} rs_ringing;

/* Start with the zero value. */
typedef struct rs_resonator {
    rs_ringing partials[RS_PARTIAL_LIMIT];
    double weariness;
} rs_resonator;

/* Call in every block, with a strength of 0 for no stroke. Adds to the samples, and never more than the partials'
 * amplitudes. */
void rs_resonator_play(rs_resonator *resonator, const rs_timbre *timbre, double strength, float *samples);
