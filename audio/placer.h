/* Moves OpenAL's sources to where the hall's listener hears them, without leaps. The calling thread must be using the
 * device. */
#pragma once

#include "audio/hall.h"
#include "audio/output.h"

/* What is needed of a voice to place it. */
typedef struct rs_spot {
    float power; /* the mean square of its samples */
    bool placed;
    bool at_rank;
    uint32_t rank;
    float place;
} rs_spot;

rs_spot rs_spot_of(const rs_voice *voice);

typedef struct rs_placer rs_placer;

/* The sources must outlive it. */
rs_placer *rs_placer_create(const unsigned *sources, size_t count, rs_hearing hearing);
void rs_placer_destroy(rs_placer **placer);

/* One block's step toward the spots, of which there is one for each source. What was silent until now is there at
 * once. */
void rs_placer_step(rs_placer *placer, const rs_hall *hall, const rs_spot *spots);
