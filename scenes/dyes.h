/* The colours that the user has given functions and groups of them. The zero value has none. */
#pragma once

#include "reduce/query/source.h"
#include "scenes/palette.h"

enum { RS_DYE_LIMIT = 8, RS_DYE_TERM_SIZE = RS_FILTER_SIZE / RS_DYE_LIMIT - 1 };

typedef struct rs_dye {
    char term[RS_DYE_TERM_SIZE]; /* "region=MPI_Send" or "group=IO", as a filter has it */
    uint8_t paint;               /* never 0 */
} rs_dye;

/* Where several match a region, the last one counts. Those of groups come first. */
typedef struct rs_dyes {
    uint32_t count;
    rs_dye items[RS_DYE_LIMIT];
} rs_dyes;

/* 0 if the term has none. */
unsigned rs_dyes_get(const rs_dyes *dyes, const char *term);

/* Paint 0 takes the dye away. Fails as wrong usage, and then changes nothing. */
bool rs_dyes_set(rs_dyes *dyes, const char *term, unsigned paint, rs_error *error);
bool rs_dyes_equal(const rs_dyes *one, const rs_dyes *other);

/* The names in a term. */
const char *rs_dye_names(const char *term);
bool rs_dye_is_of_group(const char *term);

/* Those that match a region which the trace visits. It costs a look at every region. */
rs_dyes rs_dyes_in(const rs_dyes *dyes, const rs_source *source);

/* That of the region's dye, or 0. */
unsigned rs_dyes_paint(const rs_dyes *dyes, rs_region region);

/* The colour of a region where it does not wait: that of its dye, or else of its state. */
rs_color rs_dyes_color(const rs_dyes *dyes, rs_theme theme, rs_region region);

/* Makes a query for a grid or lanes ask for the dyes' parts, and gives the paint of each of those. */
void rs_dyes_ask(const rs_dyes *dyes, rs_query *query);
unsigned rs_dyes_asked_paint(const rs_query *query, size_t part);
