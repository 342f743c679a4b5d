/* Between the plain values of a graph and the types that cglm computes with. */
#pragma once

#include <cglm/struct.h>
#include <string.h>

#include "scenes/visitor.h"

static inline vec3s rs_vector_of(rs_point point)
{
    return (vec3s){{point.x, point.y, point.z}};
}

static inline rs_point rs_point_of(vec3s vector)
{
    return (rs_point){vector.x, vector.y, vector.z};
}

static inline mat4s rs_matrix_of(const float columns[16])
{
    mat4s matrix;
    memcpy(matrix.raw, columns, sizeof matrix.raw);
    return matrix;
}

static inline rs_point rs_ray_at(rs_ray ray, float length)
{
    return rs_point_of(glms_vec3_muladds(rs_vector_of(ray.way), length, rs_vector_of(ray.from)));
}
