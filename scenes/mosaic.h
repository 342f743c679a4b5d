/* The colours of a grid's cells: an opaque pixel for each. Time in which no rank ran shows the palette's surface. */
#pragma once

#include "reduce/query/asker.h"
#include "scenes/view.h"

/* Valid until the asker's next frame. */
typedef struct rs_painting {
    const rs_query *query; /* that it shows, which may be an earlier one; null if there is none yet */
    rs_image image;
    bool lagging; /* as in rs_reply */
} rs_painting;

/* Asks for a grid whose colours are all that is needed. A worker colours it, so its size costs a frame nothing. */
rs_painting rs_mosaic_ask(rs_asker *asker, rs_request request, const rs_view *view);

/* For a small grid whose cells are needed too: keeps its colours until the answer or the view's colours change. The
 * zero value is empty. */
typedef struct rs_mosaic {
    uint64_t stamp;
    RS_ARRAY(rs_color) pixels;
} rs_mosaic;

/* Valid until the next call. */
rs_image rs_mosaic_image(rs_mosaic *mosaic, const rs_answer *answer, const rs_view *view);
void rs_mosaic_release(rs_mosaic *mosaic);
