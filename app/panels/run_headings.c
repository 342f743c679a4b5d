/* Above each of two runs: which it is, and how the second is aligned with the first. */
#include <math.h>

#include "app/panels/button.h"
#include "app/panels/menu.h"
#include "app/panels/panels.h"
#include "app/panels/sections.h"

static const float WIDTH_FOR_WORDS = 640; /* of a heading whose button has a text */

typedef struct alignment {
    const char *text;
    const char *state; /* for the button */
    bool possible;
    rs_time moments[RS_RUNS];
} alignment;

enum { AT_STARTS, AT_ENDS, AT_SELECTED_STARTS, AT_SELECTED_ENDS, ALIGNMENTS };

static void list_alignments(rs_desk *desk, alignment all[ALIGNMENTS])
{
    const rs_pair *pair = &desk->second.pair;
    const rs_window *spans = pair->spans;
    rs_window first = {0};
    rs_window second = {0};
    bool known = rs_stage_extent(desk->panes[RS_PANE_MAIN].stage, &desk->view.selection, &first);
    known = rs_stage_extent(desk->panes[RS_PANE_SECOND].stage, &desk->view.pairing.selection, &second) && known;
    all[AT_STARTS] = (alignment){"Where the runs start", "Aligned at the start", true, {spans[0].from, spans[1].from}};
    all[AT_ENDS] = (alignment){"Where the runs end", "Aligned at the end", true, {spans[0].to, spans[1].to}};
    all[AT_SELECTED_STARTS] =
        (alignment){"Where the selections start", "Aligned at the selections", known, {first.from, second.from}};
    all[AT_SELECTED_ENDS] =
        (alignment){"Where the selections end", "Aligned at the selections", known, {first.to, second.to}};
}

static bool holds(const alignment *way, const rs_view *view)
{
    return way->possible && way->moments[RS_RUN_SECOND] - way->moments[RS_RUN_FIRST] == view->pairing.shift;
}

static void show_align_button(rs_ui *ui, rs_desk *desk, const alignment all[ALIGNMENTS], rs_box *row)
{
    rs_button button = {"align",
                        .icon = RS_ICON_DOWN,
                        .text = "Aligned at an event",
                        .look = RS_BUTTON_RAISED,
                        .tip = "Select an event in each run, and put one below the other",
                        .small = true};
    for (size_t way = ALIGNMENTS; way > 0; way--)
        button.text = holds(&all[way - 1], &desk->view) ? all[way - 1].state : button.text;
    if (rs_box_width(*row) < WIDTH_FOR_WORDS) {
        button.tip = button.text;
        button.text = NULL;
    }
    rs_box anchor = *row;
    bool clicked = rs_button_right(ui, row, &button);
    anchor.left = row->right;
    if (clicked)
        rs_menu_toggle(ui, "align", 0, anchor);
}

static void show_align_menu(rs_ui *ui, rs_desk *desk, const alignment all[ALIGNMENTS])
{
    rs_menu_item items[ALIGNMENTS];
    size_t count = 0;
    for (; count < ALIGNMENTS && all[count].possible; count++)
        items[count] = (rs_menu_item){all[count].text, .checked = holds(&all[count], &desk->view)};
    if (count < ALIGNMENTS)
        items[count++] = (rs_menu_item){"To align at an event, first click it in each run", .heading = true};
    size_t chosen = rs_menu_show(ui, items, count);
    if (chosen < count)
        rs_pair_align(&desk->second.pair, &desk->view, all[chosen].moments[RS_RUN_FIRST],
                      all[chosen].moments[RS_RUN_SECOND]);
}

static void write_run(rs_ui *ui, const rs_desk *desk, size_t run, rs_box row)
{
    static const char *const roles[][RS_RUNS] = {{"First", "Second"}, {"Measured", "Predicted"}};
    const rs_pair *pair = &desk->second.pair;
    rs_time first = pair->spans[RS_RUN_FIRST].to - pair->spans[RS_RUN_FIRST].from;
    rs_time length = pair->spans[run].to - pair->spans[run].from;
    char figures[3 * sizeof(rs_label)];
    int used = snprintf(figures, sizeof figures, "%s", rs_label_time(length).text);
    bool ended = rs_summary_complete(rs_source_summary(desk->source)) &&
                 rs_summary_complete(rs_source_summary(desk->second.study->source));
    if (length != first && first > 0 && ended)
        snprintf(figures + used, sizeof figures - (size_t)used, ", %s %s",
                 rs_label_share(fabs((double)(length - first)) / (double)first).text,
                 length < first ? "shorter" : "longer");
    rs_pen faint = rs_pen_faint(ui, RS_TYPE_SMALL);
    rs_pen_write_cut(ui, faint, &row, roles[desk->second.predicted][run]);
    row.left += RS_UI_GAP;
    const char *caveat = run == RS_RUN_FIRST ? desk->caveat.text : desk->second.caveat.text;
    float spared = ceilf(rs_pen_measure(ui, faint, figures)) + 2 * RS_UI_GAP + (*caveat ? RS_ICON_SIZE + 1 : 1);
    rs_box name = row;
    name.right = fmaxf(name.right - spared, name.left + rs_box_width(row) / 4);
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_STRONG), &name, pair->names[run]);
    row.left = name.left + RS_UI_GAP;
    rs_pen_write_cut(ui, faint, &row, figures);
    row.left += RS_UI_GAP;
    if (*caveat && rs_box_width(row) >= RS_ICON_SIZE)
        rs_section_write_caveat(ui, row, caveat);
}

void rs_panel_run_headings(rs_ui *ui, rs_desk *desk, const rs_box boxes[RS_RUNS])
{
    alignment all[ALIGNMENTS];
    list_alignments(desk, all);
    for (size_t run = 0; run < RS_RUNS; run++) {
        rs_toolkit_begin_area(ui->toolkit, run == RS_RUN_FIRST ? "first run" : "second run", boxes[run], RS_AREA_FIXED);
        rs_ui_rule_above(ui, boxes[run]);
        rs_box row = rs_box_inset(boxes[run], RS_UI_GAP + 2, 0);
        if (run == RS_RUN_SECOND)
            show_align_button(ui, desk, all, &row);
        write_run(ui, desk, run, row);
        rs_toolkit_end_area(ui->toolkit);
    }
    if (rs_menu_is_open(ui, "align", 0))
        show_align_menu(ui, desk, all);
}
