/* Who wears a headset, at one moment, as plain values: what a headset tells, and all that the rest knows of it.
 * Places are in metres, in a room whose floor is at the height 0. */
#pragma once

#include "scenes/graph.h"

/* Unturned, it looks along -z with y upward. */
typedef struct rs_pose {
    rs_point at;
    float rotation[4]; /* a quaternion: x, y, z, w */
} rs_pose;

typedef struct rs_ocular {
    rs_pose pose;
    rs_box sight; /* the tangents of the angles to its picture's edges: left and bottom are negative */
} rs_ocular;

typedef struct rs_hand {
    bool tracked;
    rs_pose aim;
    bool selecting;
    bool grabbing;
} rs_hand;

/* Each runs from -1 to 1. Two and two they share a stick. */
typedef enum rs_lever { RS_LEVER_SCRUB, RS_LEVER_TELEPORT, RS_LEVER_SCENE, RS_LEVER_ZOOM, RS_LEVERS } rs_lever;

typedef enum rs_switch { RS_SWITCH_PLAY, RS_SWITCH_SCALE, RS_SWITCH_SLATES, RS_SWITCHES } rs_switch;

typedef struct rs_wearer {
    rs_time period; /* from one frame to the next */
    uint32_t width; /* of an eye's picture at its sharpest */
    uint32_t height;
    rs_pose head;
    rs_ocular eyes[RS_SIDES];
    bool recentred; /* the room's origin has moved since the last frame that was seen */
    bool focused;   /* if not, the controllers belong to another program, and all that follows is zero */
    rs_hand hands[RS_SIDES];
    float levers[RS_LEVERS];
    bool switches[RS_SWITCHES]; /* held down */
} rs_wearer;
