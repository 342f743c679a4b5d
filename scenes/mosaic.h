/* The colours of a grid's cells, kept until the answer or the colours change. The zero value is empty. */
#pragma once

#include "scenes/view.h"

typedef struct rs_mosaic {
    uint64_t stamp;
    RS_ARRAY(rs_color) pixels;
} rs_mosaic;

/* Differs whenever the answer's colours would. */
uint64_t rs_mosaic_stamp(const rs_answer *answer, const rs_view *view);

/* An opaque pixel for each cell, valid until the next call. Time in which no rank ran shows the palette's surface. */
rs_image rs_mosaic_image(rs_mosaic *mosaic, const rs_answer *answer, const rs_view *view);
void rs_mosaic_release(rs_mosaic *mosaic);
