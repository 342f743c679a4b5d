/* Goes to the abnormal visits of a window in turn. */
#include "app/panels/desk.h"

size_t rs_desk_selected_stop(const rs_desk *desk)
{
    const rs_pins *stops = &desk->tour.stops;
    const rs_pick *selection = &desk->view.selection;
    for (size_t stop = 0; selection->kind == RS_PICK_ODDITY && stop < stops->count; stop++) {
        const rs_pick *pick = &stops->items[stop].pick;
        if (pick->location == selection->location && pick->window.from == selection->window.from)
            return stop;
    }
    return stops->count;
}

void rs_desk_show_stop(rs_desk *desk, size_t stop)
{
    rs_desk_show(desk, &desk->tour.stops.items[stop].pick);
    desk->tour.shown = desk->view.window;
}

static bool under_way(const rs_desk *desk)
{
    rs_window shown = desk->tour.shown;
    return shown.from == desk->view.window.from && shown.to == desk->view.window.to &&
           rs_desk_selected_stop(desk) < desk->tour.stops.count;
}

void rs_desk_advance_tour(rs_desk *desk)
{
    rs_tour *tour = &desk->tour;
    rs_stage_parameters trace = {.source = desk->source, .ranks = desk->ranks, .asker = desk->asker};
    tour->current = under_way(desk) || rs_pins_ask(&tour->stops, &trace, &desk->view, 1);
    if (tour->steps == 0 || !tour->current)
        return;
    int count = (int)tour->stops.count;
    int selected = (int)rs_desk_selected_stop(desk);
    int stop = (selected == count && tour->steps > 0 ? -1 : selected) + tour->steps;
    tour->steps = 0;
    if (count == 0)
        desk->notice = "No visit in sight is abnormal";
    else
        rs_desk_show_stop(desk, (size_t)((stop % count + count) % count));
}
