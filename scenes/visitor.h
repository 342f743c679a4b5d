/* One who has stepped inside a spatial scene with a headset, in the coordinates of the scene's world. */
#pragma once

#include "scenes/graph.h"

struct rs_canvas;

typedef struct rs_ray {
    rs_point from;
    rs_point way; /* of length 1 */
} rs_ray;

typedef struct rs_visitor {
    /* Between the two eyes, and upright however the head leans, so that labels stay level. It sees what either does. */
    rs_eye eye;
    rs_point crown; /* the head's own upward direction, for the ears */
    /* Adds what stands around the scene. */
    void (*furnish)(const void *room, struct rs_canvas *canvas);
    const void *room;
} rs_visitor;

/* The box that holds a scene's data. */
typedef struct rs_bulk {
    rs_point half; /* of its size */
    bool floats;   /* its middle is at the origin, and not that of its underside */
} rs_bulk;
