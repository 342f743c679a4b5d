/* The regions that take the most time in the visible window. */
#include <string.h>

#include "app/panels/sections.h"

enum { FEWEST_ROWS = 6 };

static const float ROW_HEIGHT = 26;
static const float TIME_WIDTH = 66;
static const float SHARE_WIDTH = 44;
static const float METER_HEIGHT = 2;
static const double LEAST_SHARE = 1e-3; /* that is worth a figure */

/* A table names its regions, and colours need their numbers. */
static void identify_regions(rs_desk *desk, const rs_answer *profile)
{
    rs_digests *digests = &desk->digests;
    uint32_t count = rs_source_summary(desk->source)->region_count;
    digests->profile_stamp = profile->serial + 1;
    for (size_t row = 0; row < RS_MIN(profile->table.row_count, RS_PROFILE_ROWS); row++) {
        const char *name = rs_table_get(&profile->table, row, "region").text;
        uint32_t region = count - 1;
        while (region > RS_REGION_UNNAMED && strcmp(rs_source_region(desk->source, region).name, name) != 0)
            region--;
        digests->profile_regions[row] = region;
    }
}

static void explain(rs_ui *ui, const rs_table *table, size_t row, rs_color color)
{
    static const struct {
        const char *column;
        const char *name;
    } times[] = {{"exclusive_s", "Own time"},
                 {"inclusive_s", "With callees"},
                 {"min_s", "Shortest"},
                 {"mean_s", "Mean"},
                 {"max_s", "Longest"}};
    snprintf(ui->tip.title, sizeof ui->tip.title, "%s", rs_table_get(table, row, "region").text);
    ui->tip.color = color;
    rs_ui_add_fact(ui, "Calls", rs_label_count((uint64_t)rs_table_get(table, row, "calls").integer).text);
    for (size_t index = 0; index < RS_COUNT(times); index++)
        rs_ui_add_fact(ui, times[index].name,
                       rs_label_seconds(rs_table_get(table, row, times[index].column).number).text);
}

static void show_row(rs_ui *ui, rs_desk *desk, const rs_answer *profile, size_t row, rs_box box)
{
    uint32_t number = desk->digests.profile_regions[row];
    rs_region region = rs_source_region(desk->source, number);
    rs_color color = rs_dyes_color(&desk->view.dyes, desk->view.theme, region);
    rs_window window = profile->query.window;
    double seconds = rs_table_get(&profile->table, row, "exclusive_s").number;
    double share = seconds / (rs_seconds(window.to - window.from) * desk->ranks->count);

    rs_box reach = rs_box_inset(box, -RS_UI_GAP / 2, 0);
    rs_touch touch =
        rs_ui_touch(ui, "region", row, reach, RS_CURSOR_HAND, "Click: go to its longest call in the visible time");
    if (touch.hovered) {
        rs_toolkit_fill(ui->toolkit, reach, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->text, 0.06F));
        explain(ui, &profile->table, row, color);
    }
    if (touch.clicked)
        rs_desk_find(desk, number, window);

    box.bottom -= METER_HEIGHT;
    rs_ui_meter(ui, rs_box_cut_bottom(&box, METER_HEIGHT), share, color);
    rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), rs_box_cut_right(&box, SHARE_WIDTH),
                 share < LEAST_SHARE ? "" : rs_label_share(share).text);
    rs_pen_write(ui, rs_pen_figures(rs_pen_plain(ui, RS_TYPE_SMALL)), rs_box_cut_right(&box, TIME_WIDTH),
                 rs_label_seconds(seconds).text);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_SMALL), box, region.name);
}

void rs_section_profile(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_box heading = rs_section_heading(ui, column, "Profile");
    rs_query query = {.kind = RS_QUERY_MODULE, .limit = RS_PROFILE_ROWS, .module = "profile"};
    const rs_answer *profile = rs_section_ask(ui, desk, "profile panel", query, &heading);
    rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), heading, "own time, all ranks");
    if (!profile) {
        rs_section_remark(ui, column, "Reading the visible calls…");
        return;
    }
    if (desk->digests.profile_stamp != profile->serial + 1)
        identify_regions(desk, profile);
    if (profile->table.row_count == 0)
        rs_section_remark(ui, column, "No calls in the visible time.");
    for (size_t row = 0; row < RS_MIN(profile->table.row_count, RS_PROFILE_ROWS); row++)
        if (row < FEWEST_ROWS || rs_box_height(*column) >= ROW_HEIGHT)
            show_row(ui, desk, profile, row, rs_box_cut_top(column, ROW_HEIGHT));
}
