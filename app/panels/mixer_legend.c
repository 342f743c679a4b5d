/* The audible legend in the window: its start, its end and its captions. */
#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/lettering.h"
#include "app/panels/mixer.h"
#include "audio/legend.h"

enum { CAPTION_LINES = 3 };

static const float PLATE_WIDTH = 560;
static const float ABOVE_RULER = 40;
static const float PROGRESS_HEIGHT = 3;

void rs_desk_demonstrate(rs_desk *desk, uint32_t stream, bool goes_on)
{
    if (stream != RS_NONE)
        desk->view.playback.playing = desk->habits.muted = desk->helping = false;
    rs_console_demonstrate(&desk->console, stream, goes_on);
}

void rs_desk_toggle_legend(rs_desk *desk, double unused)
{
    rs_desk_demonstrate(desk, desk->console.status.demonstrating ? RS_NONE : 0, true);
}

void rs_panel_legend_caption(rs_ui *ui, rs_desk *desk, rs_box pane)
{
    const rs_player_status *status = &desk->console.status;
    const rs_sound_map *map = desk->console.setup.choice.map;
    if (!status->demonstrating)
        return;
    const rs_stream *stream = &map->streams[status->stream];
    const char *caption = rs_legend_caption(stream, status->legend_s);
    if (!caption)
        caption = stream->caption;
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_TITLE);
    float width = fminf(PLATE_WIDTH, rs_box_width(pane) - 2 * RS_UI_GAP);
    float lines =
        fmaxf(rs_pen_height(ui, pen, width - 2 * RS_UI_MARGIN, CAPTION_LINES, caption), 2 * rs_type_leading(pen.type));
    float height = RS_UI_CONTROL + lines + PROGRESS_HEIGHT + 2 * RS_UI_GAP + RS_UI_MARGIN;
    rs_box plate =
        rs_box_around((rs_point){rs_box_middle(pane).x, pane.bottom - ABOVE_RULER - height / 2}, width, height);

    rs_toolkit_begin_area(ui->toolkit, "legend caption", plate, RS_AREA_FLOATING);
    rs_ui_plate(ui, plate);
    rs_box column = rs_box_inset(plate, RS_UI_MARGIN, RS_UI_GAP);
    rs_box heading = rs_box_cut_top(&column, RS_UI_CONTROL);
    rs_action_button(ui, desk, RS_ACTION_LEGEND, (rs_button){.icon = RS_ICON_CROSS, .tip = "Stop", .small = true},
                     rs_button_right, &heading);
    rs_pen_write(ui, (rs_pen){.type = RS_TYPE_STRONG, .color = ui->palette->accent}, heading, stream->name);
    rs_box progress = {column.left, column.top + lines + RS_UI_GAP, column.right,
                       column.top + lines + RS_UI_GAP + PROGRESS_HEIGHT};
    rs_pen_wrap(ui, pen, &column, CAPTION_LINES, caption);
    rs_ui_meter(ui, progress, status->legend_s / rs_legend_seconds(stream), ui->palette->accent);
    rs_toolkit_end_area(ui->toolkit);
}
