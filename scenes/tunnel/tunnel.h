/* The parts of the tunnel. Its axis is z, with the mouth at the near end and time running away from it. The ranks go
 * clockwise round the wall, from the left of the floor over the top to its right. */
#pragma once

#include "scenes/space/space.h"
#include "scenes/tunnel/sight.h"

/* Of the way to the axis: lines keep so far off the wall, so that they show. */
#define RS_TUNNEL_LIFT 0.012F

/* The values of a metric that is bound to the wall. */
typedef struct rs_coat {
    uint64_t serial; /* of their answer; 0 if there is none */
    rs_query query;
    rs_metric_scale scale;
    RS_ARRAY(float) values;
} rs_coat;

/* The wall's picture, with ever coarser copies beside it. */
typedef struct rs_lining {
    uint64_t stamp; /* 0 if there is none */
    rs_query query;
    RS_ARRAY(rs_color) pixels;
} rs_lining;

typedef enum rs_thread_kind { RS_THREAD_MESSAGE, RS_THREAD_BUNDLE, RS_THREAD_COLLECTIVE } rs_thread_kind;

/* A chord or a ring of the last picture. */
typedef struct rs_thread {
    rs_thread_kind kind;
    bool estimated;
    size_t first_line; /* among the tunnel's */
    size_t line_count;
    union {
        rs_message message;
        rs_bundle bundle;
        rs_collective collective;
    };
} rs_thread;

typedef struct rs_tunnel {
    rs_space space;
    rs_stage_parameters trace;
    rs_sight sight;
    rs_positions shown;
    uint32_t culprit; /* a position, or RS_NONE */
    float scale;      /* pixels to a point */
    float aside;      /* from 0 when it is seen along its axis to 1 from the side */
    rs_coat color;
    rs_coat relief;
    rs_lining lining;
    RS_ARRAY(rs_thread) threads;
    RS_ARRAY(rs_line) lines;
} rs_tunnel;

/* places.c. `around` runs from 0 at the first visible rank's edge to 1 at the last one's, and on under the floor.
 * `depth` runs from 0 at the mouth to 1 at the far end. */

extern const rs_places rs_tunnel_places;

/* Of the middle of so many positions. */
float rs_tunnel_around(const rs_tunnel *tunnel, uint32_t first, uint32_t count);
float rs_tunnel_depth(const rs_tunnel *tunnel, rs_time time);
rs_time rs_tunnel_time(const rs_tunnel *tunnel, float depth);

/* Radians, clockwise from the bottom. */
float rs_tunnel_angle(float around);

/* In the cross-section, in which the plain wall is the unit circle. */
vec2s rs_tunnel_direction(float angle);
rs_point rs_tunnel_point(const rs_tunnel *tunnel, vec2s section, float depth);

/* The wall's distance from the axis: 1, less its relief. */
float rs_tunnel_radius(const rs_tunnel *tunnel, float around, float depth);

/* On the wall, and `lift` of the way from it to the axis. */
rs_point rs_tunnel_wall(const rs_tunnel *tunnel, float around, float depth, float lift);

/* The pixels that a unit of the world takes up there; 0 behind the eye. */
float rs_tunnel_size(const rs_tunnel *tunnel, rs_point at);

/* How much of a thing the haze leaves at that depth, from 0 to 1. */
float rs_tunnel_clarity(const rs_tunnel *tunnel, float depth);

/* coats.c: asks for the wall's colours and relief. */
void rs_tunnel_ask_wall(rs_tunnel *tunnel, const rs_shot *shot);

/* That of the cell, or NAN. */
float rs_coat_value(const rs_coat *coat, uint32_t position, rs_time time);

/* From 0 to 1 on its scale, running smoothly between cells. */
float rs_coat_share(const rs_coat *coat, float position, rs_time time);

/* The lining's copies: each has half the columns of the one before. */
enum { RS_LINING_LEVELS = 5 };

/* wall.c */

/* False where the wall is cut away. */
bool rs_tunnel_faces_eye(const rs_tunnel *tunnel, float around);

/* Returns the triangles that it took. */
uint32_t rs_tunnel_draw_wall(const rs_tunnel *tunnel, const rs_shot *shot);

/* How a colour looks at a place of the wall, in its light and haze. */
rs_color rs_tunnel_shade(const rs_tunnel *tunnel, const rs_shot *shot, rs_color color, float around, float depth);

/* threads.c */

/* The lines that are added from now on are the thread's. */
void rs_tunnel_begin_thread(rs_tunnel *tunnel, rs_thread thread);
void rs_tunnel_add_line(rs_tunnel *tunnel, rs_line line);

/* Draws them all, and marks the hovered and the selected one. */
void rs_tunnel_draw_threads(const rs_tunnel *tunnel, const rs_shot *shot);

/* The one at a pixel, if any. */
rs_pick rs_tunnel_pick_thread(const rs_tunnel *tunnel, float x, float y, rs_point *at);

/* chords.c and rings.c add threads of about so many lines at most, and return what they show in words. */
const char *rs_tunnel_add_chords(rs_tunnel *tunnel, const rs_shot *shot, size_t most_lines);
const char *rs_tunnel_add_rings(rs_tunnel *tunnel, const rs_shot *shot, size_t most_lines);

/* An amber that shows on the wall's own. */
rs_color rs_tunnel_ring_color(const rs_palette *palette);

/* marks.c: the playhead, and the lines along the rank at fault and the hovered and the selected one. */
void rs_tunnel_draw_marks(rs_tunnel *tunnel, const rs_shot *shot);

/* labels.c: the floor with its times, the ranks round the mouth, and the names of collectives and calls. */
void rs_tunnel_draw_floor(const rs_tunnel *tunnel, rs_canvas *canvas);
void rs_tunnel_draw_labels(rs_tunnel *tunnel, const rs_shot *shot);
