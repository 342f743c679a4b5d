/* A grid of ranks by steps as the scene keeps it: with each cell's time, colour and height.
 *
 * Step s covers s to s + 1 along the steps, and position p covers p to p + 1 across the ranks. The zero value is
 * empty. */
#pragma once

#include "scenes/methods.h"

/* Whole steps and positions. */
typedef struct rs_patch {
    uint32_t first_step;
    uint32_t steps;
    rs_positions positions;
} rs_patch;

/* What a colour or a height stands for. */
typedef struct rs_gauge {
    bool bound;
    rs_metric_scale scale;
} rs_gauge;

typedef struct rs_gauges {
    rs_time most_lateness; /* the end of its scale */
    rs_time serious;       /* no scale is shorter, so that noise fills none */
    rs_gauge color;
    rs_gauge height;
} rs_gauges;

typedef struct rs_sheet {
    uint64_t serial; /* of the answer */
    uint64_t stamp;  /* of the colours and heights */
    rs_query query;
    rs_step_grid grid; /* without cells if there are no steps */
    rs_patch patch;
    rs_window time; /* of all its steps */
    /* For each cell: */
    rs_time *reached; /* rises along a row, also through cells without a step; negative in a row without any */
    rs_color *colors;
    float *heights;      /* shares of the full height */
    float *color_values; /* of the bound metrics, or NAN */
    float *height_values;
} rs_sheet;

/* Copies the answer, unless it has already. Null empties it. */
void rs_sheet_take(rs_sheet *sheet, const rs_answer *answer);

/* Sets the scales from the sheet's lateness, and from the bound metrics in its time. */
rs_gauges rs_sheet_gauges(const rs_sheet *sheet, const rs_shot *shot, uint32_t slot);

/* Sets the colours and heights. `slot` tells the sheets' queries for metrics apart. */
void rs_sheet_paint(rs_sheet *sheet, const rs_shot *shot, const rs_gauges *gauges, uint32_t slot);

static inline size_t rs_sheet_size(const rs_sheet *sheet)
{
    return sheet->grid.cells ? (size_t)sheet->query.rows * sheet->grid.columns : 0;
}

static inline bool rs_patch_holds(rs_patch patch, double step, double position)
{
    return step >= patch.first_step && step < patch.first_step + patch.steps && position >= patch.positions.first &&
           position < patch.positions.first + patch.positions.count;
}

/* False outside the sheet. */
bool rs_sheet_cell(const rs_sheet *sheet, double step, double position, size_t *cell);

/* How far along the steps a position is at a time: in the middle of a step at that step's time. Before its row's first
 * step and after the last it is at the sheet's edge. False if the row has no steps. */
bool rs_sheet_step_at(const rs_sheet *sheet, uint32_t position, rs_time time, double *step);
