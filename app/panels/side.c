/* The side panel: a column of sections that scrolls, above the legend. */
#include <string.h>

#include "app/panels/button.h"
#include "app/panels/panels.h"
#include "app/panels/sections.h"

enum { REMARK_LINES = 3, CAVEAT_LINES = 6, FADE_POINTS = 18 };

static const float AFTER_SECTION = 12;

rs_box rs_section_heading(rs_ui *ui, rs_box *column, const char *title)
{
    rs_box line = rs_box_cut_top(column, RS_SECTION_HEADING);
    rs_ui_rule_above(ui, rs_box_inset(line, -RS_UI_MARGIN, 0));
    line.top += RS_UI_GAP / 2;
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_STRONG), &line, title);
    return line;
}

void rs_section_remark(rs_ui *ui, rs_box *column, const char *text)
{
    rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_SMALL), column, REMARK_LINES, text);
}

rs_wish rs_section_wish(rs_ui *ui, rs_box *row, const char *name, size_t number)
{
    rs_button hear = {name, 2 * number, .text = "Hear", .look = RS_BUTTON_RAISED, .tip = "Play it in a loop"};
    rs_button show = {name, 2 * number + 1, .text = "Show", .look = RS_BUTTON_RAISED,
                      .tip = "Go to where it shows best"};
    rs_wish wish = rs_button_right(ui, row, &hear) ? RS_WISH_HEAR : RS_WISH_NOTHING;
    if (rs_button_right(ui, row, &show))
        wish = RS_WISH_SHOW;
    row->right -= RS_UI_GAP;
    return wish;
}

rs_window rs_section_time(const rs_desk *desk)
{
    return rs_view_own_time(&desk->view, desk->examined);
}

const rs_answer *rs_section_ask(rs_ui *ui, rs_desk *desk, const char *slot, rs_query query, rs_box *heading)
{
    query.window = rs_section_time(desk);
    query.ranks = desk->ranks;
    memcpy(query.filter, desk->view.filter, sizeof query.filter);
    const rs_answer *answer = rs_asker_get(desk->asker, slot, 0, &query);
    rs_window visible = rs_view_own_time(&desk->view, desk->view.window);
    if (!answer || answer->query.window.from != visible.from || answer->query.window.to != visible.to ||
        strcmp(answer->query.filter, query.filter) != 0) {
        rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), *heading, "updating");
        heading->right = heading->left;
    }
    return answer;
}

void rs_section_caveat(rs_ui *ui, const rs_desk *desk, rs_box *column)
{
    rs_pen pen = {.type = RS_TYPE_SMALL, .color = ui->palette->caution};
    float indent = RS_ICON_SIZE + RS_UI_GAP;
    float height = rs_pen_height(ui, pen, rs_box_width(*column) - indent, CAVEAT_LINES, desk->caveat.text);
    rs_box box = rs_box_cut_top(column, height + 2 * RS_UI_GAP);
    rs_toolkit_fill(ui->toolkit, rs_box_inset(box, -RS_UI_MARGIN, 0), 0, rs_ui_tint(ui, pen.color, 0.1F));
    rs_ui_rule_above(ui, rs_box_inset(box, -RS_UI_MARGIN, 0));
    box.top += RS_UI_GAP;
    rs_box icon = {box.left, box.top, box.left + RS_ICON_SIZE, box.top + rs_type_leading(pen.type)};
    rs_icon_draw(ui, RS_ICON_CAUTION, icon, pen.color);
    box.left += indent;
    rs_pen_wrap(ui, pen, &box, CAVEAT_LINES, desk->caveat.text);
}

void rs_section_write_caveat(rs_ui *ui, rs_box row, const char *caveat)
{
    rs_pen pen = {.type = RS_TYPE_SMALL, .color = ui->palette->caution};
    if (rs_pen_measure(ui, pen, caveat) <= rs_box_width(row)) {
        rs_pen_write(ui, pen, row, caveat);
        return;
    }
    rs_box sign = rs_box_cut_left(&row, RS_ICON_SIZE);
    rs_icon_draw(ui, RS_ICON_CAUTION, sign, pen.color);
    if (rs_toolkit_touch(ui->toolkit, "caveat", 0, sign).hovered)
        snprintf(ui->tip.title, sizeof ui->tip.title, "%.*s", (int)sizeof ui->tip.title - 1, caveat);
}

void rs_section_fade_bottom(rs_ui *ui, rs_box box)
{
    for (int line = FADE_POINTS; line > 0; line--)
        rs_toolkit_fill(ui->toolkit, rs_box_cut_bottom(&box, 1), 0,
                        rs_color_faded(ui->palette->surface, (float)line / FADE_POINTS));
}

static void show_absence(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_section_heading(ui, column, "No figures");
    rs_section_remark(ui, column, "The first run is outside the visible time.");
}

static void show_run(rs_ui *ui, const rs_desk *desk, rs_box box)
{
    rs_toolkit_begin_area(ui->toolkit, "run of the figures", box, RS_AREA_FIXED);
    rs_ui_rule_above(ui, box);
    rs_ui_rule_beside(ui, box);
    rs_box row = rs_box_inset(box, RS_UI_MARGIN, 0);
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_STRONG), &row, "First run");
    row.left += RS_UI_GAP;
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), row, desk->name);
    rs_toolkit_end_area(ui->toolkit);
}

static void show_sections(rs_ui *ui, rs_desk *desk, rs_box box)
{
    /* What was clicked must be in sight, but a section must not move from under its own buttons. */
    bool leads = desk->picked && rs_desk_focus(desk).view.selection.kind != RS_PICK_NOTHING;
    rs_window time = rs_section_time(desk);
    bool present = time.from < time.to;
    void (*const sections[])(rs_ui *, rs_desk *, rs_box *) = {rs_section_search,
                                                              leads ? rs_section_selection : NULL,
                                                              rs_section_findings,
                                                              present ? rs_section_efficiency : show_absence,
                                                              present ? rs_section_culprits : NULL,
                                                              rs_section_abnormal,
                                                              leads ? NULL : rs_section_selection,
                                                              present ? rs_section_profile : NULL};
    rs_box column = rs_box_inset(box, RS_UI_MARGIN, 0);
    column.top = rs_toolkit_begin_area(ui->toolkit, "sections", box, RS_AREA_SCROLLING);
    column.bottom = column.top + rs_box_height(box) - AFTER_SECTION;
    if (desk->caveat.text[0])
        rs_section_caveat(ui, desk, &column);
    for (size_t index = 0; index < RS_COUNT(sections); index++) {
        float top = column.top;
        if (sections[index])
            sections[index](ui, desk, &column);
        column.top += column.top > top ? AFTER_SECTION : 0;
    }
    if (column.top > box.bottom + 1)
        rs_section_fade_bottom(ui, box);
    rs_ui_rule_beside(ui, box);
    rs_toolkit_extend_area(ui->toolkit, column.top);
    rs_toolkit_end_area(ui->toolkit);
}

void rs_panel_legend(rs_ui *ui, rs_desk *desk, rs_box *side)
{
    float height = rs_section_legend_height(ui, desk, rs_box_inset(*side, RS_UI_MARGIN, 0));
    rs_box legend = rs_box_cut_bottom(side, height + RS_UI_GAP);
    rs_toolkit_begin_area(ui->toolkit, "legend", legend, RS_AREA_FIXED);
    rs_ui_rule_beside(ui, legend);
    legend = rs_box_inset(legend, RS_UI_MARGIN, 0);
    rs_section_legend(ui, desk, &legend);
    rs_toolkit_end_area(ui->toolkit);
}

void rs_panel_side(rs_ui *ui, rs_desk *desk, rs_box box)
{
    rs_panel_legend(ui, desk, &box);
    if (desk->second.study)
        show_run(ui, desk, rs_box_cut_top(&box, RS_UI_CONTROL));
    show_sections(ui, desk, box);
}
