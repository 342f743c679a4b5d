/* A communication pattern that `synth` simulates: the steps of one iteration. Each is one constant descriptor in the
 * table of patterns.c. */
#pragma once

#include "base/error.h"
#include "reduce/replay/workload.h"

enum { RS_GRID_AXES = 3 };

/* The ranks as a grid that is as near to a square or cube as their number allows. The first axis is the longest, and
 * ranks count along it first. */
typedef struct rs_rank_grid {
    uint32_t extents[RS_GRID_AXES];
    uint32_t strides[RS_GRID_AXES];
} rs_rank_grid;

rs_rank_grid rs_rank_grid_of(uint32_t rank_count, unsigned axes);

/* Where in the run a step is taken. */
typedef struct rs_pattern_place {
    const rs_rank_grid *grid;
    uint32_t rank_count;
    uint32_t rank;
    uint32_t heard; /* the sender of the message that the rank received last */
    uint32_t iterations;
    uint32_t iteration;
} rs_pattern_place;

typedef struct rs_pattern_step {
    const char *region;         /* null ends a list of steps */
    rs_instruction instruction; /* all that is the same for every rank and iteration, but for the region */
    /* Fills in the rest, or returns false if the rank skips the step here. May be null. */
    bool (*adapt)(const rs_pattern_place *place, rs_instruction *instruction);
    bool delayable; /* the one computing step of its list that takes a one-off delay */
} rs_pattern_step;

typedef struct rs_pattern {
    const char *name;
    const char *alias; /* may be null */
    const char *help;  /* one line, without a full stop */
    unsigned axes;     /* of its grid */
    const rs_pattern_step *steps;
    /* If set, rank 0 takes these instead, once an iteration for each other rank. They may use RS_ANY_SOURCE. */
    const rs_pattern_step *master_steps;
} rs_pattern;

/* Null after the last. */
const rs_pattern *rs_pattern_at(size_t index);

/* By name or alias. */
const rs_pattern *rs_pattern_find(const char *name, rs_error *error);
