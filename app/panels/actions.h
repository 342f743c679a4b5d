/* What a key or a button does. Each is one row of a table, from which the keys, the tooltips and the help derive. */
#pragma once

#include "app/panels/button.h"
#include "app/panels/desk.h"

/* In the order of the help. */
typedef enum rs_action_name {
    RS_ACTION_PLAY,
    RS_ACTION_PLAY_BACKWARD,
    RS_ACTION_TO_START,
    RS_ACTION_TO_END,
    RS_ACTION_GO_LIVE,
    RS_ACTION_STEP_BACK,
    RS_ACTION_STEP_ON,
    RS_ACTION_SLOWER,
    RS_ACTION_FASTER,
    RS_ACTION_LOOP,
    RS_ACTION_MUTE,
    RS_ACTION_MIXER,
    RS_ACTION_LEGEND,

    RS_ACTION_ZOOM_IN,
    RS_ACTION_ZOOM_OUT,
    RS_ACTION_EARLIER,
    RS_ACTION_LATER,
    RS_ACTION_FEWER_RANKS,
    RS_ACTION_MORE_RANKS,
    RS_ACTION_LOWER_RANKS,
    RS_ACTION_HIGHER_RANKS,
    RS_ACTION_FRAME,
    RS_ACTION_NEXT_ABNORMAL,
    RS_ACTION_PREVIOUS_ABNORMAL,
    RS_ACTION_RESET,
    RS_ACTION_UNDO,
    RS_ACTION_REDO,

    RS_ACTION_ORBIT,
    RS_ACTION_FLY,
    RS_ACTION_CLIMB,
    RS_ACTION_FOLLOW,
    RS_ACTION_RIDE,
    RS_ACTION_FROM_TOP,
    RS_ACTION_FROM_FRONT,
    RS_ACTION_FROM_SIDE,
    RS_ACTION_MAP,
    RS_ACTION_SPLIT,
    RS_ACTION_HEIGHT,
    RS_ACTION_COLOR,
    RS_ACTION_LAYOUT,
    RS_ACTION_STACK,
    RS_ACTION_SLICE,
    RS_ACTION_NEXT_LAYER,
    RS_ACTION_PREVIOUS_LAYER,
    RS_ACTION_EYES_APART,
    RS_ACTION_EYES_CLOSER,

    RS_ACTION_CHARTS,
    RS_ACTION_COPY_FIGURES,
    RS_ACTION_WHAT_IF,
    RS_ACTION_FILTER,
    RS_ACTION_SORT,
    RS_ACTION_PIN,
    RS_ACTION_PATH,
    RS_ACTION_RULER,
    RS_ACTION_BOX_ZOOM,
    RS_ACTION_SEARCH,
    RS_ACTION_NEXT_MATCH,
    RS_ACTION_PREVIOUS_MATCH,
    RS_ACTION_WORST_WAIT,
    RS_ACTION_FOLLOW_LEAD,
    RS_ACTION_FOLLOW_OTHER,
    RS_ACTION_NEXT_EVENT,
    RS_ACTION_PREVIOUS_EVENT,
    RS_ACTION_COPY_SELECTION,

    RS_ACTION_FULL_SCREEN,
    RS_ACTION_OPEN,
    RS_ACTION_SCREENSHOT,
    RS_ACTION_COPY_COMMAND,
    RS_ACTION_SIDE,
    RS_ACTION_THEME,
    RS_ACTION_TOUR,
    RS_ACTION_ADD_BOOKMARK,
    RS_ACTION_NEXT_BOOKMARK,
    RS_ACTION_PREVIOUS_BOOKMARK,
    RS_ACTION_BOOKMARKS,
    RS_ACTION_HELP,
    RS_ACTION_DISMISS,
    RS_ACTION_QUIT,
    RS_ACTIONS,
} rs_action_name;

enum { RS_ACTION_KEYS = 3 };

typedef struct rs_action {
    const char *heading; /* on the first action of a group */
    const char *text;
    const char *key_name; /* of its first key */
    uint32_t keys[RS_ACTION_KEYS];
    void (*run)(rs_desk *desk, double amount);
    double amount; /* tells apart the actions that share a function */
} rs_action;

extern const rs_action rs_actions[RS_ACTIONS];

/* RS_ACTIONS if the key has none. */
rs_action_name rs_action_of(uint32_t key);

/* Runs the action of a key, or shows the scene of a digit. */
void rs_action_press(rs_desk *desk, uint32_t key);
void rs_action_run(rs_desk *desk, rs_action_name name);

/* A button that runs an action, placed by rs_button_left or rs_button_right. It takes its name and its tooltip from
 * the action. */
void rs_action_button(rs_ui *ui, rs_desk *desk, rs_action_name name, rs_button button,
                      bool (*place)(rs_ui *, rs_box *, const rs_button *), rs_box *row);
