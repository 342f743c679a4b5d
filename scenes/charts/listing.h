/* A chart's figures as a table that sorts and scrolls. */
#pragma once

#include "scenes/charts/chart.h"

typedef struct rs_listing_heading {
    rs_box box;
    rs_option_value sort; /* what a click on it sets */
} rs_listing_heading;

typedef struct rs_listing {
    const rs_table *table; /* may be null */
    RS_ARRAY(uint32_t) order;
    size_t sorted; /* the column, or RS_NO_COLUMN */
    bool falling;
    uint64_t stamp; /* of the values that `order` was made from */
    RS_ARRAY(rs_listing_heading) headings;
} rs_listing;

/* Takes a table, which may be null. `sort` is a column's name, after a minus to fall; any other leaves the order. */
void rs_listing_sort(rs_listing *listing, const rs_table *table, const char *sort);

/* Columns that do not fit are left out, the last first. */
void rs_listing_draw(rs_listing *listing, rs_plot *plot, rs_box area);

/* True if it was a click on a heading. */
bool rs_listing_input(const rs_listing *listing, rs_view *view, const rs_input *input);

void rs_listing_release(rs_listing *listing);
