/* What the window shows while a trace is read and indexed. */
#include <ctype.h>

#include "app/panels/icons.h"
#include "app/panels/lettering.h"
#include "app/panels/panels.h"

static const float WIDTH = 440;
static const float LINE_HEIGHT = 32;
static const float METER_HEIGHT = 6;

static void show_progress(rs_ui *ui, rs_box row, const rs_progress *progress)
{
    char text[3 * sizeof(rs_label)];
    int percent = (int)(100 * rs_progress_share(progress));
    rs_time left = rs_progress_time_left(progress);
    if (left < 0)
        snprintf(text, sizeof text, "%d%%", percent);
    else
        snprintf(text, sizeof text, "%d%% · about %s left", percent,
                 rs_label_time((left / RS_SECOND + 1) * RS_SECOND).text);
    rs_pen_write_cut(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_BODY)), &row, text);

    const char *stage = progress->stage;
    snprintf(text, sizeof text, "%s", stage ? stage : "opening");
    text[0] = (char)toupper((unsigned char)text[0]);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), row, text);
}

void rs_panel_opening(rs_ui *ui, const char *name, const rs_progress *progress)
{
    rs_toolkit_begin_area(ui->toolkit, "opening", ui->window, RS_AREA_FIXED);
    rs_box box = rs_box_around(rs_box_middle(ui->window), WIDTH, 4 * LINE_HEIGHT);
    rs_box title = rs_box_cut_top(&box, LINE_HEIGHT);
    rs_icon_draw(ui, RS_ICON_LOGO, rs_box_cut_left(&title, RS_ICON_SIZE + 2), ui->palette->states[RS_STATE_WAITING]);
    title.left += RS_UI_MARGIN;
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_TITLE), title, name);
    rs_ui_meter(ui, rs_box_band(rs_box_cut_top(&box, LINE_HEIGHT), METER_HEIGHT), rs_progress_share(progress),
                ui->palette->accent);
    show_progress(ui, rs_box_cut_top(&box, rs_type_leading(RS_TYPE_BODY)), progress);
    box.top += RS_UI_GAP;
    rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_SMALL), &box, 1, "A trace is indexed once. Esc cancels.");
    rs_toolkit_end_area(ui->toolkit);
}
