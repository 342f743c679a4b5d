#include "trace/store/clocks/maps.h"

#include <math.h>

/* A shift that would stretch the time since the point before by more than a tenth is a jump. */
enum { STEEPEST_STRETCH = 10 };

rs_time rs_clock_line_apply(const rs_clock_line *line, rs_time time)
{
    return rs_time_within_limit(time + line->offset + llrint(line->drift * (double)(time - line->pivot)));
}

uint64_t rs_clock_maps_search(const rs_clock_maps *maps, uint32_t rank, rs_time time, uint64_t near)
{
    const rs_clock_point *points = maps->points.items;
    uint64_t first = maps->first_points[rank];
    uint64_t end = maps->first_points[rank + 1];
    uint64_t low = RS_CLAMP(near, first, end);
    uint64_t high = low;
    for (uint64_t stride = 1; low > first && points[low - 1].time > time; stride *= 2)
        low -= RS_MIN(stride, low - first);
    for (uint64_t stride = 1; high < end && points[high].time <= time; stride *= 2)
        high += RS_MIN(stride, end - high);
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (points[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first nanosecond of a change may be rounding. */
static bool is_jump(const rs_clock_point *before, const rs_clock_point *after)
{
    return after->shift - before->shift - 1 > (after->time - before->time) / STEEPEST_STRETCH;
}

/* A jump goes to the call that waits, so that it is not taken for work. */
static rs_time shift_between(const rs_clock_point *before, const rs_clock_point *after, rs_time time)
{
    rs_time from = before->time;
    if (after->since < after->time && is_jump(before, after))
        from = RS_MAX(from, after->since);
    if (time <= from || before->shift == after->shift)
        return before->shift;
    return before->shift +
           (rs_time)((rs_time_sum)(after->shift - before->shift) * (time - from) / (after->time - from));
}

rs_time rs_clock_maps_apply(const rs_clock_maps *maps, uint32_t rank, rs_time time, uint64_t *near)
{
    if (rank >= maps->rank_count || time != rs_time_within_limit(time))
        return time;
    time = rs_clock_line_apply(&maps->lines[rank], time);
    if (!maps->first_points || maps->first_points[rank] == maps->first_points[rank + 1])
        return time;
    *near = rs_clock_maps_search(maps, rank, time, *near);
    const rs_clock_point *after = (const rs_clock_point *)maps->points.items + *near;
    if (*near == maps->first_points[rank])
        return rs_time_within_limit(time + after->shift);
    if (*near == maps->first_points[rank + 1])
        return rs_time_within_limit(time + after[-1].shift);
    return rs_time_within_limit(time + shift_between(after - 1, after, time));
}

static void note_shift(rs_clock_repair *repair, rs_time shift)
{
    repair->largest_shift = RS_MAX(repair->largest_shift, llabs(shift));
}

static void note_stretch(rs_clock_repair *repair, double share)
{
    repair->largest_stretch_ppb = RS_MAX(repair->largest_stretch_ppb, llrint(fabs(share) * 1e9));
}

static void measure_points(const rs_clock_maps *maps, uint32_t rank, rs_clock_repair *repair)
{
    const rs_clock_line *line = &maps->lines[rank];
    const rs_clock_point *points = maps->points.items;
    for (uint64_t index = maps->first_points[rank] + 1; index < maps->first_points[rank + 1]; index++) {
        const rs_clock_point *point = &points[index];
        rs_time change = point->shift - point[-1].shift;
        if (change == 0)
            continue;
        double past_pivot = (double)(point->time - line->offset - line->pivot) / (1 + line->drift);
        note_shift(repair, line->offset + llrint(line->drift * past_pivot) + point->shift);
        if (is_jump(point - 1, point)) {
            repair->jumps++;
            repair->largest_jump = RS_MAX(repair->largest_jump, change);
        } else {
            double share = (double)(change - RS_COMPARE(change, 0)) / (double)(point->time - point[-1].time);
            note_stretch(repair, (1 + line->drift) * (1 + share) - 1);
        }
    }
}

void rs_clock_maps_measure(const rs_clock_maps *maps, const rs_builder *builder, rs_clock_repair *repair)
{
    uint64_t near = 0;
    for (uint32_t location = 0; location < builder->location_count; location++) {
        uint32_t rank = builder->definitions.locations.items[location].rank;
        rs_window extent = builder->locations[location].extent;
        if (extent.from > extent.to)
            continue;
        note_shift(repair, rs_clock_maps_apply(maps, rank, extent.from, &near) - extent.from);
        note_shift(repair, rs_clock_maps_apply(maps, rank, extent.to, &near) - extent.to);
    }
    for (uint32_t rank = 0; rank < maps->rank_count; rank++) {
        note_stretch(repair, maps->lines[rank].drift);
        if (maps->first_points)
            measure_points(maps, rank, repair);
    }
}

void rs_clock_maps_release(rs_clock_maps *maps)
{
    rs_reel_release(&maps->points);
    free(maps->first_points);
    free(maps->lines);
    *maps = (rs_clock_maps){0};
}
