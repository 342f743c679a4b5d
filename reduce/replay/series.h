/* A sweep of the network's latency or bandwidth, and where in it the program begins to suffer. */
#pragma once

#include "reduce/replay/replay.h"

typedef enum rs_swept { RS_SWEPT_LATENCY, RS_SWEPT_BANDWIDTH } rs_swept;

enum { RS_SERIES_POINTS = 13 };

/* The program suffers where it takes so much longer than with no latency, or with unlimited bandwidth. */
#define RS_SUFFERING 0.1

typedef struct rs_series_point {
    double figure; /* seconds, or bytes a second */
    rs_time predicted;
} rs_series_point;

typedef struct rs_series {
    rs_swept swept;
    rs_series_point points[RS_SERIES_POINTS]; /* evenly on a log scale, from the best network to the worst */
    rs_time best;
    double threshold;      /* the figure at which it begins to suffer; NAN if that is outside the points */
    const char *blindness; /* why the trace cannot tell, where it seems not to suffer; else null */
} rs_series;

/* Set `swept` and the figures of the first and the last point. It uses so many threads. */
bool rs_series_run(rs_series *series, const rs_script *script, const rs_question *question, unsigned threads,
                   rs_error *error);

static inline double rs_series_slowdown(const rs_series *series, size_t point)
{
    return series->best > 0 ? (double)series->points[point].predicted / (double)series->best - 1 : 0;
}
