/* A sheet's heights as level terraces, whose faces follow the edges of what is late and not the number of cells. The
 * zero value is empty. */
#pragma once

#include "scenes/logical/sheet.h"

/* The way that a face looks. */
typedef enum rs_facing {
    RS_FACING_UP,
    RS_FACING_EARLIER,
    RS_FACING_LATER,
    RS_FACING_FIRST_RANK,
    RS_FACING_LAST_RANK,
} rs_facing;

/* A flat box: x in the sheet's columns, z in its rows, and y as a share of the full height. */
typedef struct rs_face {
    rs_facing facing;
    rs_point low;
    rs_point high;
} rs_face;

typedef struct rs_terraces {
    uint64_t stamp;
    uint32_t columns_a_tread; /* a tread is a block of cells, as high as its highest */
    uint32_t rows_a_tread;
    uint32_t columns; /* of treads */
    uint32_t rows;
    uint8_t *levels;
    RS_ARRAY(rs_face) faces; /* without the ground */
} rs_terraces;

/* Uses the smallest treads that need no more than `most_faces`, and leaves the cells of `hole` on the ground. Does
 * nothing if it has been built from the same already. */
void rs_terraces_build(rs_terraces *terraces, const rs_sheet *sheet, rs_patch hole, uint32_t most_faces);
void rs_terraces_release(rs_terraces *terraces);

/* Over a cell of the sheet. */
float rs_terraces_height(const rs_terraces *terraces, const rs_sheet *sheet, size_t cell);
