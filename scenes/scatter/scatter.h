/* The scatter: each rank is a ball in a space of three metrics, and trails its history. */
#pragma once

#include "scenes/scatter/clusters.h"
#include "scenes/scatter/courses.h"
#include "scenes/space/space.h"

/* The share of the box that is free at each end of an axis, so that no ball sinks into the floor or a wall. */
#define RS_SCATTER_MARGIN 0.06F

/* A rank that is farther from the middle of the crowd, in lengths of an axis, is a stray. */
#define RS_STRAY_DISTANCE 0.25F

/* One rank, which may stand for others of its cluster that are in the same place. */
typedef struct rs_scatter_ball {
    uint32_t index; /* from the first visible rank */
    uint32_t ranks;
    float astray; /* how far it is from the crowd, in lengths of an axis; 0 unless it is a stray */
    rs_ball shape;
} rs_scatter_ball;

typedef struct rs_trail_point {
    rs_point at;
    uint32_t index;
    uint32_t knot;
} rs_trail_point;

enum { RS_LINK_POINTS = 17 };

/* A message of the selected rank. */
typedef struct rs_scatter_link {
    rs_message message;
    uint32_t sender; /* ranks */
    uint32_t receiver;
    rs_point points[RS_LINK_POINTS];
} rs_scatter_link;

enum { RS_SCATTER_DIALS = 6 };

/* A ring of one rank's calls. */
typedef struct rs_dial {
    uint32_t rank;
    uint32_t location;
    rs_window window; /* of one turn */
    rs_point at;      /* its ball, in the world */
    rs_point middle;  /* on the screen, as are the radii */
    float inner;
    float outer;
    bool drawn; /* its calls are known */
} rs_dial;

typedef struct rs_scatter {
    rs_space space;
    rs_courses courses;
    rs_clusters clusters;
    float moment;     /* of the courses */
    rs_time time;     /* the playhead, or the window's middle */
    uint32_t culprit; /* the rank at fault, or RS_NONE */
    vec3s middle;     /* of the crowd, as rs_courses_place gives it */
    uint64_t wanderers_stamp;
    RS_ARRAY(uint32_t) wanderers; /* indices of the ranks that move most */
    RS_ARRAY(rs_scatter_ball) balls;
    RS_ARRAY(rs_trail_point) trail_points;
    RS_ARRAY(rs_scatter_link) links;
    rs_dial dials[RS_SCATTER_DIALS];
    uint32_t dial_count;
} rs_scatter;

static inline float rs_scatter_inset(float share)
{
    return RS_SCATTER_MARGIN + (1 - 2 * RS_SCATTER_MARGIN) * share;
}

static inline rs_point rs_scatter_point(const rs_scatter *scatter, vec3s place)
{
    return rs_space_point(&scatter->space, rs_scatter_inset(place.x), rs_scatter_inset(place.y),
                          rs_scatter_inset(place.z));
}

static inline uint32_t rs_scatter_rank(const rs_scatter *scatter, uint32_t index)
{
    return rs_rank_set_at(scatter->space.ranks, scatter->courses.positions.first + index);
}

/* Whether the balls show the window's mean, and not the playhead's moment. */
static inline bool rs_scatter_shows_mean(const rs_scatter *scatter)
{
    return scatter->moment >= (float)scatter->courses.knots;
}

/* places.c */
extern const rs_places rs_scatter_places;

/* RS_NONE for a rank that is not visible. */
uint32_t rs_scatter_index(const rs_scatter *scatter, uint32_t rank);

/* Its radius on the screen; negative behind the eye. */
float rs_ball_pixels(const rs_orbit *orbit, rs_ball ball);

/* swarm.c */
vec3s rs_scatter_middle(const rs_courses *courses, float moment);
rs_color rs_scatter_color(const rs_scatter *scatter, const rs_view *view, uint32_t index, float moment);

/* Chooses the balls: the strays, the farthest first, and then the crowd. */
void rs_scatter_gather(rs_scatter *scatter, const rs_shot *shot);
void rs_scatter_draw_balls(const rs_scatter *scatter, const rs_shot *shot);

/* room.c */
void rs_scatter_draw_room(const rs_scatter *scatter, const rs_shot *shot);
void rs_scatter_draw_axes(rs_scatter *scatter, const rs_shot *shot);

/* trails.c */
void rs_scatter_draw_trails(rs_scatter *scatter, const rs_shot *shot);

/* links.c */
void rs_scatter_draw_links(rs_scatter *scatter, const rs_shot *shot);

/* dials.c */
void rs_scatter_draw_dials(rs_scatter *scatter, const rs_shot *shot);
rs_pick rs_scatter_dial_pick(const rs_scatter *scatter, vec2s pointer, rs_point *at);
