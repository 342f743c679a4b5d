/* Finds how many locations wait for each one at each moment.
 *
 * The rank that enters a collective last is often only the neighbour of a slow one, which it was itself waiting for.
 * So waiting that reaches a location while that location waits is passed on to whom it waits for, a step each round. */
#include "trace/store/build/builder.h"

/* Where waiting that reaches one location goes at present, and how much of it there is. */
typedef struct flow {
    rs_stream stream;
    int64_t location;
    int64_t level;
} flow;

static void redirect(rs_worker *worker, flow *present, flow next, rs_time time)
{
    bool same_way = present->stream == next.stream && present->location == next.location;
    if (!same_way && present->level != 0)
        rs_worker_emit(worker, present->stream, &(rs_blame_step){present->location, time, -present->level});
    int64_t change = same_way ? next.level - present->level : next.level;
    if (change != 0)
        rs_worker_emit(worker, next.stream, &(rs_blame_step){next.location, time, change});
    *present = next;
}

/* The change that the location's steps at this time make. */
static int64_t take_steps(rs_merge *steps, int64_t location, rs_time time)
{
    int64_t change = 0;
    for (const rs_blame_step *step = steps->row; step && step->location == location && step->time == time;
         step = rs_merge_next(steps))
        change += step->change;
    return change;
}

/* The location's first wait that ends after this time, or null. */
static const rs_placed_wait *wait_after(rs_merge *waits, int64_t location, rs_time time)
{
    const rs_placed_wait *wait = waits->row;
    while (wait && (wait->location < location || (wait->location == location && wait->start + wait->length <= time)))
        wait = rs_merge_next(waits);
    return wait && wait->location == location ? wait : NULL;
}

static void pass_location(rs_worker *worker, rs_merge *steps, rs_merge *waits)
{
    const rs_blame_step *step = steps->row;
    int64_t location = step->location;
    rs_time time = step->time;
    flow present = {RS_STREAM_SETTLED, location, 0};
    for (;;) {
        int64_t level = present.level + take_steps(steps, location, time);
        const rs_placed_wait *wait = wait_after(waits, location, time);
        bool waiting = wait && wait->start <= time;
        flow next =
            waiting ? (flow){RS_STREAM_PASSED_ON, wait->waited_for, level} : (flow){RS_STREAM_SETTLED, location, level};
        redirect(worker, &present, next, time);

        step = steps->row;
        if (!step || step->location != location)
            return;
        time = step->time;
        if (wait && level != 0) {
            rs_time turn = waiting ? wait->start + wait->length : wait->start;
            time = RS_MIN(time, turn);
        }
    }
}

void rs_stage_pass_blame(rs_worker *worker, int64_t first, int64_t end)
{
    rs_merge steps;
    const rs_blame_step *step = rs_merge_open(&steps, worker->builder->streams[RS_STREAM_ARRIVING], first, end);
    if (step) {
        rs_merge waits;
        rs_merge_open(&waits, worker->builder->streams[RS_STREAM_WAITS], step->location, end);
        while (steps.row)
            pass_location(worker, &steps, &waits);
        rs_merge_release(&waits);
    }
    rs_merge_release(&steps);
}

/* Of two merges, the step that comes first. */
static const rs_blame_step *earliest(const rs_merge *one, const rs_merge *other)
{
    enum { KEYS = 2 };
    return !other->row || (one->row && rs_row_precedes(one->row, other->row, KEYS)) ? one->row : other->row;
}

/* What is still on its way after the last round stays with the location that it has reached. */
void rs_stage_settle_blame(rs_worker *worker, int64_t first, int64_t end)
{
    rs_merge settled;
    rs_merge arriving;
    rs_merge_open(&settled, worker->builder->streams[RS_STREAM_SETTLED], first, end);
    rs_merge_open(&arriving, worker->builder->streams[RS_STREAM_ARRIVING], first, end);
    rs_track_writer writer = {.extent = &worker->extent, .kind = RS_TRACK_CAUSED};
    const rs_blame_step *step = earliest(&settled, &arriving);
    while (step) {
        int64_t location = step->location;
        int64_t level = 0;
        rs_time since = step->time;
        for (; step && step->location == location; step = earliest(&settled, &arriving)) {
            rs_time time = step->time;
            int64_t change = take_steps(&settled, location, time) + take_steps(&arriving, location, time);
            if (change == 0)
                continue;
            if (level > 0)
                rs_track_writer_add(&writer, &(rs_interval_row){since, time - since, rs_weight(0, level)});
            level += change;
            since = time;
        }
        worker->builder->locations[location].tracks[RS_TRACK_CAUSED] = rs_track_writer_finish(&writer);
    }
    rs_track_writer_release(&writer);
    rs_merge_release(&settled);
    rs_merge_release(&arriving);
}
