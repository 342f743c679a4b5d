/* The findings of the whole study. One at a time is unfolded, so that the sections below stay within reach. */
#include "app/panels/actions.h"
#include "app/panels/sections.h"

enum { TITLE_LINES = 2, TEXT_LINES = 16 };

static const float COST_HEIGHT = 26;
static const float CHEVRON_REACH = 4;
static const float CHEVRON_STROKE = 1.5F;

static void write_prose(rs_ui *ui, rs_pen pen, rs_box *column, const char *text)
{
    char *plain = rs_finding_plain(text);
    column->top += RS_UI_GAP / 2;
    rs_pen_wrap(ui, pen, column, TEXT_LINES, plain);
    free(plain);
}

static void draw_chevron(rs_ui *ui, rs_box box, bool unfolded)
{
    rs_point middle = rs_box_middle(box);
    float drop = (unfolded ? -CHEVRON_REACH : CHEVRON_REACH) / 2;
    rs_point points[] = {{middle.x - CHEVRON_REACH, middle.y - drop, 0},
                         {middle.x, middle.y + drop, 0},
                         {middle.x + CHEVRON_REACH, middle.y - drop, 0}};
    rs_toolkit_path(ui->toolkit, points, RS_COUNT(points), CHEVRON_STROKE, ui->palette->faint_text);
}

static void write_details(rs_ui *ui, const rs_finding_row *finding, rs_box *column)
{
    rs_pen advice = {.type = RS_TYPE_SMALL, .color = rs_color_mix(ui->palette->accent, ui->palette->text, 0.25F)};
    write_prose(ui, rs_pen_plain(ui, RS_TYPE_SMALL), column, finding->text);
    write_prose(ui, advice, column, finding->advice);
    if (*finding->prediction)
        write_prose(ui, rs_pen_plain(ui, RS_TYPE_SMALL), column, finding->prediction);
}

static void write_title(rs_ui *ui, rs_finding_list *diagnosis, const rs_finding_row *finding, size_t row,
                        rs_box *column)
{
    bool unfolded = diagnosis->unfolded == row;
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_BODY);
    rs_phrase title = rs_finding_heading(finding);
    float width = rs_box_width(*column) - RS_ICON_SIZE;
    rs_box box = rs_box_cut_top(column, rs_pen_height(ui, pen, width, TITLE_LINES, title.text));
    rs_box reach = rs_box_inset(box, -RS_UI_GAP / 2, 0);
    rs_touch touch = rs_ui_touch(ui, "finding's title", row, reach, RS_CURSOR_HAND,
                                 unfolded ? "Click: fold this finding away" : "Click: read this finding");
    if (touch.hovered) {
        rs_toolkit_fill(ui->toolkit, reach, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->text, 0.06F));
        snprintf(ui->tip.title, sizeof ui->tip.title, "%s", finding->title);
        rs_ui_add_fact(ui, "Who", rs_finding_ranks(finding).text);
        if (*finding->region)
            rs_ui_add_fact(ui, "Where", finding->region);
        rs_ui_add_fact(ui, "When", rs_finding_period(finding).text);
    }
    if (touch.clicked)
        diagnosis->unfolded = unfolded ? SIZE_MAX : row;
    draw_chevron(ui, rs_box_cut_right(&box, RS_ICON_SIZE), unfolded);
    rs_pen_wrap(ui, pen, &box, TITLE_LINES, title.text);
}

static void show_finding(rs_ui *ui, rs_desk *desk, size_t row, rs_box *column)
{
    rs_finding_list *diagnosis = &desk->diagnosis;
    rs_finding_row finding = rs_finding_row_at(diagnosis->findings, row);
    write_title(ui, diagnosis, &finding, row, column);
    rs_box line = rs_box_cut_top(column, COST_HEIGHT);
    rs_wish wish = rs_section_wish(ui, &line, "finding", row);
    rs_pen_write(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->caused[0]}, line,
                 rs_finding_cost(&finding).text);
    if (diagnosis->unfolded == row)
        write_details(ui, &finding, column);
    if (wish == RS_WISH_NOTHING)
        return;
    rs_desk_show_finding(desk, row);
    if (wish == RS_WISH_HEAR)
        rs_desk_hear(desk);
}

void rs_section_findings(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    const rs_finding_list *diagnosis = &desk->diagnosis;
    rs_box heading = rs_section_heading(ui, column, "Findings");
    rs_action_button(ui, desk, RS_ACTION_TOUR, (rs_button){.text = "Tour", .look = RS_BUTTON_RAISED}, rs_button_right,
                     &heading);
    heading.right -= RS_UI_GAP;
    char scope[2 * sizeof(rs_label)];
    rs_window whole = rs_view_own_time(&desk->view, desk->view.bounds);
    snprintf(scope, sizeof scope, "in all %s", rs_label_time(whole.to - whole.from).text);
    rs_pen_write(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->faint_text, .align = 1}, heading, scope);
    if (!diagnosis->findings) {
        const rs_error *failure = rs_asker_error(diagnosis->asker);
        rs_section_remark(ui, column, failure ? failure->message : "Working out who made whom wait…");
        return;
    }
    if (diagnosis->findings->row_count == 0) {
        bool healthy = diagnosis->verdict.kind == RS_VERDICT_HEALTHY;
        rs_pen pen = {.type = RS_TYPE_BODY, .color = healthy ? ui->palette->accent : ui->palette->caution};
        rs_pen_wrap(ui, pen, column, TITLE_LINES, diagnosis->verdict.title.text);
        rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_SMALL), column, TEXT_LINES, diagnosis->verdict.text);
    }
    for (size_t row = 0; row < diagnosis->findings->row_count; row++) {
        column->top += row > 0 ? RS_UI_GAP : 0;
        show_finding(ui, desk, row, column);
    }
}
