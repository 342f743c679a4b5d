/* How much of the ranks' time in the visible window is useful, and the two factors of that. */
#include <math.h>

#include "app/panels/sections.h"

static const float HEIGHT = 46;
static const float FIGURE_WIDTH = 92;
static const float METER_HEIGHT = 3;

static const double LEAST_SHARE = 1e-3; /* less would not fit */

static const struct factor {
    const char *column;
    const char *name;
    const char *meaning;
} parallel = {"parallel", "Parallel efficiency", "The share of all rank time that is spent outside MPI"},
  factors[] = {
      {"load_balance", "Load balance", "The mean useful time of a rank over the largest"},
      {"communication", "Communication", "The useful time of the busiest rank over the time that passes"},
};

static rs_label percent(double share)
{
    if (isnan(share))
        return (rs_label){"–"};
    return rs_label_share(share < LEAST_SHARE ? 0 : share);
}

static double explain(rs_ui *ui, const rs_answer *answer, const struct factor *factor, rs_box box)
{
    double share = answer && answer->table.row_count ? rs_table_get(&answer->table, 0, factor->column).number : NAN;
    if (rs_toolkit_touch(ui->toolkit, factor->column, 0, box).hovered && !isnan(share)) {
        snprintf(ui->tip.title, sizeof ui->tip.title, "%s: %.2f%%", factor->name, 100 * share);
        rs_ui_add_fact(ui, "Means", factor->meaning);
    }
    return share;
}

void rs_section_efficiency(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_box heading = rs_section_heading(ui, column, "Efficiency");
    rs_query query = {.kind = RS_QUERY_MODULE, .limit = 1, .module = "efficiency", .option = RS_WITHOUT_REPLAY};
    const rs_answer *answer = rs_section_ask(ui, desk, "efficiency panel", query, &heading);
    char scope[2 * sizeof(rs_label)];
    rs_window time = rs_section_time(desk);
    snprintf(scope, sizeof scope, "in %s visible %s", desk->second.study ? "its" : "the",
             rs_label_time(time.to - time.from).text);
    const rs_summary *summary = rs_source_summary(desk->source);
    bool cut_off = summary->problems[RS_PROBLEM_UNFINISHED_RANKS] > 0 && time.to >= summary->duration;
    rs_pen_write(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->faint_text, .align = 1}, heading,
                 cut_off ? "only up to the last event" : scope);

    rs_box box = rs_box_cut_top(column, HEIGHT);
    rs_box figure = rs_box_cut_left(&box, FIGURE_WIDTH);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_FIGURE), figure, percent(explain(ui, answer, &parallel, figure)).text);
    for (size_t index = 0; index < RS_COUNT(factors); index++) {
        rs_box row = rs_box_cut_top(&box, HEIGHT / 2);
        double share = explain(ui, answer, &factors[index], row);
        rs_ui_meter(ui, rs_box_cut_bottom(&row, METER_HEIGHT), share, ui->palette->accent);
        rs_pen_write_cut(ui, rs_pen_figures(rs_pen_plain(ui, RS_TYPE_SMALL)), &row, percent(share).text);
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), row, factors[index].name);
    }
}
