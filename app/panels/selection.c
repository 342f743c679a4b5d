/* The side panel's section on the selection: its portrait, the buttons that lead on from it, and its source. */
#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/sections.h"
#include "scenes/portrait.h"

enum { TITLE_LINES = 4, VALUE_LINES = 4 };

static const float NAMES_WIDTH = 94;
static const float LINE_NUMBERS_WIDTH = 30;
static const float BETWEEN_PARTS = 5;

static void show_title(rs_ui *ui, const rs_portrait *portrait, rs_box *column)
{
    rs_box title = *column;
    title.bottom = title.top + rs_type_leading(RS_TYPE_STRONG);
    if (portrait->color.alpha)
        rs_ui_swatch(ui, &title, portrait->color, portrait->color);
    rs_pen_wrap(ui, rs_pen_plain(ui, RS_TYPE_STRONG), &title, TITLE_LINES, portrait->title);
    column->top = title.top + BETWEEN_PARTS;
}

/* True if it was clicked. A name that is too long for its column has a line of its own. */
static bool show_line(rs_ui *ui, const rs_portrait_line *line, size_t number, rs_box *column)
{
    rs_pen faint = rs_pen_faint(ui, RS_TYPE_SMALL);
    rs_pen pen = {RS_TYPE_SMALL, line->lead ? ui->palette->accent : ui->palette->text};
    if (!*line->value) {
        column->top += RS_UI_GAP;
        rs_pen_wrap(ui, rs_pen_plain(ui, RS_TYPE_CAPTION), column, 1, line->name);
        return false;
    }
    bool apart = rs_pen_measure(ui, faint, line->name) > NAMES_WIDTH - BETWEEN_PARTS;
    if (apart)
        rs_pen_wrap(ui, faint, column, 1, line->name);
    rs_box row =
        rs_box_cut_top(column, rs_pen_height(ui, pen, rs_box_width(*column) - NAMES_WIDTH, VALUE_LINES, line->value));
    rs_touch touch = {0};
    if (line->lead)
        touch = rs_ui_touch(ui, "lead", number, row, RS_CURSOR_HAND, "Click: go there");
    if (touch.hovered)
        rs_toolkit_fill(ui->toolkit, rs_box_inset(row, -RS_UI_GAP / 2, 0), RS_UI_RADIUS / 2,
                        rs_ui_tint(ui, ui->palette->text, 0.06F));
    rs_box name = rs_box_cut_left(&row, NAMES_WIDTH);
    rs_pen_wrap(ui, faint, &name, 1, apart ? "" : line->name);
    rs_pen_wrap(ui, pen, &row, VALUE_LINES, line->value);
    return touch.clicked;
}

static void show_code(rs_ui *ui, const rs_snippet *snippet, rs_code_place place, rs_box *column)
{
    float leading = rs_type_leading(RS_TYPE_SMALL);
    rs_box box =
        rs_box_cut_top(column, (float)(snippet->count + (snippet->left_out > 0)) * leading + 2 * BETWEEN_PARTS);
    box = rs_box_inset(box, -RS_UI_GAP / 2, 0);
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, ui->palette->background);
    box.top += BETWEEN_PARTS;
    for (uint32_t index = 0; index < snippet->count; index++) {
        rs_box row = rs_box_cut_top(&box, leading);
        rs_label number;
        snprintf(number.text, sizeof number.text, "%u", snippet->first_line + index);
        if (snippet->first_line + index == place.first_line)
            rs_toolkit_fill(ui->toolkit, row, 0, rs_color_faded(ui->palette->accent, 0.17F));
        if (rs_ui_touch(ui, "code", index, row, RS_CURSOR_ARROW, snippet->path).hovered)
            snprintf(ui->tip.title, sizeof ui->tip.title, "%.*s", (int)sizeof ui->tip.title - 1,
                     snippet->lines[index] + strspn(snippet->lines[index], " "));
        rs_pen figures = rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL));
        rs_pen_write(ui, figures,
                     rs_box_cut_left(&row, fmaxf(LINE_NUMBERS_WIDTH, rs_pen_measure(ui, figures, number.text))),
                     number.text);
        rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_SMALL), rs_box_inset(row, RS_UI_GAP, 0), snippet->lines[index]);
    }
    char rest[2 * sizeof(rs_label)];
    snprintf(rest, sizeof rest, "… %u more line%s, to %u", snippet->left_out, rs_plural(snippet->left_out),
             snippet->first_line + snippet->count - 1 + snippet->left_out);
    box.left += LINE_NUMBERS_WIDTH + RS_UI_GAP;
    if (snippet->left_out > 0)
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), rs_box_cut_top(&box, leading), rest);
}

static void show_source(rs_ui *ui, const rs_stage_parameters *trace, uint32_t number, rs_box *column)
{
    const rs_snippet *snippet = rs_result_ask(trace->asker, "snippet", &(rs_query){RS_QUERY_SNIPPET, .place = number});
    column->top += BETWEEN_PARTS;
    if (snippet && snippet->state == RS_SNIPPET_READ)
        show_code(ui, snippet, rs_source_place(trace->source, number), column);
    else if (snippet && snippet->state == RS_SNIPPET_SHORT)
        rs_section_remark(
            ui, column,
            "The file that was found ends before that line. Name the right one's folder with --source DIR.");
    else if (snippet)
        rs_section_remark(ui, column,
                          "To see the lines, put the file beside the trace, or name its folder with --source DIR.");
}

static void show_buttons(rs_ui *ui, rs_desk *desk, const rs_focus *focus, rs_box row)
{
    rs_button button = {.icon = RS_ICON_LEFT, .look = RS_BUTTON_RAISED, .small = true};
    rs_action_button(ui, desk, RS_ACTION_PREVIOUS_EVENT, button, rs_button_left, &row);
    button.icon = RS_ICON_RIGHT;
    rs_action_button(ui, desk, RS_ACTION_NEXT_EVENT, button, rs_button_left, &row);
    rs_leads leads;
    bool leads_on = rs_desk_leads(desk, focus, &leads) && leads.count > 0;
    rs_button follow = {.text = "Follow",
                        .look = leads_on ? RS_BUTTON_RAISED : RS_BUTTON_DISABLED,
                        .tip = leads_on ? leads.items[0].text : "It has no wait, message or collective to follow",
                        .small = true};
    rs_action_button(ui, desk, RS_ACTION_FOLLOW_LEAD, follow, rs_button_left, &row);
    button.icon = RS_ICON_COPY;
    rs_action_button(ui, desk, RS_ACTION_COPY_SELECTION, button, rs_button_right, &row);
    rs_action_button(ui, desk, RS_ACTION_WORST_WAIT,
                     (rs_button){.text = "Worst wait", .look = RS_BUTTON_RAISED, .small = true}, rs_button_right, &row);
}

static void show_portrait(rs_ui *ui, rs_desk *desk, const rs_focus *focus, rs_box *column)
{
    rs_portrait portrait;
    rs_portrait_make(&portrait, &focus->trace, &focus->view, &focus->view.selection);
    /* A section must not move from under its own buttons. */
    bool leads = desk->picked;
    show_buttons(ui, desk, focus, rs_box_cut_top(column, RS_UI_CONTROL));
    desk->picked = leads;
    column->top += BETWEEN_PARTS;
    show_title(ui, &portrait, column);
    for (size_t number = 0; number < portrait.count; number++) {
        if (!show_line(ui, &portrait.lines[number], number, column))
            continue;
        rs_pick pick = rs_pick_of_found(&focus->trace, portrait.lines[number].lead, focus->view.window);
        rs_desk_go_to(desk, &pick);
    }
    if (portrait.place != RS_NONE)
        show_source(ui, &focus->trace, portrait.place, column);
}

void rs_section_selection(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_focus focus = rs_desk_focus(desk);
    bool second = focus.pane == RS_PANE_SECOND;
    const char *title = !desk->second.study ? "Selection" : second ? "In the second run" : "In the first run";
    rs_box heading = rs_section_heading(ui, column, title);
    if (focus.view.selection.kind == RS_PICK_NOTHING) {
        rs_action_button(ui, desk, RS_ACTION_WORST_WAIT, (rs_button){.text = "Worst wait", .look = RS_BUTTON_RAISED},
                         rs_button_right, &heading);
        rs_section_remark(ui, column, "Click a call, a message, a mark or a rank.");
        return;
    }
    show_portrait(ui, desk, &focus, column);
    rs_button clear = {"clear selection", .text = "Clear", .look = RS_BUTTON_RAISED, .tip = "Select nothing"};
    if (rs_button_right(ui, &heading, &clear))
        *(second ? &desk->view.pairing.selection : &desk->view.selection) = (rs_pick){0};
    rs_action_button(ui, desk, RS_ACTION_FRAME, (rs_button){.text = "Frame", .look = RS_BUTTON_RAISED}, rs_button_right,
                     &heading);
}
