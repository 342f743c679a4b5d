/* Goes backward over each rank's points. Shifts only rise here, so what other ranks have is safe to rely on. */
#include "trace/store/clocks/points.h"

/* Ahead of a rise, the shift grows by one part in so many of the time that passes. */
enum { RAMP = 100 };

/* A receive that moves makes room for its send, which the next round uses. */
enum { ROUNDS = 3 };

/* So much of a margin is given up to spread a rise. */
enum { LEEWAY_NS = 1000 };

typedef struct smoother {
    const rs_testimony *testimony;
    const rs_clock_maps *maps;
    uint64_t *nears; /* for each rank */
} smoother;

/* The largest shift with which the point is not later than what depends on it. */
static rs_time room_of(const smoother *self, const rs_clock_point *point)
{
    if (point->kind == RS_POINT_ENTRY) {
        rs_time first_exit = ((const rs_barrier *)self->testimony->barriers.items)[point->barrier].first_exit;
        return first_exit == INT64_MAX ? INT64_MAX : first_exit - point->time;
    }
    if (point->kind != RS_POINT_SEND)
        return INT64_MAX;
    uint64_t *after = &self->nears[point->partner];
    *after = rs_clock_maps_search(self->maps, point->partner, point->partner_time, *after);
    const rs_clock_point *receive = (const rs_clock_point *)self->maps->points.items + *after - 1;
    return receive->time + receive->shift - RS_MAX(point->margin - LEEWAY_NS, 0) - point->time;
}

static void smooth_rank(const smoother *self, rs_clock_point *first, rs_clock_point *end)
{
    rs_time top_time = RS_TIME_LIMIT;
    rs_time top_shift = 0;
    while (end > first) {
        /* Points of one time get one shift, and the last has the largest so far. */
        rs_time time = end[-1].time;
        rs_time least = end[-1].shift;
        rs_time wanted = top_shift - (top_time - time) / RAMP;
        rs_time shift = wanted;
        rs_clock_point *start = end;
        while (start > first && start[-1].time == time) {
            start--;
            rs_time room = shift > least ? room_of(self, start) : shift;
            shift = RS_MIN(shift, room);
        }
        shift = RS_MAX(shift, least);
        if (shift != wanted) {
            top_time = time;
            top_shift = shift;
        }
        while (end > start)
            (--end)->shift = shift;
    }
}

void rs_points_smooth(const rs_testimony *testimony, rs_clock_maps *maps)
{
    smoother self = {testimony, maps, RS_NEW(uint64_t, maps->rank_count)};
    rs_clock_point *points = maps->points.items;
    for (int round = 0; round < ROUNDS; round++)
        for (uint32_t rank = 0; points && rank < maps->rank_count && !rs_builder_stopped(testimony->builder); rank++)
            smooth_rank(&self, points + maps->first_points[rank], points + maps->first_points[rank + 1]);
    free(self.nears);
}
