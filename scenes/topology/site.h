/* A floor plan as it stands in the world: a lattice of seats, whose layers lie across the axis that is sliced. */
#pragma once

#include "scenes/space/axes.h"

/* By rs_dimension. */
typedef struct rs_seat {
    uint32_t at[RS_DIMENSIONS];
} rs_seat;

typedef enum rs_site_form {
    RS_SITE_PLAIN,
    RS_SITE_ROUND,  /* a ring, bent into a circle */
    RS_SITE_FOLDED, /* a long line, laid to and fro */
} rs_site_form;

typedef struct rs_site {
    rs_floor_plan plan; /* without cells until there is one */
    uint64_t serial;
    rs_placing wanted;
    rs_slice_axis sliced;
    rs_site_form form;
    uint32_t sizes[RS_DIMENSIONS];
    uint32_t dimensions[RS_DIMENSIONS]; /* the plan's that runs along each, or RS_NONE */
    rs_seat *seats;                     /* for each rank that has a cell */
    uint32_t *occupants;                /* private */
    uint32_t layer;                     /* the deck: the top one that is shown, on which the columns stand */
    /* In the world. */
    float pitch;  /* from seat to seat */
    float storey; /* from layer to layer, and the height of a column without excess */
} rs_site;

/* From an answer to RS_QUERY_PLAN. It does nothing if neither has changed. */
void rs_site_lay_out(rs_site *site, const rs_answer *answer, rs_slice_axis sliced);
void rs_site_release(rs_site *site);

/* Chooses the deck. `slow` is a rank, or RS_NONE. */
void rs_site_cut(rs_site *site, rs_slice slice, uint32_t slow);

/* Null for a rank outside a declared grid. */
const rs_seat *rs_site_seat(const rs_site *site, uint32_t rank);

/* A rank, or RS_NONE. */
uint32_t rs_site_occupant(const rs_site *site, rs_seat seat);

/* Half the size of the ground, with the height of all layers in y. */
rs_point rs_site_extent(const rs_site *site);

/* The middle of the seat's floor. */
rs_point rs_site_point(const rs_site *site, rs_seat seat);

/* The seat whose box is nearest. Not for a round site. */
rs_seat rs_site_seat_at(const rs_site *site, rs_point point);

/* The height of the deck's surface. */
float rs_site_surface(const rs_site *site);

/* "x". */
const char *rs_site_dimension_name(const rs_site *site, rs_dimension dimension);

/* "(3, 12)". Empty unless it is a grid. */
rs_label rs_site_coordinates(const rs_site *site, uint32_t rank);

static inline bool rs_site_is_layered(const rs_site *site)
{
    return site->sizes[RS_UPWARD] > 1;
}
