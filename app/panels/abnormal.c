/* The most abnormal visits of the visible window. The section is left out where there are none. */
#include "app/panels/actions.h"
#include "app/panels/sections.h"
#include "scenes/naming.h"

enum { MOST_ROWS = 3 };

static const float ROW_HEIGHT = 22;

static void show_stop(rs_ui *ui, rs_desk *desk, size_t stop, rs_box box)
{
    const rs_pick *pick = &desk->round.stops.items[stop].pick;
    rs_box reach = rs_box_inset(box, -RS_UI_GAP / 2, 0);
    rs_touch touch = rs_ui_touch(ui, "abnormal visit", stop, reach, RS_CURSOR_HAND, "Click: go to this visit");
    if (stop == rs_desk_selected_stop(desk))
        rs_toolkit_fill(ui->toolkit, reach, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->abnormal, 0.14F));
    else if (touch.hovered)
        rs_toolkit_fill(ui->toolkit, reach, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->text, 0.06F));
    if (touch.hovered)
        ui->tip = rs_stage_describe(desk->panes[RS_PANE_MAIN].stage, &desk->view, pick, RS_PICK_HOVERED);
    if (touch.clicked)
        rs_desk_show_stop(desk, stop);

    char excess[2 * sizeof(rs_label)];
    snprintf(excess, sizeof excess, "%s+%s", pick->oddity.repeats > 0 ? "often " : "",
             rs_label_time(pick->oddity.excess).text);
    rs_pen_write_cut(ui, rs_pen_figures((rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->abnormal}), &box, excess);
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_SMALL), &box, rs_label_rank(pick->rank).text);
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), rs_box_inset(box, RS_UI_GAP, 0),
                 rs_region_title(desk->source, pick->oddity.region));
}

static void write_progress(rs_ui *ui, const rs_desk *desk, rs_box heading)
{
    const rs_pins *stops = &desk->round.stops;
    size_t selected = rs_desk_selected_stop(desk);
    char text[2 * sizeof(rs_label)] = "updating";
    if (desk->round.current && selected < stops->count)
        snprintf(text, sizeof text, "%zu of %zu", selected + 1, stops->count);
    else if (desk->round.current)
        snprintf(text, sizeof text, "%s%zu", stops->more ? "worst " : "", stops->count);
    rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), rs_box_inset(heading, RS_UI_GAP, 0), text);
}

void rs_section_abnormal(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    size_t count = desk->round.stops.count;
    if (count == 0)
        return;
    rs_box heading = rs_section_heading(ui, column, "Abnormal visits");
    rs_action_button(ui, desk, RS_ACTION_NEXT_ABNORMAL, (rs_button){.text = "Next", .look = RS_BUTTON_RAISED},
                     rs_button_right, &heading);
    write_progress(ui, desk, heading);
    size_t selected = rs_desk_selected_stop(desk);
    size_t first = selected < count && selected >= MOST_ROWS ? selected + 1 - MOST_ROWS : 0;
    for (size_t stop = first; stop < RS_MIN(first + MOST_ROWS, count); stop++)
        show_stop(ui, desk, stop, rs_box_cut_top(column, ROW_HEIGHT));
}
