/* The list of a trace's bookmarks, and the actions on them. */
#include <math.h>
#include <string.h>

#include "app/panels/actions.h"
#include "app/panels/lettering.h"

enum { REMARK_LINES = 2, PATH_LINES = 4, TROUBLE_LINES = 5 };

static const float LIST_WIDTH = 420;
static const float HEADING_HEIGHT = 40;
static const float ROW_HEIGHT = 44;
static const float NUMBER_WIDTH = 26;

static const char NONE_YET[] = "No bookmarks yet. Ctrl B keeps all that you see, to come back to it or to make a tour.";

static size_t count_of(const rs_desk *desk)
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
static void report(rs_desk *desk, bool saved, const char *success)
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
        report(desk, rs_shelf_caption(&list->shelf, list->current, list->caption), "");
    list->editing = false;
}

static void begin_editing(rs_bookmark_list *list, size_t mark)
{
    list->current = mark;
    list->editing = true;
    snprintf(list->caption, sizeof list->caption, "%s", list->shelf.marks.stops.items[mark].caption);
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
    bool awaited = list->unsettled && list->current < count_of(desk) && !rs_projector_has_tour(projector);
    const rs_view *mark = awaited ? &list->shelf.marks.stops.items[list->current].view : NULL;
    list->unsettled = false;
    if (!mark || !lines_up_alike(mark, &desk->view))
        return;
    rs_view *view = rs_projector_running(projector) ? &projector->goal : &desk->view;
    rs_view_show_positions(view, rs_view_positions(mark));
    view->selection = mark->selection;
    view->expanded = mark->expanded;
}

static void go_to(rs_desk *desk, size_t mark)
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
    char *text = rs_text_new("Bookmark %zu of %zu%s%s", mark + 1, count_of(desk), *words ? ": " : "", words);
    report(desk, true, text);
    free(text);
}

void rs_desk_step_bookmark(rs_desk *desk, double direction)
{
    if (rs_projector_has_tour(&desk->showing.projector)) {
        rs_projector_step(&desk->showing.projector, (int)direction, &desk->view);
        return;
    }
    rs_shelf_refresh(&desk->bookmarks.shelf);
    size_t count = count_of(desk);
    size_t current = desk->bookmarks.current;
    if (count == 0 && desk->bookmarks.shelf.trouble.kind != RS_ERROR_NONE)
        report(desk, true, desk->bookmarks.shelf.trouble.message);
    else if (count == 0)
        desk->notice = "There are no bookmarks yet: Ctrl B adds one";
    else if (current >= count)
        go_to(desk, direction > 0 ? 0 : count - 1);
    else
        go_to(desk, (current + (direction > 0 ? 1 : count - 1)) % count);
}

void rs_desk_add_bookmark(rs_desk *desk, double unused)
{
    rs_bookmark_list *list = &desk->bookmarks;
    rs_bookmarks_end_editing(desk);
    bool saved = rs_shelf_add(&list->shelf, &desk->view);
    list->current = saved ? count_of(desk) - 1 : list->current;
    list->follows = true;
    char text[2 * sizeof(rs_label)];
    snprintf(text, sizeof text, "Bookmark %zu is saved%s", count_of(desk), list->open ? "" : ". Ctrl J lists them");
    report(desk, saved, text);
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

static void play_all(rs_desk *desk)
{
    const rs_tour *marks = &desk->bookmarks.shelf.marks;
    rs_tour tour = {0};
    for (size_t index = 0; index < marks->stops.count; index++)
        rs_tour_add(&tour, &marks->stops.items[index]);
    rs_desk_play_tour(desk, &tour);
}

static bool press(rs_ui *ui, rs_box *row, rs_button button, bool usable)
{
    button.name = button.tip;
    button.small = true;
    button.look = usable ? button.look : RS_BUTTON_DISABLED;
    return rs_button_right(ui, row, &button);
}

static void show_heading(rs_ui *ui, rs_desk *desk, rs_box row)
{
    rs_bookmark_list *list = &desk->bookmarks;
    rs_action_button(ui, desk, RS_ACTION_BOOKMARKS, (rs_button){.icon = RS_ICON_CROSS, .tip = "Close", .small = true},
                     rs_button_right, &row);
    if (press(ui, &row, (rs_button){.text = "Play", .look = RS_BUTTON_RAISED, .tip = "Play them as a tour"},
              count_of(desk) > 0))
        play_all(desk);
    rs_action_button(ui, desk, RS_ACTION_ADD_BOOKMARK, (rs_button){.text = "Add", .look = RS_BUTTON_RAISED},
                     rs_button_right, &row);
    rs_button restore = {
        .text = "Restore", .look = RS_BUTTON_RAISED, .tip = "Bring back the one that was last deleted"};
    if (list->shelf.deleted && press(ui, &row, restore, true))
        report(desk, rs_shelf_restore(&list->shelf), "");
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_STRONG), row, "Bookmarks");
}

static void write_place(rs_ui *ui, const rs_desk *desk, const rs_view *view, rs_box line)
{
    rs_positions shown = rs_view_positions(view);
    char *text =
        rs_text_new("%s · %s to %s · %s", view->scene->title, rs_label_within(view->window.from, view->window).text,
                    rs_label_within(view->window.to, view->window).text,
                    rs_label_members(desk->ranks, shown.first, shown.count).text);
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), line, text);
    free(text);
}

static void show_field(rs_ui *ui, rs_desk *desk, rs_box field)
{
    rs_bookmark_list *list = &desk->bookmarks;
    rs_box frame = rs_box_inset(field, -RS_UI_GAP / 2, 0);
    rs_toolkit_fill(ui->toolkit, frame, RS_UI_RADIUS, ui->palette->background);
    rs_toolkit_outline(ui->toolkit, frame, RS_UI_RADIUS, 1, ui->palette->accent);
    rs_toolkit_field(ui->toolkit, "caption", field, RS_TYPE_BODY, list->caption, sizeof list->caption);
    ui->hint = "Enter: save the caption · Esc: leave it as it was";
    if (ui->controls.buttons[0] && !rs_box_holds(frame, ui->pointer.x, ui->pointer.y))
        rs_bookmarks_end_editing(desk);
}

static void move(rs_desk *desk, size_t mark, size_t place)
{
    report(desk, rs_shelf_swap(&desk->bookmarks.shelf, mark, place), "");
    desk->bookmarks.current = place;
    desk->bookmarks.follows = true;
}

/* Last in a row, since these read the bookmarks again. */
static void show_tools(rs_ui *ui, rs_desk *desk, size_t mark, rs_box line)
{
    rs_bookmark_list *list = &desk->bookmarks;
    bool deletes = press(ui, &line, (rs_button){.number = mark, .icon = RS_ICON_CROSS, .tip = "Delete"}, true);
    bool lowers =
        press(ui, &line, (rs_button){.number = mark, .text = "↓", .tip = "Move down"}, mark + 1 < count_of(desk));
    bool raises = press(ui, &line, (rs_button){.number = mark, .text = "↑", .tip = "Move up"}, mark > 0);
    if (press(ui, &line, (rs_button){.number = mark, .text = "Edit", .tip = "Write its caption"}, true))
        begin_editing(list, mark);
    else if (lowers || raises)
        move(desk, mark, lowers ? mark + 1 : mark - 1);
    else if (deletes)
        report(desk, rs_shelf_delete(&list->shelf, mark), "");
}

static void show_row(rs_ui *ui, rs_desk *desk, size_t mark, rs_box row)
{
    static const float TOOLS_WIDTH = 124;
    const rs_bookmark_list *list = &desk->bookmarks;
    const rs_stop *stop = &list->shelf.marks.stops.items[mark];
    rs_box reach = rs_box_inset(row, -RS_UI_GAP / 2, 1);
    bool hovered = rs_box_holds(reach, ui->pointer.x, ui->pointer.y);
    if (mark == list->current || hovered)
        rs_toolkit_fill(ui->toolkit, reach, RS_UI_RADIUS,
                        mark == list->current ? rs_ui_tint(ui, ui->palette->accent, 0.17F)
                                              : rs_ui_tint(ui, ui->palette->text, 0.06F));
    row = rs_box_inset(row, 0, 2);
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), rs_box_inset(rs_box_cut_left(&row, NUMBER_WIDTH), 2, 0),
                 rs_label_count(mark + 1).text);
    rs_box line = rs_box_cut_top(&row, rs_box_height(row) * 0.55F);
    write_place(ui, desk, &stop->view, row);
    if (list->editing && mark == list->current) {
        show_field(ui, desk, rs_box_inset(line, RS_UI_GAP / 2, 0));
        return;
    }
    rs_box tools = rs_box_cut_right(&line, TOOLS_WIDTH);
    const char *words = *stop->caption ? stop->caption : stop->title;
    rs_pen_write(ui, *words ? rs_pen_plain(ui, RS_TYPE_BODY) : rs_pen_faint(ui, RS_TYPE_BODY), line,
                 *words ? words : "No caption");
    reach.right = tools.left;
    if (rs_ui_touch(ui, "bookmark", mark, reach, RS_CURSOR_HAND, "Click: go there · J, Shift J: next, previous")
            .clicked)
        go_to(desk, mark);
    show_tools(ui, desk, mark, tools);
}

/* The wheel moves the rows, and the current one is brought into sight when it changes. */
static void scroll(const rs_ui *ui, rs_desk *desk, rs_box plate, size_t rows)
{
    rs_bookmark_list *list = &desk->bookmarks;
    float first = (float)list->first_row;
    if (rs_box_holds(plate, ui->pointer.x, ui->pointer.y) && ui->controls.notches != 0)
        first -= copysignf(ceilf(fabsf(ui->controls.notches)), ui->controls.notches);
    if ((list->follows || list->editing) && list->current < count_of(desk))
        first = RS_CLAMP(first, (float)list->current + 1 - (float)rows, (float)list->current);
    list->follows = false;
    list->first_row = (size_t)RS_CLAMP(first, 0, (float)(count_of(desk) - rows));
}

/* What stands below the rows. It is written unless the box is null, and its height is returned. */
static float write_foot(rs_ui *ui, const rs_desk *desk, size_t rows, float width, rs_box *box)
{
    const rs_bookmark_list *list = &desk->bookmarks;
    size_t count = count_of(desk);
    char *where = rs_text_new("%s in %s", count ? "Saved" : "They will be saved", list->shelf.path);
    char *more = rs_text_new("%zu to %zu of %zu. The wheel shows the others.", list->first_row + 1,
                             list->first_row + rows, count);
    const struct {
        const char *text;
        rs_color color;
        unsigned lines;
    } parts[] = {
        {count == 0     ? NONE_YET
         : rows < count ? more
                        : "",
         ui->palette->text, REMARK_LINES},
        {list->shelf.trouble.message, ui->palette->caution, TROUBLE_LINES},
        {where, ui->palette->faint_text, PATH_LINES},
    };
    float height = RS_UI_GAP;
    for (size_t index = 0; index < RS_COUNT(parts); index++) {
        rs_pen pen = {.type = RS_TYPE_SMALL, .color = parts[index].color};
        if (!*parts[index].text)
            continue;
        height += RS_UI_GAP / 2 + rs_pen_height(ui, pen, width, parts[index].lines, parts[index].text);
        if (box) {
            box->top += RS_UI_GAP / 2;
            rs_pen_wrap(ui, pen, box, parts[index].lines, parts[index].text);
        }
    }
    free(where);
    free(more);
    return height;
}

void rs_panel_bookmarks(rs_ui *ui, rs_desk *desk, rs_box pane)
{
    rs_bookmark_list *list = &desk->bookmarks;
    if (!list->open)
        return;
    /* A bookmark must not change under a caption that is being typed, or under a click. */
    if (!list->editing && !rs_box_holds(list->plate, ui->pointer.x, ui->pointer.y))
        rs_shelf_refresh(&list->shelf);
    rs_box plate = rs_box_inset(pane, RS_UI_GAP, RS_UI_GAP);
    plate.left = fmaxf(plate.left, plate.right - LIST_WIDTH);
    float width = rs_box_width(plate) - 2 * RS_UI_MARGIN;
    float room = ui->window.bottom - plate.top - HEADING_HEIGHT - write_foot(ui, desk, 0, width, NULL) - ROW_HEIGHT;
    size_t rows = RS_MIN(count_of(desk), (size_t)fmaxf(room / ROW_HEIGHT, 1));
    plate.bottom = plate.top + HEADING_HEIGHT + (float)rows * ROW_HEIGHT + write_foot(ui, desk, rows, width, NULL);
    list->plate = plate;
    scroll(ui, desk, plate, rows);

    rs_toolkit_begin_area(ui->toolkit, "bookmarks", plate, RS_AREA_FLOATING);
    rs_ui_plate(ui, plate);
    rs_box column = rs_box_inset(plate, RS_UI_MARGIN, 0);
    show_heading(ui, desk, rs_box_cut_top(&column, HEADING_HEIGHT));
    for (size_t mark = list->first_row; mark < RS_MIN(list->first_row + rows, count_of(desk)); mark++)
        show_row(ui, desk, mark, rs_box_cut_top(&column, ROW_HEIGHT));
    write_foot(ui, desk, rows, width, &column);
    rs_toolkit_end_area(ui->toolkit);
}
