/* Writes what matching found into each location's tracks, and turns the reasons for each call's delay into waits. */
#include "trace/store/build/builder.h"

/* The stream's rows are a location followed by a row of the track. */
static void copy_stream(rs_worker *worker, rs_stream stream, rs_track_kind kind, int64_t first, int64_t end)
{
    rs_merge merge;
    rs_track_writer writer = {.extent = &worker->extent, .kind = kind};
    const int64_t *row = rs_merge_open(&merge, worker->builder->streams[stream], first, end);
    while (row) {
        int64_t location = row[0];
        for (; row && row[0] == location; row = rs_merge_next(&merge))
            rs_track_writer_add(&writer, row + 1);
        worker->builder->locations[location].tracks[kind] = rs_track_writer_finish(&writer);
    }
    rs_track_writer_release(&writer);
    rs_merge_release(&merge);
}

static void write_wait(rs_worker *worker, rs_track_writer *writer, const rs_delay *delay, rs_time start, rs_time end)
{
    rs_track_writer_add(
        writer,
        &(rs_wait_row){{start, end - start, rs_weight((unsigned)delay->kind, 0)}, delay->waited_for, delay->region});
    rs_worker_emit(worker, RS_STREAM_WAITS, &(rs_placed_wait){delay->location, start, end - start, delay->waited_for});
    rs_worker_emit(worker, RS_STREAM_ENDED, &(rs_ended_wait){0, end, delay->location, start, delay->waited_for});
}

/* A call's delays come by kind, and within a kind the latest first. Each takes only the time that those before it left,
 * so no moment counts twice. */
static void resolve_delays(rs_worker *worker, int64_t first, int64_t end)
{
    rs_merge merge;
    rs_track_writer writer = {.extent = &worker->extent, .kind = RS_TRACK_WAITS};
    const rs_delay *delay = rs_merge_open(&merge, worker->builder->streams[RS_STREAM_DELAYS], first, end);
    while (delay) {
        int64_t location = delay->location;
        rs_time explained = INT64_MIN;
        for (; delay && delay->location == location; delay = rs_merge_next(&merge)) {
            rs_time until = delay->entered + delay->length;
            if (until <= explained)
                continue;
            write_wait(worker, &writer, delay, RS_MAX(delay->entered, explained), until);
            explained = until;
        }
        worker->builder->locations[location].tracks[RS_TRACK_WAITS] = rs_track_writer_finish(&writer);
    }
    rs_track_writer_release(&writer);
    rs_merge_release(&merge);
}

void rs_stage_place(rs_worker *worker, int64_t first, int64_t end)
{
    copy_stream(worker, RS_STREAM_SENT, RS_TRACK_SENT, first, end);
    copy_stream(worker, RS_STREAM_RECEIVED, RS_TRACK_RECEIVED, first, end);
    copy_stream(worker, RS_STREAM_COLLECTIVES, RS_TRACK_COLLECTIVES, first, end);
    copy_stream(worker, RS_STREAM_SETUPS, RS_TRACK_SETUPS, first, end);
    copy_stream(worker, RS_STREAM_NEEDS, RS_TRACK_NEEDS, first, end);
    resolve_delays(worker, first, end);
}
