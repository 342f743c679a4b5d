/* What all spatial scenes share: the camera, the mouse, and the marks that lie over any of them.
 *
 * A scene's state begins with an rs_space. Its `build` asks for its data, calls rs_space_begin, draws, and calls
 * rs_space_finish. It need only say where a rank is at a time and what is under a pixel; the selection, the critical
 * path, the chain from a wait to its cause, the cameras that follow and the places of sounds all come from that. */
#pragma once

#include "scenes/methods.h"
#include "scenes/pins.h"
#include "scenes/space/labels.h"

typedef struct rs_space rs_space;

typedef struct rs_places {
    /* Where a position of the chosen ranks is at a time, on top of what stands for it. False if the scene does not
     * show that. It is called before the camera is aimed, so it may read `half` but not `orbit`. */
    bool (*locate)(const rs_space *space, uint32_t position, rs_time time, rs_point *at);
    /* What is seen at a pixel of the area, and its place in the world. */
    rs_pick (*pick)(const rs_space *space, float x, float y, rs_point *at);
    /* What the following camera looks at. Null for the middle of the visible ranks, at the playhead. */
    rs_point (*playhead)(const rs_space *space, const rs_view *view);
    /* Draws the line from one place to the next where a straight one would mislead. May be null. */
    void (*trace)(const rs_space *space, rs_canvas *canvas, rs_line line);
    /* True if the scene's solid things hide a place from the eye. It must be quick. May be null. */
    bool (*hides)(const rs_space *space, rs_point at);
} rs_places;

typedef struct rs_scenery {
    const rs_places *places;
    rs_box area;
    rs_point half;       /* of the size of the box that holds the data; about 1 along its longest side */
    float field_of_view; /* as in rs_framing */
    rs_window shown;     /* the time that marks are drawn for */
    bool timeless;       /* a rank has one place for all that time, so a path has no stretches along a rank */
    bool floats;         /* as in rs_framing; rs_space_point and the shared axes are for a box that does not */
    float headroom;      /* points by which the flag on the rank at fault stands higher */
    bool unpinned;       /* the scene marks delays itself, so abnormal visits get no pins */
} rs_scenery;

enum { RS_BLOCKED_MARKS = 32 };

/* Where a rank that hangs is marked on the screen. */
typedef struct rs_blocked_mark {
    rs_point pixel;
    float radius;
    rs_box name; /* of its group, if that stands on it */
    rs_pick pick;
} rs_blocked_mark;

struct rs_space {
    rs_scenery scenery;
    const rs_rank_set *ranks;
    rs_orbit orbit;
    bool visited;   /* the orbit is a visitor's head */
    rs_point crown; /* the listener's upward direction */
    rs_labels labels;
    rs_pins pins;
    size_t blocked_count;
    rs_blocked_mark blocked[RS_BLOCKED_MARKS];
    rs_positions positions; /* that are shown */
    rs_time playhead;       /* within the window */
};

/* Aims the camera. */
void rs_space_begin(rs_space *space, const rs_shot *shot, const rs_scenery *scenery);

/* Names the rank at fault, if one stands out and none hangs, at its place at that time. Call it before other labels are
 * set. */
void rs_space_call_out(rs_space *space, const rs_shot *shot, rs_time time);

/* A tag on a stem of so many points that stands on a place of the world, unless it is out of sight or has no room. */
void rs_space_flag(rs_space *space, rs_canvas *canvas, rs_point at, float stem, const char *text, rs_color plate);

/* Draws the glows, the critical path, the chain, ranks that hang, abnormal visits, the hovered and the selected place,
 * and the map. */
void rs_space_finish(rs_space *space, const rs_shot *shot);

/* The places' `locate`, for a rank. */
bool rs_space_locate(const rs_space *space, uint32_t rank, rs_time time, rs_point *at);

/* False if the place is behind the eye or outside the area. The pixel keeps its depth, as the screen layer wants. */
bool rs_space_sees(const rs_space *space, rs_point at, rs_point *pixel);

static inline bool rs_space_hides(const rs_space *space, rs_point at)
{
    return space->scenery.places->hides && space->scenery.places->hides(space, at);
}

/* A place in the box: from 0 to 1 along each axis. */
static inline rs_point rs_space_point(const rs_space *space, float x, float y, float z)
{
    rs_point half = space->scenery.half;
    return (rs_point){(2 * x - 1) * half.x, 2 * y * half.y, (2 * z - 1) * half.z};
}

/* As rs_stage_point. */
rs_pick rs_space_meet(rs_space *space, rs_ray ray, rs_point *at);

rs_soundscape rs_space_soundscape(const rs_space *space);

/* Adds the marks that the view has switched on. */
void rs_space_extend_legend(const rs_view *view, rs_legend *legend);

/* These serve as a scene's methods. */
rs_pick rs_space_pick(const void *state, float x, float y);
const char *rs_space_hint(const void *state, float x, float y);
bool rs_space_input(const void *state, rs_view *view, const rs_input *input);
void rs_space_frame(const void *state, rs_view *view, rs_window window);
