/* Measures how smoothly a scene moves: plays the course off screen, as the window would show it. */
#pragma once

#include "app/export/picture.h"

typedef struct rs_benchmark {
    rs_size size;
    uint64_t frames; /* all that were drawn, on the move and at the stops */
    uint64_t stops;
    /* From the start of a frame until the driver has finished it. */
    rs_time median;
    rs_time p95;
    rs_time moving_median; /* of the frames in which the view moves or plays, as are the next two medians */
    double detail;         /* as the governor set it */
    uint64_t triangles;
    rs_time settle_p95;  /* from the last move before a stop until its final picture is finished */
    rs_time first_frame; /* from `started` until a frame that shows data is finished */
    uint64_t bytes;      /* to and from the trace's host */
    uint64_t stop_bytes; /* the most of those between a stop and its final picture */
    char renderer[128];
} rs_benchmark;

/* The picture's size is 1280 by 720 if it is zero. `started` is on rs_clock_now. */
bool rs_benchmark_run(const rs_study *study, const rs_picture *picture, rs_time started, rs_benchmark *result,
                      rs_error *error);

/* On standard output. */
void rs_benchmark_print(const rs_benchmark *result);
void rs_benchmark_print_json(const rs_benchmark *result);
