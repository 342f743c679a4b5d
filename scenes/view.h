/* The one viewing state, shared by every scene, panel and sound. It is a plain value that owns nothing: a copy is an
 * undo step. Its operations keep it within the trace, so one cannot get lost. */
#pragma once

#include "scenes/palette.h"

typedef enum rs_pick_kind {
    RS_PICK_NOTHING,
    RS_PICK_RANK,    /* rank, during window */
    RS_PICK_CALL,    /* what location, of rank, does at time: the visit at depth, or with RS_NONE its state */
    RS_PICK_MESSAGE, /* message, sent by rank */
    RS_PICK_BUNDLE,  /* bundle, whose first sender is rank */
    RS_PICK_ODDITY,  /* oddity, which takes up window on location, of rank */
    RS_PICK_HANG,    /* the call that never returned on location, of rank; window runs to the trace's end */
} rs_pick_kind;

/* The identity of a thing in the trace, which means the same in every scene. */
typedef struct rs_pick {
    rs_pick_kind kind;
    uint32_t rank;
    uint32_t location;
    uint32_t depth;
    rs_time time; /* an instant within the thing, for every kind */
    rs_window window;
    rs_message message;
    rs_bundle bundle;
    bool estimated; /* the bundle's figures are */
    rs_oddity oddity;
} rs_pick;

/* An orbit, relative to the pose in which a scene frames its data, so the zero value is that pose. */
typedef struct rs_camera {
    float turn;      /* radians about the vertical */
    float tilt;      /* radians upward */
    float closeness; /* each unit doubles the size of things */
    rs_point target; /* from the middle of the ground; the data ends at -1 and 1 */
} rs_camera;

typedef struct rs_playback {
    rs_time playhead;
    double speed; /* seconds of the trace in a second; above 0 */
    bool backward;
    bool playing;
    bool loop; /* repeat the visible window; otherwise the window follows the playhead to the end of the bounds */
} rs_playback;

enum { RS_VIEW_EXPANDED_LIMIT = 32 };

/* Ranks whose threads and nested calls are shown. */
typedef struct rs_expansion {
    bool chosen; /* until the user chooses, the timeline expands all ranks when it has room */
    uint32_t count;
    uint32_t ranks[RS_VIEW_EXPANDED_LIMIT];
} rs_expansion;

typedef struct rs_view {
    const struct rs_scene *scene;
    rs_theme theme;
    rs_window bounds;    /* never empty */
    rs_window window;    /* the visible part of the bounds */
    uint32_t rank_count; /* of the chosen ranks, which a view addresses by position */
    double first_shown;  /* the visible positions; fractions let small drags add up */
    double count_shown;
    rs_expansion expanded;
    rs_playback playback;
    rs_pick selection;
    unsigned hidden;       /* bit 1 << rs_state for each state that the legend has switched off */
    rs_camera camera;      /* where it is */
    rs_camera camera_goal; /* where it is easing to */
} rs_view;

/* Whole positions. */
typedef struct rs_positions {
    uint32_t first;
    uint32_t count;
} rs_positions;

/* Shows everything, paused at the start, at a speed that plays the bounds in twenty seconds. */
rs_view rs_view_of(const struct rs_scene *scene, rs_window bounds, uint32_t rank_count);

/* Back to the whole window, all ranks and the first camera. */
void rs_view_reset(rs_view *view);

/* Moves the playhead and the camera on by `elapsed` on the wall clock. True if either still moves. */
bool rs_view_advance(rs_view *view, rs_time elapsed);
bool rs_view_camera_moving(const rs_view *view);

/* Starts from the other end if the playhead has nowhere to go. */
void rs_view_play(rs_view *view, bool backward);
void rs_view_seek(rs_view *view, rs_time time);

/* A factor above 1 zooms in. What lies at `pivot`, from 0 to 1 across the visible part, stays in place. */
void rs_view_zoom_time(rs_view *view, double factor, double pivot);
void rs_view_zoom_ranks(rs_view *view, double factor, double pivot);

/* By a share of the visible part, toward later times and higher ranks. */
void rs_view_pan_time(rs_view *view, double share);
void rs_view_pan_ranks(rs_view *view, double share);

/* Keeps the length where the bounds allow. */
void rs_view_show_window(rs_view *view, rs_window window);

void rs_view_show_positions(rs_view *view, rs_positions positions);

/* Shows `window` with a margin, and the position among few enough others to be read. */
void rs_view_frame(rs_view *view, rs_window window, uint32_t position);

rs_positions rs_view_positions(const rs_view *view);

/* Adds the change to the camera's goal, within limits. Unless it is `eased`, the camera is there at once. */
void rs_view_move_camera(rs_view *view, rs_camera change, bool eased);

bool rs_view_expanded(const rs_view *view, uint32_t rank);

/* At the limit, the rank that was expanded first gives way. */
void rs_view_toggle_expanded(rs_view *view, uint32_t rank);
void rs_view_toggle_state(rs_view *view, rs_state state);

/* True if going from one to the other is worth an undo step: playback and the camera's easing are not. */
bool rs_view_differs(const rs_view *one, const rs_view *other);
