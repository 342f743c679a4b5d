/* The dialog that opens a trace: places at the left, and at the right a folder, a field and a list. */
#include <math.h>
#include <string.h>
#include <time.h>

#include "app/lobby/pages.h"
#include "base/file.h"
#include "reduce/remote/address.h"

enum { PAGE_ROWS = 10, ROWS_A_NOTCH = 3, REMARK_LINES = 2 };

static const float WIDEST = 940;
static const float TALLEST = 680;
static const float WINDOW_MARGIN = 24;
static const float TITLE_HEIGHT = 54;
static const float FOOTER_HEIGHT = 52;
static const float PLACES_WIDTH = 200;
static const float LINE_HEIGHT = 36;
static const float ROW_HEIGHT = 26;
static const float ICON_WIDTH = 30;
static const float KIND_WIDTH = 110;
static const float BYTES_WIDTH = 76;
static const float DATE_WIDTH = 136;
static const float BAR_WIDTH = 12;
static const float LEAST_KNOB = 24;

static void accept(rs_lobby *lobby)
{
    rs_browser *browser = &lobby->browser;
    bool is_remote = browser->rows.count == 0 && rs_is_address(browser->typed);
    char *path = is_remote ? rs_text_new("%s", browser->typed) : rs_browser_accept(browser);
    if (path)
        rs_lobby_wish_for(lobby, RS_LOBBY_OPEN, path);
    lobby->trouble = (rs_error){0};
    lobby->follows = true;
    free(path);
}

static void cancel(rs_lobby *lobby)
{
    lobby->trouble = (rs_error){0};
    if (lobby->from_start)
        lobby->page = RS_PAGE_START;
    else
        rs_lobby_wish_for(lobby, RS_LOBBY_BACK, NULL);
}

bool rs_dialog_press(rs_lobby *lobby, uint32_t key)
{
    rs_browser *browser = &lobby->browser;
    if (key == RS_KEY_ESCAPE)
        cancel(lobby);
    else if (key == RS_KEY_ENTER)
        accept(lobby);
    else if (key == RS_KEY_TAB)
        rs_browser_complete(browser);
    else if (key == RS_KEY_UP || key == RS_KEY_DOWN)
        rs_browser_move(browser, key == RS_KEY_UP ? -1 : 1);
    else if (key == RS_KEY_PAGE_UP || key == RS_KEY_PAGE_DOWN)
        rs_browser_move(browser, key == RS_KEY_PAGE_UP ? -PAGE_ROWS : PAGE_ROWS);
    else if (key == RS_KEY_BACKSPACE && !*browser->typed)
        rs_browser_leave(browser);
    else
        return false;
    lobby->follows = true;
    return true;
}

/* True if it was clicked. */
static bool show_place(rs_ui *ui, rs_box *column, size_t number, rs_icon icon, const char *name, const char *path)
{
    rs_box row = rs_box_cut_top(column, ROW_HEIGHT);
    rs_touch touch = rs_ui_touch(ui, "place", number, row, RS_CURSOR_HAND, NULL);
    if (touch.hovered) {
        rs_toolkit_fill(ui->toolkit, row, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->text, 0.08F));
        snprintf(ui->tip.title, sizeof ui->tip.title, "%s", icon == RS_ICON_TRACE ? path : "");
    }
    rs_icon_draw(ui, icon, rs_box_cut_left(&row, ICON_WIDTH),
                 icon == RS_ICON_TRACE ? ui->palette->accent : ui->palette->faint_text);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), row, name);
    return touch.clicked;
}

static void show_places(rs_ui *ui, rs_lobby *lobby, rs_box column)
{
    const char *const places[][2] = {{"Working folder", "."}, {"Home", rs_folder_home()}, {"All files", "/"}};
    rs_pen faint = rs_pen_faint(ui, RS_TYPE_SMALL);
    rs_pen_write(ui, faint, rs_box_cut_top(&column, LINE_HEIGHT), "Places");
    for (size_t index = 0; index < RS_COUNT(places); index++)
        if (show_place(ui, &column, index, RS_ICON_FOLDER, places[index][0], places[index][1]))
            rs_lobby_show_dialog(lobby, lobby->page, places[index][1]);
    rs_pen_write(ui, faint, rs_box_cut_top(&column, LINE_HEIGHT), lobby->recent_count > 0 ? "Recent" : "");
    for (size_t index = 0; index < lobby->recent_count && rs_box_height(column) >= ROW_HEIGHT; index++) {
        const rs_recent *recent = &lobby->recent[index];
        if (!recent->missing &&
            show_place(ui, &column, RS_COUNT(places) + index, RS_ICON_TRACE, recent->name, recent->path))
            rs_lobby_wish_for(lobby, RS_LOBBY_OPEN, recent->path);
    }
}

/* A button for each folder of the path, as many of the last as fit. */
static void show_trail(rs_ui *ui, rs_lobby *lobby, rs_box row)
{
    rs_browser *browser = &lobby->browser;
    rs_button up = {"up", .text = "↑ Up", .look = RS_BUTTON_RAISED, "To the folder above", "Backspace"};
    if (rs_button_left(ui, &row, &up)) {
        rs_browser_leave(browser);
        lobby->follows = true;
    }
    row.left += RS_UI_GAP;
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_BODY);
    rs_pen faint = rs_pen_faint(ui, RS_TYPE_BODY);
    char *path = rs_text_new("%s", browser->listed);
    char *rest = path;
    while (*rest && strchr(rest + 1, '/') && rs_pen_measure(ui, pen, rest) > rs_box_width(row) - ICON_WIDTH)
        rest = strchr(rest + 1, '/');
    rs_pen_write_cut(ui, faint, &row, rest == path ? "" : "…");
    while (*rest) {
        char *end = strchrnul(rest + 1, '/');
        char after = *end;
        *end = '\0';
        rs_box box = rs_box_cut_left(&row, fminf(rs_pen_measure(ui, pen, rest), rs_box_width(row)));
        rs_touch touch = rs_ui_touch(ui, "trail", (size_t)(end - path), box, RS_CURSOR_HAND, NULL);
        rs_pen_write(ui, touch.hovered || !after ? pen : faint, box, rest);
        if (touch.clicked)
            rs_lobby_show_dialog(lobby, lobby->page, path);
        *end = after;
        rest = end;
    }
    free(path);
}

static void show_field(rs_ui *ui, rs_lobby *lobby, rs_box box)
{
    rs_browser *browser = &lobby->browser;
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, ui->palette->background);
    rs_toolkit_outline(ui->toolkit, box, RS_UI_RADIUS, 1, ui->palette->accent);
    box = rs_box_inset(box, RS_UI_GAP, 0);
    if (rs_toolkit_field(ui->toolkit, "path", box, RS_TYPE_BODY, browser->typed, sizeof browser->typed)) {
        rs_browser_follow(browser);
        lobby->follows = true;
    }
    if (!*browser->typed)
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), rs_box_inset(box, 2, 0), "Type a part of a name, or a path");
}

static void write_details(rs_ui *ui, const rs_folder_entry *entry, rs_box *row)
{
    rs_pen figures = rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL));
    rs_label text = {""};
    struct tm local;
    if (entry->changed && localtime_r(&(time_t){entry->changed}, &local))
        strftime(text.text, sizeof text.text, "%F %R", &local);
    rs_pen_write(ui, figures, rs_box_cut_right(row, DATE_WIDTH), text.text);
    rs_pen_write(ui, figures, rs_box_cut_right(row, BYTES_WIDTH),
                 entry->folder || !entry->changed ? "" : rs_label_bytes(entry->bytes).text);
    if (entry->kind != RS_ENTRY_TRACE)
        return;
    snprintf(text.text, sizeof text.text, "%s trace", entry->format);
    rs_pen_write(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->accent, .align = 1}, rs_box_cut_right(row, KIND_WIDTH),
                 text.text);
}

/* True if the list has changed. */
static bool show_entry(rs_ui *ui, rs_lobby *lobby, size_t place, rs_box row)
{
    static const rs_icon icons[RS_ENTRY_KINDS] = {RS_ICON_TRACE, RS_ICON_FOLDER, RS_ICON_FILE};
    rs_browser *browser = &lobby->browser;
    const rs_folder_entry *entry = browser->rows.items[place];
    bool chosen = entry == browser->chosen;
    rs_box whole = row;
    if (chosen)
        rs_toolkit_fill(ui->toolkit, row, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->accent, 0.2F));
    row.right -= RS_UI_GAP;
    write_details(ui, entry, &row);
    rs_button inside = {"inside", place, .text = "Look inside", .look = RS_BUTTON_RAISED, "It is also a folder", "Tab"};
    if (chosen && entry->kind == RS_ENTRY_TRACE && entry->folder && rs_button_right(ui, &row, &inside))
        return rs_dialog_press(lobby, RS_KEY_TAB);
    rs_touch touch = rs_ui_touch(ui, "entry", place, whole, RS_CURSOR_ARROW, NULL);
    if (touch.hovered && !chosen)
        rs_toolkit_fill(ui->toolkit, whole, RS_UI_RADIUS, rs_color_faded(ui->palette->text, 0.06F));
    rs_icon_draw(ui, icons[entry->kind], rs_box_cut_left(&row, ICON_WIDTH),
                 entry->kind == RS_ENTRY_TRACE ? ui->palette->accent : ui->palette->faint_text);
    rs_pen pen = (entry->kind == RS_ENTRY_OTHER ? rs_pen_faint : rs_pen_plain)(ui, RS_TYPE_BODY);
    pen.type = entry->kind == RS_ENTRY_TRACE ? RS_TYPE_STRONG : pen.type;
    rs_pen_write(ui, pen, row, entry->name);
    if (touch.clicked)
        browser->chosen = entry;
    if (touch.double_clicked)
        accept(lobby);
    return touch.double_clicked;
}

static void scroll(rs_ui *ui, rs_lobby *lobby, rs_box *list, size_t fitting)
{
    size_t count = lobby->browser.rows.count;
    double last = count > fitting ? (double)(count - fitting) : 0;
    double first = (double)lobby->first_row;
    if (lobby->follows) {
        double place = lobby->browser.chosen ? (double)rs_browser_place(&lobby->browser) : 0;
        first = RS_CLAMP(first, place - (double)fitting + 1, place);
    }
    lobby->follows = false;
    if (rs_box_holds(*list, ui->pointer.x, ui->pointer.y))
        first -= round((double)ui->controls.notches * ROWS_A_NOTCH);
    rs_box bar = rs_box_cut_right(list, BAR_WIDTH);
    float knob = fmaxf(rs_box_height(bar) * (float)fitting / (float)RS_MAX(count, 1), LEAST_KNOB);
    if (last > 0 && rs_toolkit_touch(ui->toolkit, "bar", 0, bar).held)
        first = round(last * (ui->pointer.y - bar.top - knob / 2) / (rs_box_height(bar) - knob));
    lobby->first_row = (size_t)RS_CLAMP(first, 0, last);
    if (last == 0)
        return;
    bar.top += (rs_box_height(bar) - knob) * (float)((double)lobby->first_row / last);
    rs_toolkit_fill(ui->toolkit, rs_box_inset(rs_box_cut_top(&bar, knob), BAR_WIDTH / 4, 0), BAR_WIDTH / 4,
                    rs_ui_tint(ui, ui->palette->faint_text, 0.45F));
}

static void show_list(rs_ui *ui, rs_lobby *lobby, rs_box list)
{
    const rs_browser *browser = &lobby->browser;
    size_t fitting = (size_t)fmaxf(rs_box_height(list) / ROW_HEIGHT, 1);
    scroll(ui, lobby, &list, fitting);
    for (size_t place = lobby->first_row; place < RS_MIN(lobby->first_row + fitting, browser->rows.count); place++)
        if (show_entry(ui, lobby, place, rs_box_cut_top(&list, ROW_HEIGHT)))
            return;
    if (browser->rows.count > 0)
        return;
    const char *remark = browser->entries.count > 0 ? "Nothing here has such a name." : "This folder is empty.";
    list = rs_box_inset(list, RS_UI_GAP, RS_UI_GAP);
    rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_BODY), &list, REMARK_LINES,
                browser->trouble.kind == RS_ERROR_NONE ? remark : browser->trouble.message);
}

static void show_footer(rs_ui *ui, rs_lobby *lobby, rs_box row)
{
    const char *verb = lobby->page == RS_PAGE_COMPARE ? "Compare" : "Open";
    if (rs_button_right(ui, &row, &(rs_button){"open", .text = verb, RS_BUTTON_MAIN}))
        accept(lobby);
    row.right -= RS_UI_GAP;
    if (rs_button_right(ui, &row, &(rs_button){"cancel", .text = "Cancel"}))
        cancel(lobby);
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), row,
                 "↑ ↓ choose · Enter opens · Tab completes · Backspace goes up · Ctrl V pastes · Esc cancels");
}

void rs_dialog_show(rs_ui *ui, rs_lobby *lobby)
{
    rs_box room = rs_box_inset(ui->window, WINDOW_MARGIN, WINDOW_MARGIN);
    rs_box plate =
        rs_box_around(rs_box_middle(room), fminf(rs_box_width(room), WIDEST), fminf(rs_box_height(room), TALLEST));
    rs_ui_plate(ui, plate);
    rs_box inside = rs_box_inset(plate, RS_UI_MARGIN + RS_UI_GAP / 2, 0);
    char *title =
        lobby->page == RS_PAGE_COMPARE ? rs_text_new("Compare %s with", lobby->shown) : rs_text_new("Open a trace");
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_TITLE), rs_box_cut_top(&inside, TITLE_HEIGHT), title);
    free(title);
    rs_ui_rule_above(ui, (rs_box){plate.left, inside.top, plate.right, inside.bottom});
    rs_box footer = rs_box_cut_bottom(&inside, FOOTER_HEIGHT);
    rs_ui_rule_above(ui, (rs_box){plate.left, footer.top, plate.right, footer.bottom});
    show_footer(ui, lobby, footer);

    inside = rs_box_inset(inside, 0, RS_UI_GAP);
    show_places(ui, lobby, rs_box_cut_left(&inside, PLACES_WIDTH));
    inside.left += RS_UI_MARGIN;
    rs_lobby_show_trouble(ui, lobby,
                          rs_box_cut_bottom(&inside, rs_lobby_trouble_height(ui, lobby, rs_box_width(inside))));
    show_trail(ui, lobby, rs_box_cut_top(&inside, LINE_HEIGHT));
    show_field(ui, lobby, rs_box_cut_top(&inside, RS_UI_CONTROL));
    inside.top += RS_UI_GAP;
    show_list(ui, lobby, inside);
}
