/* The camera of a spatial scene, which circles a box of data that stands on the ground around the origin. */
#pragma once

#include <cglm/struct.h>

#include "scenes/view.h"

typedef struct rs_orbit {
    rs_eye eye;
    mat4s transform; /* from the world to clip space */
    float width;     /* of the picture */
    float height;
    rs_point half;  /* of the box's size */
    float distance; /* from the target */
    vec3s forward;
    vec3s right;
    vec3s up;
} rs_orbit;

/* With a zero camera the box just fills `frame`, a part of the picture, whatever its shape. */
rs_orbit rs_orbit_of(const rs_camera *camera, rs_point half, const rs_graph *graph, rs_box frame);

/* Pixels on the screen, with the distance ahead of the eye in z. */
rs_point rs_orbit_project(const rs_orbit *orbit, rs_point point);

/* The unit direction from the eye through a pixel. */
vec3s rs_orbit_ray(const rs_orbit *orbit, float x, float y);

/* Turns the camera, or with `alternate` slides it over the ground. */
void rs_orbit_drag(const rs_orbit *orbit, rs_view *view, float moved_x, float moved_y, bool alternate);

/* Eases nearer by `closeness`, keeping a point of the world where it is on the screen. */
void rs_orbit_approach(const rs_orbit *orbit, rs_view *view, rs_point point, float closeness);

/* Eases to a close look at the point. */
void rs_orbit_visit(const rs_orbit *orbit, rs_view *view, rs_point point);

static inline vec3s rs_vector_of(rs_point point)
{
    return (vec3s){{point.x, point.y, point.z}};
}

static inline rs_point rs_point_of(vec3s vector)
{
    return (rs_point){vector.x, vector.y, vector.z};
}
