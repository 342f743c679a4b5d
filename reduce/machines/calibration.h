/* From what the calibration benchmark measured to a machine file. */
#pragma once

#include "reduce/machines/description.h"

/* Begin with zeros. */
typedef struct rs_calibration {
    rs_network networks[RS_NETWORKS];
    uint32_t members[RS_NETWORKS]; /* 0 for one that was not measured */
    uint32_t rank_count;           /* 0 until the benchmark has ended */
    unsigned idle_percent;         /* the most of its time that a rank was without its core */
    bool garbled;
} rs_calibration;

/* Takes one of the benchmark's lines (trace/mpi/calibration.h), from after its mark. */
void rs_calibration_take(rs_calibration *calibration, const char *line);

/* Fits the figures of the other models to the tables. False if those are not whole. */
bool rs_calibration_finish(rs_calibration *calibration);

/* Prints the machine file. `title` may be null. */
void rs_calibration_print(const rs_calibration *calibration, const char *title, const char *launch, FILE *stream);

void rs_calibration_release(rs_calibration *calibration);
