/* Undo and redo of the viewing state. The zero value is an empty history. */
#pragma once

#include "scenes/view.h"

enum { RS_HISTORY_LIMIT = 256 };

typedef struct rs_history {
    RS_ARRAY(rs_view) steps; /* those to undo, oldest first, then those to redo */
    size_t position;         /* how many there are to undo */
    uint64_t gesture;        /* that made the last step */
} rs_history;

/* Makes a step of a change, unless it is none or continues the gesture of the last step, as the moves of one drag do.
 * Gesture 0 continues nothing. The oldest step gives way at the limit. */
void rs_history_note(rs_history *history, const rs_view *before, const rs_view *after, uint64_t gesture);

bool rs_history_can_undo(const rs_history *history);
bool rs_history_can_redo(const rs_history *history);

/* Playback goes on as it was, and the camera eases to its place. */
void rs_history_undo(rs_history *history, rs_view *view);
void rs_history_redo(rs_history *history, rs_view *view);

void rs_history_release(rs_history *history);
