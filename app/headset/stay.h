/* What the files of a visit share. */
#pragma once

#include "app/headset/slate.h"
#include "app/headset/visit.h"
#include "scenes/governor.h"
#include "scenes/room/room.h"

enum { RS_SLATE_FINDINGS, RS_SLATE_CONTROLS };

struct rs_visit {
    rs_display *display;
    rs_headset *headset;
    rs_headset_turn turn;
    rs_wearer wearer;
    rs_wearer before; /* in the last frame; zero if that was not seen */
    rs_time began;    /* the frame */
    rs_time elapsed;  /* since the last did */

    rs_room room;
    bool faced;             /* the room's `facing` is known */
    bool large;             /* scenes are set up at room scale */
    const rs_scene *scene;  /* that is shown */
    const rs_scene *set_up; /* for which the stance was chosen; null if it is to be chosen again */
    rs_point post;          /* where the head was then */
    rs_bulk bulk;
    bool handled;     /* the wearer has moved the scene since */
    rs_side pointing; /* the hand that last picked */
    bool aiming;      /* a teleport */
    bool goal_in_scene;
    bool switched; /* the scene, and the stick has not come back since */

    rs_slate slates[RS_SLATES];
    bool slates_hidden;
    size_t first_listed; /* of the findings */
    rs_canvas narration; /* for the mirror */
    rs_renderer *renderer;
    rs_governor governor;
    rs_effort effort;
    rs_optics optics;
};

/* Hangs the slates to either side of where the head looks. */
void rs_visit_face(rs_visit *visit);

/* Sets the scene up anew, on the table or in the room. */
void rs_visit_resize(rs_visit *visit, bool large);

/* Each builds its slate, and does what was clicked on it. */
void rs_findings_slate_fill(rs_slate *slate, rs_desk *desk, rs_visit *visit, const rs_graph *scene);
void rs_controls_slate_fill(rs_slate *slate, rs_desk *desk, rs_visit *visit);
