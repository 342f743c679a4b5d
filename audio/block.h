/* The unit in which sound is made and mixed. */
#pragma once

#include "base/units.h"

enum {
    RS_SAMPLE_RATE_HZ = 48000,
    RS_BLOCK_FRAMES = 256,
    RS_VOICE_LIMIT = 16,
};

#define RS_BLOCK_SECONDS ((double)RS_BLOCK_FRAMES / RS_SAMPLE_RATE_HZ)

/* What one source of sound plays during a block. */
typedef struct rs_voice {
    float samples[RS_BLOCK_FRAMES];
    float place;   /* from 0 at the first rank to 1 at the last */
    uint32_t rank; /* if `at_rank` */
    bool placed;   /* among the ranks; otherwise it is straight ahead wherever the listener turns */
    bool at_rank;  /* the place is exactly that of one rank */
} rs_voice;
