/* The one viewing state, shared by every scene, panel and sound. It is a plain value that owns nothing: a copy is an
 * undo step. Its operations keep it within the trace, so one cannot get lost. */
#pragma once

#include "reduce/query/source.h"
#include "scenes/binding.h"
#include "scenes/board.h"
#include "scenes/dyes.h"
#include "scenes/order.h"
#include "scenes/palette.h"
#include "scenes/topology/arrangement.h"

typedef enum rs_pick_kind {
    RS_PICK_NOTHING,
    RS_PICK_RANK,       /* rank, during window */
    RS_PICK_CALL,       /* what location, of rank, does at time: the visit at depth, or with RS_NONE its state */
    RS_PICK_MESSAGE,    /* message, sent by rank */
    RS_PICK_BUNDLE,     /* bundle, whose first sender is rank */
    RS_PICK_ODDITY,     /* oddity, which takes up window on location, of rank */
    RS_PICK_HANG,       /* the call that never returned on location, of rank; window runs to the trace's end */
    RS_PICK_COLLECTIVE, /* collective, in which location, of rank, takes part at time; it takes up window */
    RS_PICK_MARKER,     /* number `depth` of the trace, at time and named in title; rank is its own, or any */
    RS_PICK_FIGURE,     /* a part of a chart: title, color and notes */
} rs_pick_kind;

enum { RS_PICK_NOTES = 7, RS_PICK_TITLE_SIZE = 96 };

/* A figure that only the scene knows, such as the value that gives a thing its height. Printable UTF-8. */
typedef struct rs_note {
    char name[32]; /* empty if there is no note */
    char value[40];
} rs_note;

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
    bool empty;     /* the call takes no time, so that `time` is where it stands */
    rs_oddity oddity;
    rs_collective collective;
    char title[RS_PICK_TITLE_SIZE]; /* printable UTF-8 */
    rs_color color;
    rs_note notes[RS_PICK_NOTES];
} rs_pick;

/* A rank during a window. */
rs_pick rs_pick_of_rank(const rs_source *source, uint32_t rank, rs_window window);

/* Relative to the pose in which a scene frames its data, so the zero value is that pose. */
typedef struct rs_camera {
    float turn;      /* radians about the vertical */
    float tilt;      /* radians upward */
    float closeness; /* each unit doubles the size of things */
    rs_point target; /* from the middle of the ground, or from what is followed; the data ends at -1 and 1 */
    /* How far it is in each mode but the orbit, from 0 to 1. A goal has at most one, at 1. */
    float flight;
    float following;
    float riding;
} rs_camera;

typedef enum rs_camera_mode {
    RS_CAMERA_ORBIT,
    RS_CAMERA_FLY,    /* a wide lens that turns about the eye */
    RS_CAMERA_FOLLOW, /* keeps the playhead in the middle */
    RS_CAMERA_RIDE,   /* keeps the critical path at the playhead in the middle, from nearby */
    RS_CAMERA_MODES,
} rs_camera_mode;

typedef enum rs_viewpoint { RS_VIEW_FIRST, RS_VIEW_TOP, RS_VIEW_FRONT, RS_VIEW_SIDE, RS_VIEWPOINTS } rs_viewpoint;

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

/* How a second run is laid against the first. */
typedef struct rs_pairing {
    rs_time shift;     /* added to a time of the first run, it gives that of the second which is shown below it */
    rs_pick selection; /* in the second run, and on its clock */
    bool paired;
    rs_window span;       /* the part of the bounds that is the view's own run */
    rs_window other_span; /* that of the other run, on its clock */
} rs_pairing;

/* What scenes draw over the states, and the legend can switch off. */
typedef enum rs_overlay { RS_OVERLAY_MESSAGES, RS_OVERLAY_COLLECTIVES, RS_OVERLAYS } rs_overlay;

/* What a drag does in the timeline: pan, zoom to a box, or measure. */
typedef enum rs_tool { RS_TOOL_HAND, RS_TOOL_BOX, RS_TOOL_RULER } rs_tool;

typedef struct rs_view {
    const struct rs_scene *scene;
    rs_theme theme;
    rs_dyes dyes;
    rs_window bounds;    /* never empty */
    rs_window window;    /* the visible part of the bounds */
    uint32_t rank_count; /* of the chosen ranks, which a view addresses by position */
    double first_shown;  /* the visible positions; fractions let small drags add up */
    double count_shown;
    rs_expansion expanded;
    rs_playback playback;
    rs_pick selection;
    rs_tool tool;                   /* as playback, it is no part of an undo step */
    rs_window measured;             /* by the ruler; empty without one */
    char filter[RS_FILTER_SIZE];    /* as rs_terms_add writes it */
    char highlight[RS_FILTER_SIZE]; /* likewise: scenes dim what does not pass, and charts still count it */
    bool widened;                   /* to all ranks of the trace, from those that the command line listed */
    rs_order order;
    rs_board board;
    rs_pairing pairing;
    unsigned hidden;                           /* bit 1 << rs_state for each state that the legend has switched off */
    unsigned hidden_overlays;                  /* likewise, bit 1 << rs_overlay */
    const rs_binding *bound[RS_CHANNEL_COUNT]; /* null for the scene's own choice */
    bool split;                                /* a spatial scene shares the picture with the timeline */
    bool discreet;                             /* scenes do not name the rank at fault, since a student is to find it */
    bool shows_path;                           /* the critical path; riding it shows it too */
    rs_arrangement arrangement;                /* of the topology */
    rs_camera camera;                          /* where it is */
    rs_camera camera_goal;                     /* where it is easing to */
} rs_view;

/* Whole positions. */
typedef struct rs_positions {
    uint32_t first;
    uint32_t count;
} rs_positions;

/* Shows everything, paused at the start, at a speed that plays the bounds in twenty seconds. */
rs_view rs_view_of(const struct rs_scene *scene, rs_window bounds, uint32_t rank_count);

/* The same, for a view whose scene, camera and looks are set. */
void rs_view_fit(rs_view *view, rs_window bounds, uint32_t rank_count);

/* Back to the whole window, all ranks and the first camera. */
void rs_view_reset(rs_view *view);

/* Moves the playhead and the camera on by `elapsed` on the wall clock. True if either still moves. */
bool rs_view_advance(rs_view *view, rs_time elapsed);

/* The camera's part of that. */
void rs_view_ease_camera(rs_view *view, rs_time elapsed);
bool rs_view_camera_moving(const rs_view *view);

/* Starts from the other end if the playhead has nowhere to go, and from the window's edge if it is out of sight. */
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

/* What figures are about. Beside a second run that is only the part of `window` in which the view's own run goes on,
 * which may be empty. */
rs_window rs_view_own_time(const rs_view *view, rs_window window);

/* "Messages". */
const char *rs_overlay_name(rs_overlay overlay);

static inline bool rs_view_hides(const rs_view *view, rs_overlay overlay)
{
    return view->hidden_overlays & 1U << overlay;
}

/* Adds the change to the camera's goal, within limits. Unless it is `eased`, the camera is there at once. */
void rs_view_move_camera(rs_view *view, rs_camera change, bool eased);

/* Moves the camera and its goal alike, so that a hand on it does not cut short a move that is under way. */
void rs_view_drag_camera(rs_view *view, rs_camera change);

/* As options and files name them: "fly", "top". */
const char *rs_camera_mode_name(rs_camera_mode mode);
const char *rs_viewpoint_name(rs_viewpoint viewpoint);

rs_camera_mode rs_view_camera_mode(const rs_view *view);
bool rs_view_shows_path(const rs_view *view);

/* These two ease there. */
void rs_view_set_camera_mode(rs_view *view, rs_camera_mode mode);
void rs_view_look_from(rs_view *view, rs_viewpoint viewpoint);

/* `share` of the way from one to the other. */
rs_camera rs_camera_mix(rs_camera one, rs_camera other, float share);

/* The sum of their differences: 0 only if they are alike. */
float rs_camera_gap(rs_camera one, rs_camera other);

bool rs_view_expanded(const rs_view *view, uint32_t rank);

/* At the limit, the rank that was expanded first gives way. */
void rs_view_toggle_expanded(rs_view *view, uint32_t rank);
void rs_view_toggle_state(rs_view *view, rs_state state);

/* True if going from one to the other is worth an undo step: playback and the camera's easing are not. */
bool rs_view_differs(const rs_view *one, const rs_view *other);
