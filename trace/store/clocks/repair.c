#include "trace/store/clocks/repair.h"

#include "trace/store/clocks/lines.h"
#include "trace/store/clocks/points.h"

static void find_maps(rs_builder *builder, rs_clock_maps *maps)
{
    rs_testimony testimony = rs_testimony_gather(builder);
    maps->rank_count = builder->definitions.rank_count;
    maps->lines = RS_NEW(rs_clock_line, maps->rank_count);
    rs_lines_estimate(&testimony, maps->lines);
    if (!rs_lines_settle(&testimony, maps->lines)) {
        rs_points_list(&testimony, maps);
        rs_testimony_sorter_destroy(&testimony, &testimony.bounds);
        rs_points_sweep(&testimony, maps);
        rs_points_smooth(&testimony, maps);
    }
    rs_testimony_release(&testimony);
}

bool rs_clocks_repair(rs_builder *builder, rs_clock_maps *maps, rs_clock_repair *repair)
{
    rs_clock_repair found = {0};
    for (const rs_worker *worker = builder->workers; worker < builder->workers + builder->worker_count; worker++) {
        found.messages += worker->tally.problems[RS_PROBLEM_BACKWARD_MESSAGES];
        found.barriers += worker->tally.problems[RS_PROBLEM_BACKWARD_BARRIERS];
    }
    if (found.messages == 0 && found.barriers == 0)
        return false;
    if (builder->progress)
        rs_progress_stage(builder->progress, "repairing clocks", builder->progress->to, 0);
    find_maps(builder, maps);
    if (!rs_builder_stopped(builder))
        rs_clock_maps_measure(maps, builder, &found);
    if (found.largest_shift == 0) {
        rs_clock_maps_release(maps);
        return false;
    }
    *repair = found;
    return true;
}
