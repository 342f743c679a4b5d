/* Runs with one known flaw each, whose findings make a tour. They need no MPI. */
#pragma once

#include "reduce/replay/faults.h"

enum { RS_SKETCH_ROWS = 5 };

typedef struct rs_lesson {
    const char *name; /* also of its file */
    const char *title;
    const char *summary;
    const char *sketch[RS_SKETCH_ROWS]; /* a small timeline, a line a rank: '=' computes and '.' waits */
    const char *finding;                /* the kind that leads its report */

    const char *recording; /* an asset. Without one, the run is simulated as follows */
    const char *pattern;
    uint32_t rank_count;
    uint32_t iterations;
    bool drift;
    rs_planted_delay delay; /* none unless it has a length */
} rs_lesson;

enum { RS_LESSON_COUNT = 5 };

/* The first is also the demo's run. */
extern const rs_lesson rs_lessons[RS_LESSON_COUNT];

/* Writes the run into the cache's folder, and gives its path, or null. Release with free(). */
char *rs_lesson_write(const rs_lesson *lesson, rs_error *error);
