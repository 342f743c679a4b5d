#include "app/cli/look.h"
#include "app/panels/desk.h"

void rs_second_run_open(rs_desk *desk, const rs_study *first, const rs_study *second)
{
    rs_second_run *run = &desk->second;
    *run = (rs_second_run){second, rs_look_name(second->path), .caveat = rs_study_caveat(second),
                           .lined_up = &second->ranks};
    run->pair = (rs_pair){{desk->name, run->name}, {first->window, second->window}};
    if (rs_source_summary(first->source)->rank_count == rs_source_summary(second->source)->rank_count)
        return;
    rs_view unordered = desk->view;
    unordered.order = (rs_order){0};
    run->lineups = rs_lineups_create(
        &(rs_lineups_parameters){second->source, &second->ranks, &second->ranks, desk->asking.wake}, &unordered);
}

void rs_second_run_release(rs_second_run *run)
{
    rs_lineups_destroy(&run->lineups);
    free(run->name);
}

const rs_stage_parameters *rs_second_run_open_stage(rs_desk *desk)
{
    rs_second_run *run = &desk->second;
    rs_asker_parameters asking = desk->asking;
    asking.source = run->study->source;
    run->pair.second = (rs_stage_parameters){.source = asking.source,
                                             .ranks = run->lineups ? run->lined_up : desk->ranks,
                                             .asker = rs_asker_create(&asking),
                                             .ruler = desk->ruler};
    if (rs_rank_set_position(run->pair.second.ranks, desk->view.pairing.selection.rank) == RS_NONE)
        desk->view.pairing.selection = (rs_pick){0};
    return &run->pair.second;
}

/* A filter that leaves none of its ranks is not tried again, and the ranks stay as they are. */
static void follow_filter(rs_desk *desk)
{
    rs_second_run *run = &desk->second;
    if (strcmp(run->refused, desk->view.filter) == 0 && *run->refused)
        return;
    rs_view unordered = desk->view;
    unordered.order = (rs_order){0};
    rs_error failure;
    const rs_rank_set *ranks = rs_lineups_get(run->lineups, &unordered, &failure);
    if (failure.kind != RS_ERROR_NONE) {
        memcpy(run->refused, desk->view.filter, sizeof run->refused);
        desk->notice = "The filter leaves no rank of the second run, which keeps those that it had";
    }
    if (!ranks || ranks == run->lined_up)
        return;
    rs_desk_close_stages(desk);
    run->lined_up = ranks;
    rs_desk_open_stages(desk);
}

void rs_second_run_advance(rs_desk *desk)
{
    if (desk->second.lineups)
        follow_filter(desk);
}
