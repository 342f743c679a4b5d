#include "app/panels/history.h"

#include <string.h>

void rs_history_note(rs_history *history, const rs_view *before, const rs_view *after, uint64_t gesture)
{
    if (!rs_view_differs(before, after) || (gesture && gesture == history->gesture))
        return;
    history->steps.count = history->position;
    if (history->steps.count == RS_HISTORY_LIMIT)
        memmove(history->steps.items, history->steps.items + 1, --history->steps.count * sizeof(rs_view));
    RS_ARRAY_PUSH(history->steps, *before);
    history->position = history->steps.count;
    history->gesture = gesture;
}

bool rs_history_can_undo(const rs_history *history)
{
    return history->position > 0;
}

bool rs_history_can_redo(const rs_history *history)
{
    return history->position < history->steps.count;
}

static void exchange(rs_history *history, size_t step, rs_view *view)
{
    rs_view restored = history->steps.items[step];
    restored.playback = view->playback;
    restored.camera = view->camera;
    restored.tool = view->tool;
    history->steps.items[step] = *view;
    history->gesture = 0;
    *view = restored;
}

void rs_history_undo(rs_history *history, rs_view *view)
{
    if (rs_history_can_undo(history))
        exchange(history, --history->position, view);
}

void rs_history_redo(rs_history *history, rs_view *view)
{
    if (rs_history_can_redo(history))
        exchange(history, history->position++, view);
}

void rs_history_release(rs_history *history)
{
    RS_ARRAY_RELEASE(history->steps);
    *history = (rs_history){0};
}
