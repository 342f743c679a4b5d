#include "app/panels/layout.h"

#include <math.h>

#include "scenes/boxes.h"

static const float BAR_HEIGHT = 44;
static const float OVERVIEW_HEIGHT = 58;
static const float TOOLBAR_HEIGHT = 32;
static const float SIDE_SHARE = 0.22F;
static const float LESSON_SHARE = 0.3F;
static const float NARROWEST_SIDE = 284;
static const float WIDEST_SIDE = 380;
static const float LINKED_SHARE = 0.38F;

static const float CHART_HEADING_HEIGHT = 28;
static const float RUN_HEADING_HEIGHT = 26;
static const float SPLITTER_WIDTH = 5;
static const float FEW_CHARTS_SHARE = 0.42F;
static const float MANY_CHARTS_SHARE = 0.6F;
static const float BESIDE_TWO_RUNS = 0.75F;
static const float CHART_ASPECT = 2; /* width over height */

/* As many as make the charts largest. */
static uint32_t columns_for(rs_box dock, uint32_t count)
{
    uint32_t best = 1;
    float best_size = 0;
    for (uint32_t columns = 1; columns <= count; columns++) {
        uint32_t rows = (count + columns - 1) / columns;
        float size = fminf(rs_box_width(dock) / (float)columns / CHART_ASPECT, rs_box_height(dock) / (float)rows);
        if (size > best_size) {
            best = columns;
            best_size = size;
        }
    }
    return best;
}

static void place_chart(rs_window_layout *layout, uint32_t place, rs_box box)
{
    layout->headings[place] = rs_box_cut_top(&box, fminf(CHART_HEADING_HEIGHT, rs_box_height(box)));
    layout->panes[RS_PANE_FIRST_CHART + place] = box;
}

/* A last row with fewer charts gives them its whole width. */
static void fill_dock(rs_window_layout *layout, rs_box dock, uint32_t count)
{
    uint32_t columns = columns_for(dock, count);
    for (uint32_t first = 0; first < count; first += columns) {
        uint32_t rows_left = (count - first + columns - 1) / columns;
        rs_box row = rs_box_cut_top(&dock, roundf(rs_box_height(dock) / (float)rows_left));
        uint32_t end = RS_MIN(first + columns, count);
        for (uint32_t place = first; place < end; place++)
            place_chart(layout, place, rs_box_cut_left(&row, roundf(rs_box_width(row) / (float)(end - place))));
    }
}

static void cut_dock(rs_window_layout *layout, const rs_desk *desk, rs_box *rest)
{
    uint32_t count = desk->view.board.count;
    float share = desk->habits.charts_share;
    if (share == 0)
        share = (count > 2 ? MANY_CHARTS_SHARE : FEW_CHARTS_SHARE) * (desk->second.study ? BESIDE_TWO_RUNS : 1);
    bool beside = desk->habits.charts_beside;
    rs_box (*cut)(rs_box *, float) = beside ? rs_box_cut_right : rs_box_cut_bottom;
    fill_dock(layout, cut(rest, roundf(share * (beside ? rs_box_width(*rest) : rs_box_height(*rest)))), count);
    layout->splitter = cut(rest, SPLITTER_WIDTH);
}

/* Timelines are compared along time, and so stacked. A 3D scene needs its height more than its width. */
static void place_second_run(rs_window_layout *layout, bool beside, rs_box *rest)
{
    rs_box second = beside ? rs_box_cut_right(rest, roundf(rs_box_width(*rest) / 2))
                           : rs_box_cut_bottom(rest, roundf(rs_box_height(*rest) / 2));
    layout->run_headings[RS_RUN_FIRST] = rs_box_cut_top(rest, RUN_HEADING_HEIGHT);
    layout->run_headings[RS_RUN_SECOND] = rs_box_cut_top(&second, RUN_HEADING_HEIGHT);
    layout->panes[RS_PANE_SECOND] = second;
}

rs_window_layout rs_window_layout_of(const rs_desk *desk, rs_screen screen)
{
    rs_box rest = {0, 0, (float)screen.width / screen.scale, (float)screen.height / screen.scale};
    rs_window_layout layout = {0};
    layout.top_bar = rs_box_cut_top(&rest, BAR_HEIGHT);
    layout.overview = rs_box_cut_top(&rest, OVERVIEW_HEIGHT);
    layout.bottom_bar = rs_box_cut_bottom(&rest, BAR_HEIGHT);
    if (!desk->habits.side_hidden || desk->habits.mixing)
        layout.side =
            rs_box_cut_right(&rest, RS_CLAMP(roundf((desk->sitting.work ? LESSON_SHARE : SIDE_SHARE) * rest.right),
                                             NARROWEST_SIDE, WIDEST_SIDE));
    layout.room = rest;
    if (!rs_desk_pane_scene(desk, RS_PANE_MAIN)) {
        place_chart(&layout, rs_board_place(&desk->view.board, desk->dock.enlarged), rest);
        return layout;
    }
    if (desk->view.board.count > 0)
        cut_dock(&layout, desk, &rest);
    if (desk->view.scene->spatial && (!rs_desk_shows_tour(desk) || desk->chooser.open))
        layout.toolbar = rs_box_cut_top(&rest, TOOLBAR_HEIGHT);
    if (rs_desk_pane_scene(desk, RS_PANE_LINKED))
        layout.panes[RS_PANE_LINKED] = rs_box_cut_bottom(&rest, roundf(LINKED_SHARE * rs_box_height(rest)));
    if (rs_desk_pane_scene(desk, RS_PANE_SECOND))
        place_second_run(&layout, desk->view.scene->spatial, &rest);
    layout.panes[RS_PANE_MAIN] = rest;
    return layout;
}

rs_box rs_box_on_screen(rs_box box, float scale)
{
    return (rs_box){roundf(box.left * scale), roundf(box.top * scale), roundf(box.right * scale),
                    roundf(box.bottom * scale)};
}
