/* What the scene's colours mean. A click switches a state or an overlay off, and on again. */
#include <math.h>

#include "app/panels/paints.h"
#include "app/panels/sections.h"

enum { NAME_LINES = 3 };

static const float ROW_HEIGHT = 22;
static const float BETWEEN_ENTRIES = 10;
static const float SAMPLE_WIDTH = 12;
static const float RAMP_WIDTH = 48;

static float sample_room(const rs_legend_entry *entry)
{
    return RS_UI_SWATCH + (entry->shape == RS_LEGEND_RAMP ? RAMP_WIDTH - SAMPLE_WIDTH : 0);
}

/* Sets the entries like words in a paragraph, from the column's top. One that is too long for a line has several to
 * itself. Returns the height that they take. */
static float arrange(rs_ui *ui, const rs_legend *legend, rs_box column, rs_box *boxes)
{
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_SMALL);
    float top = column.top;
    rs_box row = {0};
    for (size_t index = 0; index < legend->count; index++) {
        const rs_legend_entry *entry = &legend->entries[index];
        float room = rs_box_width(column) - sample_room(entry);
        float width = sample_room(entry) + fminf(ceilf(rs_pen_measure(ui, pen, entry->name)), room);
        float more_lines = rs_pen_height(ui, pen, room, NAME_LINES, entry->name) - rs_type_leading(pen.type);
        if (width > rs_box_width(row))
            row = rs_box_cut_top(&column, ROW_HEIGHT + fmaxf(more_lines, 0));
        boxes[index] = rs_box_cut_left(&row, width);
        row.left += BETWEEN_ENTRIES;
    }
    return column.top - top;
}

float rs_section_legend_height(rs_ui *ui, const rs_desk *desk, rs_box column)
{
    rs_legend legend = rs_stage_legend(desk->panes[0].stage, &desk->view);
    rs_box boxes[RS_LEGEND_ENTRIES];
    return RS_SECTION_HEADING + arrange(ui, &legend, column, boxes);
}

static void show_ramp(rs_ui *ui, rs_box strip)
{
    for (size_t stop = 0; stop + 1 < RS_RAMP_STOPS; stop++)
        rs_toolkit_gradient(ui->toolkit, rs_box_cut_left(&strip, RAMP_WIDTH / (RS_RAMP_STOPS - 1)),
                            ui->palette->ramp[stop], ui->palette->ramp[stop + 1]);
}

static void show_sample(rs_ui *ui, const rs_legend_entry *entry, rs_box *box)
{
    if (entry->shape == RS_LEGEND_RAMP) {
        show_ramp(ui, rs_box_band(rs_box_cut_left(box, sample_room(entry)), SAMPLE_WIDTH));
        return;
    }
    if (entry->shape == RS_LEGEND_SWATCH) {
        rs_ui_swatch(ui, box, entry->colors[0], entry->colors[1]);
        return;
    }
    rs_box sample = rs_box_cut_left(box, RS_UI_SWATCH);
    sample = rs_box_cut_left(&sample, SAMPLE_WIDTH);
    if (entry->shape == RS_LEGEND_LINE) {
        rs_toolkit_fill(ui->toolkit, rs_box_band(sample, 2), 0, entry->colors[0]);
        return;
    }
    rs_point middle = rs_box_middle(sample);
    rs_point corners[] = {{middle.x, middle.y - SAMPLE_WIDTH / 2},
                          {sample.right, middle.y},
                          {middle.x, middle.y + SAMPLE_WIDTH / 2},
                          {sample.left, middle.y}};
    rs_toolkit_path(ui->toolkit, corners, RS_COUNT(corners), 0, entry->colors[0]);
}

static bool switches(const rs_legend_entry *entry)
{
    return entry->state != RS_STATES || entry->overlay;
}

static void show_entry(rs_ui *ui, rs_desk *desk, const rs_legend_entry *entry, size_t index, rs_box box)
{
    bool filters = switches(entry);
    rs_box reach = rs_box_inset(box, -BETWEEN_ENTRIES / 2, 0);
    rs_touch touch = rs_ui_touch(ui, "entry", index, reach, filters ? RS_CURSOR_HAND : RS_CURSOR_ARROW,
                                 filters ? "Click: hide this, or show it again" : NULL);
    if (touch.hovered)
        snprintf(ui->tip.title, sizeof ui->tip.title, "%s", entry->meaning);
    if (touch.hovered && filters)
        rs_toolkit_fill(ui->toolkit, reach, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->text, 0.08F));
    if (touch.clicked && entry->overlay)
        desk->view.hidden_overlays ^= entry->overlay;
    else if (touch.clicked && filters)
        rs_view_toggle_state(&desk->view, entry->state);

    rs_pen pen = entry->hidden ? rs_pen_faint(ui, RS_TYPE_SMALL) : rs_pen_plain(ui, RS_TYPE_SMALL);
    rs_box line = {box.left, box.top, box.right, box.top + ROW_HEIGHT};
    show_sample(ui, entry, &line);
    rs_box lines = rs_box_band(line, rs_type_leading(pen.type));
    rs_pen_wrap(ui, pen, &lines, NAME_LINES, entry->name);
    if (entry->hidden)
        rs_toolkit_fill(ui->toolkit, rs_box_band(line, 1), 0, pen.color);
}

void rs_section_legend(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_legend legend = rs_stage_legend(desk->panes[0].stage, &desk->view);
    rs_box heading = rs_section_heading(ui, column, "Legend");
    rs_paints_show_button(ui, &heading);
    bool filters = false;
    for (size_t index = 0; index < legend.count; index++)
        filters |= switches(&legend.entries[index]);
    if (filters)
        rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), heading, "a click filters");
    rs_box boxes[RS_LEGEND_ENTRIES];
    column->top += arrange(ui, &legend, *column, boxes);
    for (size_t index = 0; index < legend.count; index++)
        show_entry(ui, desk, &legend.entries[index], index, boxes[index]);
}
