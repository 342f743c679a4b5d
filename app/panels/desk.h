/* All that the panels show and change: the open trace, the viewing state and how the window is arranged. */
#pragma once

#include "app/cli/study.h"
#include "app/lessons/sitting.h"
#include "app/panels/chooser.h"
#include "app/panels/console.h"
#include "app/panels/filter_form.h"
#include "app/panels/finder.h"
#include "app/panels/history.h"
#include "app/panels/lining.h"
#include "app/panels/live.h"
#include "app/panels/reconnection.h"
#include "app/panels/second_run.h"
#include "app/panels/touring.h"
#include "app/report/finding.h"
#include "app/what_if/what_if.h"
#include "render3d/stereo.h"
#include "scenes/pins.h"

/* The chosen scene, the same of a second run, the timeline that can be linked below, and a pane for each open chart. */
enum {
    RS_PANE_MAIN,
    RS_PANE_SECOND,
    RS_PANE_LINKED,
    RS_PANE_FIRST_CHART,
    RS_PANES = RS_PANE_FIRST_CHART + RS_BOARD_OPEN_LIMIT
};

typedef struct rs_pane {
    rs_stage *stage;
    rs_pick hover;
} rs_pane;

/* What outlasts a change of the trace or its ranks. */
typedef struct rs_habits {
    bool full_screen;
    bool map_hidden;
    bool side_hidden;
    bool mixing; /* the mixer stands in place of the side panels, hidden or not */
    bool muted;
    bool charts_beside; /* the scene, and not below it */
    float charts_share; /* of the room that they share with it; 0 lets their number decide */
    rs_stereo stereo;
    bool room_scale; /* a headset shows scenes around its wearer, and not on a table */
} rs_habits;

/* What is being done with the charts. */
typedef struct rs_dock {
    const rs_scene *enlarged; /* takes the scene's room too, if it is open; may be null */
    const rs_scene *copying;  /* its figures go to the clipboard once they are about the visible time; may be null */
    const rs_scene *pointed;  /* was last under the pointer; may be null */
    bool wants_menu;
} rs_dock;

/* The abnormal visits that are gone to in turn: those of the visible window, or of the one that the first step left. */
typedef struct rs_round {
    rs_pins stops;
    bool current;    /* the stops are not those of an earlier window */
    rs_window shown; /* by the last step */
    int steps;       /* that are still to be taken; negative goes back */
} rs_round;

enum { RS_PROFILE_ROWS = 24 };

/* What panels have made of an answer, kept until a stamp shows that it has changed. */
typedef struct rs_digests {
    uint64_t overview_stamp;
    RS_ARRAY(rs_color) overview_pixels;
    uint64_t profile_stamp;
    uint32_t profile_regions[RS_PROFILE_ROWS];
} rs_digests;

/* The findings of the whole study. They have an asker of their own, so that no other panel queues behind them. */
typedef struct rs_finding_list {
    rs_asker *asker;
    const rs_table *findings; /* null until they are there */
    const rs_table *efficiency;
    rs_verdict verdict;
    size_t unfolded; /* the finding whose text is shown, if there is one of that number */

    /* The desk's, when they were first asked for. A recording that is followed has moved on since. */
    const rs_source *source;
    const rs_rank_set *ranks;
    rs_window window;
    bool growing;
} rs_finding_list;

/* What the user wants of the window around the desk. */
typedef enum rs_errand {
    RS_ERRAND_NONE,
    RS_ERRAND_OPEN,
    RS_ERRAND_OPEN_AGAIN, /* the same traces, which have changed */
    RS_ERRAND_COMPARE,
    RS_ERRAND_START_SCREEN,
    RS_ERRAND_SCREENSHOT,
    RS_ERRAND_COMMAND,       /* the `render` line of what is under the pointer, for the clipboard */
    RS_ERRAND_SCENE_COMMAND, /* that of the scene */
} rs_errand;

typedef struct rs_desk {
    const char *name; /* of the trace; any bytes */
    rs_caveat caveat;
    const rs_source *source;
    const rs_rank_set *ranks; /* as the view's order and filter line them up */
    rs_asker *asker;          /* it and the stages are replaced whenever the ranks are */
    rs_asker_parameters asking;
    rs_ruler ruler;
    rs_lining lining;
    rs_second_run second;
    rs_what_if what_if;
    rs_sitting sitting;
    rs_live live;
    rs_reconnection reconnection;
    struct rs_renewal *renewal; /* null unless a recording is followed */
    bool growing;               /* the source is of a run that went on */

    rs_view view;
    rs_window examined; /* what the figures are about: the visible window, once it is at rest */
    rs_history history;
    bool retraced; /* the view was changed by undo or redo, which makes no step itself */
    rs_pane panes[RS_PANES];
    rs_habits habits;
    const rs_scene *filmed; /* the spatial scene in which the camera was last moved */
    rs_dock dock;
    rs_search search;
    rs_chooser chooser;
    rs_filter_form filter_form;
    struct rs_flow_editor *editor; /* of the pipeline that is charted */
    rs_console console;
    rs_finder finder;
    rs_round round;
    rs_showing showing;
    rs_bookmark_list bookmarks;
    rs_finding_list diagnosis;
    rs_digests digests;
    rs_window grabbed; /* the visible window when a drag of the overview began */
    bool picked;       /* the selection was made by a click in a scene or by a key, and so leads the side panel */
    bool helping;
    bool mirroring; /* the main pane shows what a headset does, and is that headset's to point at */

    const char *notice;                        /* for the bottom bar, until the next click or key; may be null */
    char worded[RS_DESCRIPTION_TEXT_SIZE * 2]; /* room for one that is no constant */

    /* Wishes that only the window can grant. */
    char *wants_copied; /* text for the clipboard, or null. The window frees it */
    bool wants_to_quit;
    rs_errand errand;
} rs_desk;

typedef struct rs_desk_parameters {
    const char *name;
    const rs_study *study;  /* must outlive the desk, as must the name */
    const rs_study *second; /* a run to compare with; may be null */
    rs_view view;
    rs_view first; /* as the options made it: what a tour or a bookmark leaves unsaid */
    rs_habits habits;
    const rs_sound_setup *sound;
    rs_what_if_setup what_if;
    rs_arena *bindings; /* for the metrics that the user chooses; it must outlive every view of the desk */
    rs_ruler ruler;
    void (*wake)(void *unused); /* called on another thread when there is something new to show */
} rs_desk_parameters;

rs_desk *rs_desk_create(const rs_desk_parameters *parameters);
void rs_desk_destroy(rs_desk **desk);

/* Make and destroy the asker, and all that holds its answers or the ranks. Opening keeps those that are there. */
void rs_desk_open_stages(rs_desk *desk);
void rs_desk_close_stages(rs_desk *desk);

/* Null if the pane is not shown. */
const rs_scene *rs_desk_pane_scene(const rs_desk *desk, size_t pane);

/* The desk's view with the scene of that pane. */
rs_view rs_desk_pane_view(const rs_desk *desk, size_t pane);

/* Takes over what was done to that view. */
void rs_desk_take_view(rs_desk *desk, size_t pane, const rs_view *view);

/* Takes over the text, which is for the clipboard. */
void rs_desk_copy(rs_desk *desk, char *text, const char *notice);

/* Another spatial scene starts from its own first camera, but goes on following or riding. */
void rs_desk_show_scene(rs_desk *desk, const rs_scene *scene);

/* `flown` is as in rs_input. Nothing flies in the timeline, or while keys are for a text field. */
void rs_desk_fly(rs_desk *desk, rs_point flown);

/* Call once the view has been framed about something. A camera that is close or far off would miss it, and where ranks
 * do not lie in order, it stands out only among all of them. */
void rs_desk_stand_back(rs_desk *desk);

/* Selects a thing and takes the view and the playhead to it. */
void rs_desk_show(rs_desk *desk, const rs_pick *pick);

/* Selects a rank and brings it into sight, leaving the visible time as it is. */
void rs_desk_show_rank(rs_desk *desk, uint32_t rank);

/* Stops playing, and shows one of the diagnosis's findings. */
void rs_desk_show_finding(rs_desk *desk, size_t row);

/* Moves the playhead, and takes the visible time along if it would be out of sight. */
void rs_desk_seek_time(rs_desk *desk, rs_time time);

/* Plays the visible time in a loop, with sound. One that would be over too soon to be heard is widened. */
void rs_desk_hear(rs_desk *desk);

/* Call once a frame, also while the side panel is hidden. */
void rs_desk_advance_diagnosis(rs_desk *desk);
void rs_finding_list_advance(rs_finding_list *diagnosis, const rs_desk *desk);

/* Call in every frame. It keeps the round's stops up to date, and takes its steps once they are. */
void rs_desk_advance_round(rs_desk *desk);
void rs_desk_show_stop(rs_desk *desk, size_t stop);

/* The stop that is selected, or else the number of stops. */
size_t rs_desk_selected_stop(const rs_desk *desk);
