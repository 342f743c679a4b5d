/* The overlay that lists every key. */
#include "app/panels/actions.h"
#include "app/panels/lettering.h"
#include "app/panels/panels.h"

static const float COLUMN_WIDTH = 242;
static const float PADDING = 18;
static const float ROW_HEIGHT = 25;
static const float KEY_COLUMN = 60;
static const float KEY_HEIGHT = 21;
static const float TITLE_HEIGHT = 36;
static const float VEIL_OPACITY = 0.72F;

static void show_key(rs_ui *ui, rs_box *column, const char *key, const char *text)
{
    rs_box row = rs_box_cut_top(column, ROW_HEIGHT);
    rs_box cap = rs_box_band(rs_box_cut_left(&row, KEY_COLUMN), KEY_HEIGHT);
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_CAPTION);
    pen.align = 0.5F;
    float width = rs_pen_measure(ui, pen, key) + RS_UI_MARGIN;
    cap.right = cap.left + RS_MAX(width, KEY_HEIGHT + 3);
    rs_toolkit_fill(ui->toolkit, cap, RS_UI_RADIUS - 2, rs_ui_tint(ui, ui->palette->text, 0.1F));
    rs_pen_write(ui, pen, cap, key);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), row, text);
}

/* A column for each group of actions. The scenes' digits end the last. */
static void show_columns(rs_ui *ui, rs_box box)
{
    rs_box column = {0};
    for (const rs_action *action = rs_actions; action < rs_actions + RS_ACTIONS; action++) {
        if (action->heading) {
            column = rs_box_cut_left(&box, COLUMN_WIDTH);
            rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_CAPTION), rs_box_cut_top(&column, ROW_HEIGHT), action->heading);
        }
        show_key(ui, &column, action->key_name, action->text);
    }
    for (size_t index = 0; rs_scenes[index]; index++)
        show_key(ui, &column, rs_label_count(index + 1).text, rs_scenes[index]->title);
}

static rs_box card_in(rs_box window)
{
    size_t columns = 0;
    size_t rows = 0;
    size_t most_rows = 0;
    for (const rs_action *action = rs_actions; action < rs_actions + RS_ACTIONS; action++) {
        columns += action->heading != NULL;
        rows = action->heading ? 2 : rows + 1;
        most_rows = RS_MAX(most_rows, rows);
    }
    for (size_t index = 0; rs_scenes[index]; index++)
        rows++;
    return rs_box_around(rs_box_middle(window), (float)columns * COLUMN_WIDTH + 2 * PADDING,
                         (float)RS_MAX(most_rows, rows) * ROW_HEIGHT + TITLE_HEIGHT + 2 * PADDING);
}

void rs_panel_help(rs_ui *ui, rs_desk *desk)
{
    rs_toolkit_begin_area(ui->toolkit, "help", ui->window, RS_AREA_FLOATING);
    rs_toolkit_fill(ui->toolkit, ui->window, 0, rs_color_faded(ui->palette->background, VEIL_OPACITY));
    rs_box card = card_in(ui->window);
    rs_ui_plate(ui, card);
    card = rs_box_inset(card, PADDING, PADDING);
    rs_box title = rs_box_cut_top(&card, TITLE_HEIGHT);
    title.bottom = title.top + RS_UI_CONTROL;
    rs_action_button(ui, desk, RS_ACTION_DISMISS, (rs_button){.icon = RS_ICON_CROSS, .tip = "Close"}, rs_button_right,
                     &title);
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_TITLE), &title, "Keys");
    rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_BODY)), rs_box_inset(title, RS_UI_GAP, 0),
                 "For the mouse, see the bottom bar");
    show_columns(ui, card);
    if (rs_toolkit_touch(ui->toolkit, "anywhere", 0, ui->window).clicked)
        desk->helping = false;
    rs_toolkit_end_area(ui->toolkit);
}
