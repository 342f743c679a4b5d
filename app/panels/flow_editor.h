/* Edits the charted pipeline, opens another and saves it. Its text is part of the board, so an edit is an undo step,
 * and the board only ever gets a sound pipeline. No toolkit calls. */
#pragma once

#include "reduce/flow/fields.h"
#include "scenes/charts/draft.h"

enum { RS_FLOW_TYPED_SIZE = 2048 };

typedef enum rs_flow_typing {
    RS_FLOW_TYPING_NOTHING,
    RS_FLOW_TYPING_FIELD,
    RS_FLOW_TYPING_OPEN, /* a path */
    RS_FLOW_TYPING_SAVE,
} rs_flow_typing;

typedef struct rs_flow_editor {
    rs_arena *texts;
    bool open;
    bool held;            /* the mouse's button, in the last pass */
    rs_option_value node; /* the option, in the last pass */
    rs_draft_flow parsed;
    rs_flow_fields fields; /* of the chosen node */
    rs_option_value tried; /* the file that the options last named, so that it is read once */

    rs_flow_typing typing;
    size_t field;
    char typed[RS_FLOW_TYPED_SIZE];
    rs_error mistake; /* in what was typed */
    bool replaces;    /* the user has been told that the typed file exists */
    unsigned turn;    /* counts the texts that were put in `typed` */
} rs_flow_editor;

/* The arena must outlive every view that is edited, and its askers. */
rs_flow_editor *rs_flow_editor_create(rs_arena *texts);
void rs_flow_editor_destroy(rs_flow_editor **editor);

/* Call before the others whenever the board may have changed. It reads a file that the options name. Typing ends when
 * the pipeline or the node changes. */
void rs_flow_editor_follow(rs_flow_editor *editor, rs_board *board);

/* `field` matters only to RS_FLOW_TYPING_FIELD. */
void rs_flow_editor_begin(rs_flow_editor *editor, const rs_board *board, rs_flow_typing typing, size_t field);

/* Call when `typed` has changed. */
void rs_flow_editor_retype(rs_flow_editor *editor);

/* Does what was typed, and ends the typing; or else is false, with a `mistake`. To save over a file takes two calls. */
bool rs_flow_editor_enter(rs_flow_editor *editor, rs_board *board);

/* Begins to type in that field. What was typed in another is entered first, and a mistake keeps the typing there. */
void rs_flow_editor_move(rs_flow_editor *editor, rs_board *board, size_t field);
