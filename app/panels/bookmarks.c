/* The actions on a trace's bookmarks. No toolkit calls. */
#include <string.h>

#include "app/panels/desk.h"

size_t rs_bookmarks_count(const rs_desk *desk)
{
    return desk->bookmarks.shelf.marks.stops.count;
}

void rs_desk_open_bookmarks(rs_desk *desk, const rs_desk_parameters *parameters)
{
    rs_tour_ground ground = {parameters->study->source, desk->ranks, parameters->first, parameters->bindings};
    ground.first.rank_count = desk->ranks->count;
    rs_shelf_open(&desk->bookmarks.shelf, parameters->study->path, &ground);
    desk->bookmarks.current = SIZE_MAX;
}

void rs_desk_close_bookmarks(rs_desk *desk)
{
    rs_bookmarks_end_editing(desk);
    rs_shelf_release(&desk->bookmarks.shelf);
    rs_projector_release(&desk->showing.projector);
}

/* The notice is a copy, since the bookmarks are read again whenever their file changes. */
void rs_bookmarks_report(rs_desk *desk, bool saved, const char *success)
{
    rs_bookmark_list *list = &desk->bookmarks;
    snprintf(list->notice, sizeof list->notice, "%s%.1000s",
             saved ? "" : "Not saved: ", saved ? success : list->shelf.trouble.message);
    desk->notice = *list->notice ? list->notice : NULL;
}

void rs_bookmarks_end_editing(rs_desk *desk)
{
    rs_bookmark_list *list = &desk->bookmarks;
    if (list->editing && strcmp(list->caption, list->shelf.marks.stops.items[list->current].caption) != 0)
        rs_bookmarks_report(desk, rs_shelf_caption(&list->shelf, list->current, list->caption), "");
    list->editing = false;
}

/* The charts that a bookmark does not show keep their options, and a pipeline its edits. */
static rs_board board_of(const rs_board *marked, const rs_board *present)
{
    rs_board board = *marked;
    board.draft = present->draft;
    for (size_t chart = 0; rs_charts[chart]; chart++)
        if (rs_board_place(marked, rs_charts[chart]) == marked->count)
            memcpy(board.options[chart], present->options[chart], RS_OPTIONS_SIZE);
    return board;
}

static bool lines_up_alike(const rs_view *one, const rs_view *other)
{
    return rs_order_equal(&one->order, &other->order) && strcmp(one->filter, other->filter) == 0;
}

void rs_bookmarks_settle(rs_desk *desk)
{
    rs_bookmark_list *list = &desk->bookmarks;
    rs_projector *projector = &desk->showing.projector;
    bool awaited = list->unsettled && list->current < rs_bookmarks_count(desk) && !rs_projector_has_tour(projector);
    const rs_view *mark = awaited ? &list->shelf.marks.stops.items[list->current].view : NULL;
    list->unsettled = false;
    if (!mark || !lines_up_alike(mark, &desk->view))
        return;
    rs_view *view = rs_projector_running(projector) ? &projector->goal : &desk->view;
    rs_view_show_positions(view, rs_view_positions(mark));
    view->selection = mark->selection;
    view->expanded = mark->expanded;
}

void rs_bookmarks_go_to(rs_desk *desk, size_t mark)
{
    const rs_stop *stop = &desk->bookmarks.shelf.marks.stops.items[mark];
    rs_view goal = stop->view;
    goal.theme = desk->view.theme;
    goal.dyes = desk->view.dyes;
    goal.board = board_of(&goal.board, &desk->view.board);
    desk->bookmarks.unsettled = !lines_up_alike(&goal, &desk->view);
    desk->bookmarks.current = mark;
    desk->bookmarks.follows = true;
    desk->picked = desk->second.picked = false;
    rs_desk_leave_tour(desk);
    rs_history_note(&desk->history, &desk->view, &goal, 0);
    rs_projector_visit(&desk->showing.projector, &goal, &desk->view);
    const char *words = *stop->caption ? stop->caption : stop->title;
    char *text = rs_text_new("Bookmark %zu of %zu%s%s", mark + 1, rs_bookmarks_count(desk), *words ? ": " : "", words);
    rs_bookmarks_report(desk, true, text);
    free(text);
}

void rs_desk_step_bookmark(rs_desk *desk, double direction)
{
    if (rs_projector_has_tour(&desk->showing.projector)) {
        rs_projector_step(&desk->showing.projector, (int)direction, &desk->view);
        return;
    }
    rs_shelf_refresh(&desk->bookmarks.shelf);
    size_t count = rs_bookmarks_count(desk);
    size_t current = desk->bookmarks.current;
    if (count == 0 && desk->bookmarks.shelf.trouble.kind != RS_ERROR_NONE)
        rs_bookmarks_report(desk, true, desk->bookmarks.shelf.trouble.message);
    else if (count == 0)
        desk->notice = "There are no bookmarks yet: Ctrl B adds one";
    else if (current >= count)
        rs_bookmarks_go_to(desk, direction > 0 ? 0 : count - 1);
    else
        rs_bookmarks_go_to(desk, (current + (direction > 0 ? 1 : count - 1)) % count);
}

void rs_desk_add_bookmark(rs_desk *desk, double unused)
{
    rs_bookmark_list *list = &desk->bookmarks;
    rs_bookmarks_end_editing(desk);
    bool saved = rs_shelf_add(&list->shelf, &desk->view);
    list->current = saved ? rs_bookmarks_count(desk) - 1 : list->current;
    list->follows = true;
    char text[2 * sizeof(rs_label)];
    snprintf(text, sizeof text, "Bookmark %zu is saved%s", rs_bookmarks_count(desk),
             list->open ? "" : ". Ctrl J lists them");
    rs_bookmarks_report(desk, saved, text);
}

void rs_desk_toggle_bookmarks(rs_desk *desk, double unused)
{
    rs_bookmarks_end_editing(desk);
    desk->bookmarks.open = !desk->bookmarks.open;
    desk->helping = false;
}

bool rs_bookmarks_press(rs_desk *desk, uint32_t key)
{
    if (key == RS_KEY_ENTER)
        rs_bookmarks_end_editing(desk);
    else if (key == RS_KEY_ESCAPE)
        desk->bookmarks.editing = false;
    else
        return false;
    return true;
}
