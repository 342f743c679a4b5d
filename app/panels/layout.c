#include "app/panels/layout.h"

#include <math.h>

#include "app/panels/boxes.h"

static const float BAR_HEIGHT = 44;
static const float OVERVIEW_HEIGHT = 58;
static const float TOOLBAR_HEIGHT = 32;
static const float SIDE_SHARE = 0.22F;
static const float NARROWEST_SIDE = 284;
static const float WIDEST_SIDE = 380;
static const float LINKED_SHARE = 0.38F;

rs_window_layout rs_window_layout_of(const rs_desk *desk, rs_screen screen)
{
    rs_box rest = {0, 0, (float)screen.width / screen.scale, (float)screen.height / screen.scale};
    rs_window_layout layout = {0};
    layout.top_bar = rs_box_cut_top(&rest, BAR_HEIGHT);
    layout.overview = rs_box_cut_top(&rest, OVERVIEW_HEIGHT);
    layout.bottom_bar = rs_box_cut_bottom(&rest, BAR_HEIGHT);
    if (!desk->habits.side_hidden || desk->habits.mixing)
        layout.side = rs_box_cut_right(&rest, RS_CLAMP(roundf(SIDE_SHARE * rest.right), NARROWEST_SIDE, WIDEST_SIDE));
    if (desk->view.scene->spatial && (!rs_desk_shows_tour(desk) || desk->chooser.open))
        layout.toolbar = rs_box_cut_top(&rest, TOOLBAR_HEIGHT);
    if (rs_desk_pane_count(desk) > RS_PANE_LINKED)
        layout.panes[RS_PANE_LINKED] = rs_box_cut_bottom(&rest, roundf(LINKED_SHARE * rs_box_height(rest)));
    layout.panes[RS_PANE_MAIN] = rest;
    return layout;
}

rs_box rs_box_on_screen(rs_box box, float scale)
{
    return (rs_box){roundf(box.left * scale), roundf(box.top * scale), roundf(box.right * scale),
                    roundf(box.bottom * scale)};
}
