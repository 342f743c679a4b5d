#include "trace/store/clocks/points.h"

#include "trace/store/clocks/links.h"
#include "trace/store/page.h"

/* The whole row is the key. */
typedef struct point_row {
    int64_t rank;
    rs_time time;
    int64_t kind;
    rs_time since;
    int64_t partner;
    rs_time partner_time; /* or the barrier */
    rs_time margin;
} point_row;

static void add_bound(rs_sorter *rows, const rs_clock_line *lines, const rs_link_flights *link, const rs_bound *bound)
{
    rs_time margin = bound->kind == RS_BOUND_DOUBTFUL ? 0 : link->margins[bound->downward];
    if (bound->hint || (bound->kind == RS_BOUND_BARRIER && margin == 0) ||
        (bound->kind == RS_BOUND_DOUBTFUL && rs_bound_flight(bound, lines) < 0))
        return;
    int64_t sender = bound->downward ? bound->high : bound->low;
    int64_t receiver = bound->downward ? bound->low : bound->high;
    rs_time arrival = bound->downward ? bound->low_time : bound->high_time;
    rs_time sent = rs_clock_line_apply(&lines[sender], bound->downward ? bound->high_time : bound->low_time);
    rs_time received = rs_clock_line_apply(&lines[receiver], arrival);
    rs_time since = rs_clock_line_apply(&lines[receiver], arrival - bound->blocked);
    rs_sorter_add(rows, 0, &(point_row){sender, sent, RS_POINT_SEND, sent, receiver, received, margin});
    rs_sorter_add(rows, 0, &(point_row){receiver, received, RS_POINT_RECEIVE, since, sender, sent, margin});
}

static void add_links(const rs_testimony *testimony, const rs_clock_line *lines, rs_sorter *rows)
{
    rs_merge ahead;
    rs_merge bounds;
    rs_merge_open(&ahead, testimony->bounds, INT64_MIN, INT64_MAX);
    const rs_bound *bound = rs_merge_open(&bounds, testimony->bounds, INT64_MIN, INT64_MAX);
    while (ahead.row && !rs_builder_stopped(testimony->builder)) {
        rs_link_flights link = rs_link_read(&ahead, lines);
        for (; rs_bound_shares_link(bound, &link.first); bound = rs_merge_next(&bounds))
            add_bound(rows, lines, &link, bound);
    }
    rs_merge_release(&ahead);
    rs_merge_release(&bounds);
}

static void add_barriers(const rs_testimony *testimony, const rs_clock_line *lines, rs_sorter *rows)
{
    const rs_barrier *barriers = testimony->barriers.items;
    for (uint64_t number = 0; number < testimony->barriers.count; number++) {
        for (uint64_t place = barriers[number].first_member; place < barriers[number].end_member; place++) {
            const rs_barrier_member *member = (const rs_barrier_member *)testimony->members.items + place;
            const rs_clock_line *line = &lines[member->rank];
            rs_time entered = rs_clock_line_apply(line, member->entered);
            rs_sorter_add(rows, 0, &(point_row){member->rank, entered, RS_POINT_ENTRY, entered, 0, (int64_t)number});
            if (member->leaves)
                rs_sorter_add(rows, 0,
                              &(point_row){member->rank, rs_clock_line_apply(line, member->blocked.to), RS_POINT_EXIT,
                                           rs_clock_line_apply(line, member->blocked.from), 0, (int64_t)number});
        }
    }
}

void rs_points_list(const rs_testimony *testimony, rs_clock_maps *maps)
{
    rs_sorter *rows = rs_testimony_sorter_create(testimony, RS_COLUMNS_OF(point_row));
    add_links(testimony, maps->lines, rows);
    add_barriers(testimony, maps->lines, rows);
    rs_sorter_seal(rows);

    maps->points = rs_reel_open(testimony->builder, sizeof(rs_clock_point));
    maps->first_points = RS_NEW(uint64_t, maps->rank_count + 1);
    rs_merge merge;
    const point_row *row = rs_merge_open(&merge, rows, INT64_MIN, INT64_MAX);
    for (uint32_t rank = 0; rank < maps->rank_count && !rs_builder_stopped(testimony->builder); rank++) {
        for (; row && row->rank == rank; row = rs_merge_next(&merge))
            rs_reel_add(&maps->points, &(rs_clock_point){row->time,
                                                         0,
                                                         row->since,
                                                         {row->partner_time},
                                                         row->margin,
                                                         (uint32_t)row->partner,
                                                         (uint8_t)row->kind});
        maps->first_points[rank + 1] = maps->points.count;
    }
    rs_merge_release(&merge);
    rs_testimony_sorter_destroy(testimony, &rows);
    rs_reel_map(&maps->points);
}
