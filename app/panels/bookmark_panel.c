/* The list of a trace's bookmarks, which floats over the main pane. */
#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/lettering.h"

enum { REMARK_LINES = 2, PATH_LINES = 4, TROUBLE_LINES = 5 };

static const float LIST_WIDTH = 420;
static const float HEADING_HEIGHT = 40;
static const float ROW_HEIGHT = 44;
static const float NUMBER_WIDTH = 26;

static const char NONE_YET[] = "No bookmarks yet. Ctrl B keeps all that you see, to come back to it or to make a tour.";

static void begin_editing(rs_bookmark_list *list, size_t mark)
{
    list->current = mark;
    list->editing = true;
    snprintf(list->caption, sizeof list->caption, "%s", list->shelf.marks.stops.items[mark].caption);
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
              rs_bookmarks_count(desk) > 0))
        play_all(desk);
    rs_action_button(ui, desk, RS_ACTION_ADD_BOOKMARK, (rs_button){.text = "Add", .look = RS_BUTTON_RAISED},
                     rs_button_right, &row);
    rs_button restore = {
        .text = "Restore", .look = RS_BUTTON_RAISED, .tip = "Bring back the one that was last deleted"};
    if (list->shelf.deleted && press(ui, &row, restore, true))
        rs_bookmarks_report(desk, rs_shelf_restore(&list->shelf), "");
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
    rs_bookmarks_report(desk, rs_shelf_swap(&desk->bookmarks.shelf, mark, place), "");
    desk->bookmarks.current = place;
    desk->bookmarks.follows = true;
}

/* Last in a row, since these read the bookmarks again. */
static void show_tools(rs_ui *ui, rs_desk *desk, size_t mark, rs_box line)
{
    rs_bookmark_list *list = &desk->bookmarks;
    bool deletes = press(ui, &line, (rs_button){.number = mark, .icon = RS_ICON_CROSS, .tip = "Delete"}, true);
    bool lowers = press(ui, &line, (rs_button){.number = mark, .text = "↓", .tip = "Move down"},
                        mark + 1 < rs_bookmarks_count(desk));
    bool raises = press(ui, &line, (rs_button){.number = mark, .text = "↑", .tip = "Move up"}, mark > 0);
    if (press(ui, &line, (rs_button){.number = mark, .text = "Edit", .tip = "Write its caption"}, true))
        begin_editing(list, mark);
    else if (lowers || raises)
        move(desk, mark, lowers ? mark + 1 : mark - 1);
    else if (deletes)
        rs_bookmarks_report(desk, rs_shelf_delete(&list->shelf, mark), "");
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
        rs_bookmarks_go_to(desk, mark);
    show_tools(ui, desk, mark, tools);
}

/* The wheel moves the rows, and the current one is brought into sight when it changes. */
static void scroll(const rs_ui *ui, rs_desk *desk, rs_box plate, size_t rows)
{
    rs_bookmark_list *list = &desk->bookmarks;
    float first = (float)list->first_row;
    if (rs_box_holds(plate, ui->pointer.x, ui->pointer.y) && ui->controls.notches != 0)
        first -= copysignf(ceilf(fabsf(ui->controls.notches)), ui->controls.notches);
    if ((list->follows || list->editing) && list->current < rs_bookmarks_count(desk))
        first = RS_CLAMP(first, (float)list->current + 1 - (float)rows, (float)list->current);
    list->follows = false;
    list->first_row = (size_t)RS_CLAMP(first, 0, (float)(rs_bookmarks_count(desk) - rows));
}

/* What stands below the rows. It is written unless the box is null, and its height is returned. */
static float write_foot(rs_ui *ui, const rs_desk *desk, size_t rows, float width, rs_box *box)
{
    const rs_bookmark_list *list = &desk->bookmarks;
    size_t count = rs_bookmarks_count(desk);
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
    size_t rows = RS_MIN(rs_bookmarks_count(desk), (size_t)fmaxf(room / ROW_HEIGHT, 1));
    plate.bottom = plate.top + HEADING_HEIGHT + (float)rows * ROW_HEIGHT + write_foot(ui, desk, rows, width, NULL);
    list->plate = plate;
    scroll(ui, desk, plate, rows);

    rs_toolkit_begin_area(ui->toolkit, "bookmarks", plate, RS_AREA_FLOATING);
    rs_ui_plate(ui, plate);
    rs_box column = rs_box_inset(plate, RS_UI_MARGIN, 0);
    show_heading(ui, desk, rs_box_cut_top(&column, HEADING_HEIGHT));
    for (size_t mark = list->first_row; mark < RS_MIN(list->first_row + rows, rs_bookmarks_count(desk)); mark++)
        show_row(ui, desk, mark, rs_box_cut_top(&column, ROW_HEIGHT));
    write_foot(ui, desk, rows, width, &column);
    rs_toolkit_end_area(ui->toolkit);
}
