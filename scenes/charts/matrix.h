/* What the parts of the communication matrix share. */
#pragma once

#include "scenes/charts/shading.h"

/* The ranks along both sides. */
typedef struct rs_matrix_extent {
    rs_rank_range senders;
    rs_rank_range receivers;
} rs_matrix_extent;

typedef struct rs_matrix_cell {
    uint32_t sender; /* the first of its group */
    uint32_t receiver;
    double measures[4]; /* messages, bytes, seconds in flight and rate */
} rs_matrix_cell;

typedef struct rs_matrix {
    rs_box box;
    rs_matrix_extent shown;
    /* Those of the answer, which is to an earlier query while it stands in. */
    rs_matrix_extent answered;
    uint32_t group;
    uint64_t serial;
    RS_ARRAY(rs_matrix_cell) cells;
    size_t measure;
    rs_ramp ramp;
    rs_shading shading;
    const rs_palette *palette;
} rs_matrix;

/* As the options `senders` and `receivers` give it. A side with none of the trace's ranks has them all. */
rs_matrix_extent rs_matrix_extent_of(const char *options, uint32_t rank_count);

/* The ranks that a cell adds up. */
rs_matrix_extent rs_matrix_cell_extent(const rs_matrix *matrix, const rs_matrix_cell *cell);

/* May reach far outside the matrix's box. */
rs_box rs_matrix_box_of(const rs_matrix *matrix, rs_matrix_extent extent);

typedef struct rs_matrix_terms {
    char text[sizeof "sender=4294967295-4294967295\nreceiver=4294967295-4294967295\n"];
} rs_matrix_terms;

/* The highlight of those messages. */
rs_matrix_terms rs_matrix_terms_of(rs_matrix_extent extent);

/* These are the chart's methods. */
rs_pick rs_matrix_pick(const rs_plot *plot, float x, float y);
bool rs_matrix_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure);
