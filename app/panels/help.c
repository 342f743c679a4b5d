/* The overlay that lists every key. */
#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/lettering.h"
#include "app/panels/panels.h"

enum { COLUMNS = 4 };

static const float COLUMN_WIDTH = 300;
static const float PADDING = 16;
static const float ROW_HEIGHT = 25;
static const float LOWEST_FULL_ROW = 22; /* a lower one takes small type */
static const float BETWEEN_KEYS = 3;
static const float TITLE_HEIGHT = 32;
static const float VEIL_OPACITY = 0.72F;

/* Without a key it is a heading. */
typedef struct line {
    const char *key;
    const char *text;
} line;

typedef struct lines {
    size_t count;
    line items[2 * RS_ACTIONS + 2];
} lines;

static lines list_lines(void)
{
    lines all = {0};
    for (const rs_action *action = rs_actions; action < rs_actions + RS_ACTIONS; action++) {
        if (action->heading)
            all.items[all.count++] = (line){.text = action->heading};
        if (action == &rs_actions[RS_ACTION_ZOOM_IN])
            all.items[all.count++] = (line){"1 to 6", "Timeline, or a 3D scene"};
        all.items[all.count++] = (line){action->key_name, action->text};
    }
    return all;
}

/* Where the column that begins with that line ends. A heading is never its last. */
static size_t column_end(const lines *all, size_t first, size_t rows)
{
    size_t end = RS_MIN(first + rows, all->count);
    return end > first + 1 && !all->items[end - 1].key ? end - 1 : end;
}

static size_t rows_needed(const lines *all)
{
    for (size_t rows = all->count / COLUMNS;; rows++) {
        size_t end = 0;
        for (int column = 0; column < COLUMNS; column++)
            end = column_end(all, end, rows);
        if (end == all->count)
            return rows;
    }
}

static float cap_width(rs_ui *ui, const char *key)
{
    return fmaxf(rs_pen_measure(ui, rs_pen_plain(ui, RS_TYPE_CAPTION), key) + RS_UI_GAP + 2, LOWEST_FULL_ROW);
}

static void show_column(rs_ui *ui, const line *first, const line *end, rs_box column, float height)
{
    float keys = 0;
    for (const line *next = first; next < end; next++)
        keys = fmaxf(keys, next->key ? cap_width(ui, next->key) : 0);
    rs_pen text = rs_pen_plain(ui, height < LOWEST_FULL_ROW ? RS_TYPE_SMALL : RS_TYPE_BODY);
    for (const line *next = first; next < end; next++) {
        rs_box row = rs_box_cut_top(&column, height);
        if (!next->key) {
            rs_pen_write(ui, (rs_pen){RS_TYPE_STRONG, ui->palette->accent}, row, next->text);
            continue;
        }
        rs_box cap = rs_box_band(rs_box_cut_left(&row, keys + RS_UI_GAP), height - BETWEEN_KEYS);
        cap.right = cap.left + cap_width(ui, next->key);
        rs_toolkit_fill(ui->toolkit, cap, RS_UI_RADIUS - 2, rs_ui_tint(ui, ui->palette->text, 0.1F));
        rs_pen_write(ui, (rs_pen){RS_TYPE_CAPTION, ui->palette->text, .align = 0.5F}, cap, next->key);
        rs_pen_write(ui, text, row, next->text);
    }
}

static void show_title(rs_ui *ui, rs_desk *desk, rs_box title)
{
    title.bottom = title.top + RS_UI_CONTROL;
    rs_action_button(ui, desk, RS_ACTION_DISMISS, (rs_button){.icon = RS_ICON_CROSS, .tip = "Close"}, rs_button_right,
                     &title);
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_TITLE), &title, "Keys");
    rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_BODY)), rs_box_inset(title, RS_UI_GAP, 0),
                 "For the mouse, see the bottom bar");
}

void rs_panel_help(rs_ui *ui, rs_desk *desk)
{
    lines all = list_lines();
    size_t rows = rows_needed(&all);
    rs_box room = rs_box_inset(ui->window, RS_UI_GAP + PADDING, RS_UI_GAP + PADDING);
    float width = fminf(floorf(rs_box_width(room) / COLUMNS), COLUMN_WIDTH);
    float height = fminf(floorf((rs_box_height(room) - TITLE_HEIGHT) / (float)rows), ROW_HEIGHT);
    rs_box card = rs_box_around(rs_box_middle(room), COLUMNS * width, (float)rows * height + TITLE_HEIGHT);

    rs_toolkit_begin_area(ui->toolkit, "help", ui->window, RS_AREA_FLOATING);
    rs_toolkit_fill(ui->toolkit, ui->window, 0, rs_color_faded(ui->palette->background, VEIL_OPACITY));
    rs_ui_plate(ui, rs_box_inset(card, -PADDING, -PADDING));
    show_title(ui, desk, rs_box_cut_top(&card, TITLE_HEIGHT));
    for (size_t first = 0; first < all.count;) {
        size_t end = column_end(&all, first, rows);
        show_column(ui, all.items + first, all.items + end, rs_box_cut_left(&card, width), height);
        first = end;
    }
    if (rs_toolkit_touch(ui->toolkit, "anywhere", 0, ui->window).clicked)
        desk->helping = false;
    rs_toolkit_end_area(ui->toolkit);
}
