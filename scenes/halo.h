/* Draws a frame's glows over any scene. */
#pragma once

#include "scenes/methods.h"

typedef struct rs_halo_ground {
    const void *scene;
    /* False if the position is out of sight at that time. */
    bool (*pixel)(const void *scene, uint32_t position, rs_time time, rs_point *pixel);
    rs_box area;
    bool scattered; /* ranks lie in no order, and keep their places as time passes */
} rs_halo_ground;

/* It costs at most a few thousand triangles, and nothing without glows. */
void rs_halos_draw(const rs_shot *shot, const rs_halo_ground *ground);
