#include "trace/store/build/sampling.h"

#include <math.h>

/* A total may be reset now and then. One that falls this often, or never rises, says more as a level. */
enum { RISES_A_RESET = 8 };

typedef struct open_series {
    rs_written_series written;
    rs_track_writer writer;
    rs_time time;
    double value;
    double growth;
    double integral;
} open_series;

static double mean_between(rs_counter_timing timing, double before, double after)
{
    if (timing == RS_TIMING_POINT)
        return (before + after) / 2;
    return timing == RS_TIMING_SINCE_LAST ? after : before;
}

/* A total keeps both sums, since it may turn out to be a level. */
static void add_step(open_series *series, const rs_counter_definition *counter, const rs_event *event)
{
    if (counter->kind == RS_COUNTER_INCREMENT) {
        series->growth += counter->timing == RS_TIMING_UNTIL_NEXT ? series->value : event->value;
        return;
    }
    if (series->writer.row_count == 0)
        return;
    series->integral +=
        mean_between(counter->timing, series->value, event->value) * rs_seconds(event->time - series->time);
    if (counter->kind == RS_COUNTER_TOTAL) {
        series->growth += fmax(event->value - series->value, 0);
        series->written.rises += event->value > series->value;
        series->written.falls += event->value < series->value;
    }
}

void rs_sampling_take(rs_sampling *sampling, rs_worker *worker, const rs_event *event)
{
    if (!isfinite(event->value))
        return;
    sampling->series.value_size = sizeof(open_series);
    uint64_t key = rs_hash_mix(rs_hash_mix(0, (uint64_t)event->peer << 32 | event->counter), event->request);
    open_series *series = rs_map_insert(&sampling->series, key);
    if (series->writer.row_count == 0) {
        series->written = (rs_written_series){{event->peer, event->counter}, event->request};
        series->writer = (rs_track_writer){.extent = &worker->extent, .kind = RS_TRACK_SAMPLES};
    }
    add_step(series, &worker->builder->definitions.counters.items[event->counter], event);
    series->time = event->time;
    series->value = event->value;
    rs_track_writer_add(&series->writer, &(rs_sample_row){series->time, rs_bits_of(series->value),
                                                          rs_bits_of(series->growth), rs_bits_of(series->integral)});
}

void rs_sampling_end(rs_sampling *sampling, rs_worker *worker, uint32_t location)
{
    size_t cursor = 0;
    for (open_series *series; (series = rs_map_next(&sampling->series, &cursor, NULL));) {
        series->written.record.location = location;
        series->written.record.samples = rs_track_writer_finish(&series->writer);
        RS_ARRAY_PUSH(worker->series, series->written);
    }
    rs_sampling_release(sampling);
}

void rs_sampling_release(rs_sampling *sampling)
{
    size_t cursor = 0;
    for (open_series *series; (series = rs_map_next(&sampling->series, &cursor, NULL));)
        rs_track_writer_release(&series->writer);
    rs_map_release(&sampling->series);
}

static int compare_series(const void *left, const void *right)
{
    const rs_written_series *one = left;
    const rs_written_series *other = right;
    if (one->record.rank != other->record.rank)
        return RS_COMPARE(one->record.rank, other->record.rank);
    if (one->record.counter != other->record.counter)
        return RS_COMPARE(one->record.counter, other->record.counter);
    if (one->record.location != other->record.location)
        return RS_COMPARE(one->record.location, other->record.location);
    return RS_COMPARE(one->sensor, other->sensor);
}

static void find_false_totals(rs_definitions *definitions, const rs_written_series *series, size_t count)
{
    int64_t *spare_rises = RS_NEW(int64_t, definitions->counters.count);
    for (size_t index = 0; index < count; index++)
        spare_rises[series[index].record.counter] +=
            (int64_t)(series[index].rises - series[index].falls * RISES_A_RESET);
    for (size_t counter = 0; counter < definitions->counters.count; counter++)
        if (definitions->counters.items[counter].kind == RS_COUNTER_TOTAL && spare_rises[counter] <= 0)
            definitions->counters.items[counter].kind = RS_COUNTER_LEVEL;
    free(spare_rises);
}

rs_series_record *rs_sampling_conclude(rs_builder *builder, uint64_t *count)
{
    RS_ARRAY(rs_written_series) all = {0};
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        for (size_t index = 0; index < builder->workers[worker].series.count; index++)
            RS_ARRAY_PUSH(all, builder->workers[worker].series.items[index]);
    RS_ARRAY_SORT(all, compare_series);
    find_false_totals(&builder->definitions, all.items, all.count);

    const rs_location_definition *locations = builder->definitions.locations.items;
    rs_series_record *records = RS_NEW(rs_series_record, all.count);
    uint32_t main_thread = 0;
    for (size_t index = 0; index < all.count; index++) {
        rs_series_record *record = &records[index];
        *record = all.items[index].record;
        while (locations[main_thread].rank < record->rank)
            main_thread++;
        if (locations[record->location].rank != record->rank)
            record->location = main_thread;
    }
    *count = all.count;
    RS_ARRAY_RELEASE(all);
    return records;
}
