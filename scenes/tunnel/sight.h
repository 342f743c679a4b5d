/* The stretch of time that the tunnel holds, and the longer one that it asks about. */
#pragma once

#include "scenes/methods.h"

typedef struct rs_sight {
    rs_window time; /* from the mouth to the far end; never empty */
    rs_time period; /* of the loop that the mouth is in; 0 if nothing repeats */
    /* A power of two. `stock` holds `time`, and is whole units counted from time 0 that change only now and then as the
     * playhead moves: so a frame seldom asks anew, and what it gets is cut in the same places as before. */
    rs_time unit;
    rs_window stock;
} rs_sight;

/* A thing that is brought into sight lies this part of it behind the mouth. */
enum { RS_SIGHT_LEAD_PART = 10 };

rs_sight rs_sight_of(const rs_shot *shot);

/* The query's columns, for so many in each unit of the stock. */
static inline uint32_t rs_sight_columns(const rs_sight *sight, uint32_t a_unit)
{
    return (uint32_t)((sight->stock.to - sight->stock.from) / sight->unit) * a_unit;
}
