/* The part of the viewing state that says how the topology arranges ranks. The zero value lets the scene choose. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "reduce/topology/floor_plan.h"

typedef enum rs_slice_axis {
    RS_SLICE_AUTO, /* wherever the slow rank then is in plain sight */
    RS_SLICE_X,
    RS_SLICE_Y,
    RS_SLICE_Z,
    RS_SLICE_NONE,
    RS_SLICE_AXES,
} rs_slice_axis;

/* Where a 3D grid is cut open. */
typedef struct rs_slice {
    rs_slice_axis axis;
    bool fixed;    /* `layer` is a coordinate; otherwise it counts from the slow rank's, or from the middle */
    int32_t layer; /* it wraps round the grid */
} rs_slice;

typedef struct rs_arrangement {
    rs_placing layout;
    bool stacked; /* time runs upward */
    rs_slice slice;
} rs_arrangement;

/* As options and files name them: "auto", "grid"; and "auto", "none", "y", "y=3", "y+2". */
const char *rs_placing_name(rs_placing placing);
rs_label rs_slice_name(rs_slice slice);

/* These read such names, and fail as wrong usage. */
bool rs_placing_read(rs_placing *placing, const char *text, rs_error *error);
bool rs_slice_read(rs_slice *slice, const char *text, rs_error *error);

/* Each goes on to the next choice, and after the last to the first. */
void rs_arrangement_step_layout(rs_arrangement *arrangement);
void rs_arrangement_step_slice_axis(rs_arrangement *arrangement);

/* Moves the cut by so many layers. */
void rs_arrangement_move_slice(rs_arrangement *arrangement, int32_t layers);

bool rs_arrangement_equal(const rs_arrangement *one, const rs_arrangement *other);
