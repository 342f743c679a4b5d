/* Goes to the abnormal visits of a window in turn. */
#include "app/panels/desk.h"

size_t rs_desk_selected_stop(const rs_desk *desk)
{
    const rs_pins *stops = &desk->round.stops;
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
    rs_desk_show(desk, &desk->round.stops.items[stop].pick);
    desk->round.shown = desk->view.window;
}

static bool under_way(const rs_desk *desk)
{
    rs_window shown = desk->round.shown;
    return shown.from == desk->view.window.from && shown.to == desk->view.window.to &&
           rs_desk_selected_stop(desk) < desk->round.stops.count;
}

void rs_desk_advance_round(rs_desk *desk)
{
    rs_round *round = &desk->round;
    rs_stage_parameters trace = {.source = desk->source, .ranks = desk->ranks, .asker = desk->asker};
    round->current = under_way(desk) || rs_pins_ask(&round->stops, &trace, &desk->view, 1);
    if (round->steps == 0 || !round->current)
        return;
    int count = (int)round->stops.count;
    int selected = (int)rs_desk_selected_stop(desk);
    int stop = (selected == count && round->steps > 0 ? -1 : selected) + round->steps;
    round->steps = 0;
    if (count == 0)
        desk->notice = "No visit in sight is abnormal";
    else
        rs_desk_show_stop(desk, (size_t)((stop % count + count) % count));
}
