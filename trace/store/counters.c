#include "trace/store/counters.h"

#include <math.h>

rs_counter rs_index_counter(const rs_index *index, uint32_t counter)
{
    const rs_counter_record *record = &index->counters[counter];
    return (rs_counter){index->texts + record->name, index->texts + record->unit, record->kind != RS_COUNTER_LEVEL};
}

static const rs_series_record *first_from(const rs_index *index, uint32_t rank)
{
    uint64_t low = 0;
    for (uint64_t high = rs_index_summary(index)->series; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (index->series[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return index->series + low;
}

rs_series_range rs_index_series(const rs_index *index, uint32_t rank)
{
    return (rs_series_range){first_from(index, rank), first_from(index, rank + 1)};
}

void rs_gauge_open(rs_gauge *gauge, rs_index *index, const rs_series_record *series)
{
    rs_track track = rs_track_of_samples(index, series);
    gauge->counter = &index->counters[series->counter];
    gauge->extent.from = gauge->extent.to = rs_track_page_start(&track, 0);
    rs_cursor_open_at(&gauge->next, track, track.rows - 1);
    const rs_sample_row *last = rs_cursor_row(&gauge->next);
    if (gauge->counter->timing == RS_TIMING_UNTIL_NEXT)
        gauge->extent.to = rs_index_summary(index)->duration;
    else if (last)
        gauge->extent.to = last->time;
    rs_cursor_open_at(&gauge->next, track, 0);
    gauge->previous = (rs_sample_row){0};
}

static void advance(rs_gauge *gauge, rs_time time)
{
    rs_cursor *next = &gauge->next;
    if (rs_track_page_start(&next->track, next->page + 1) < time)
        rs_cursor_open_at(next, next->track, rs_track_seek(&next->track, time, next->page + 1) * RS_PAGE_ROWS);
    for (const rs_sample_row *row = rs_cursor_row(next); row && row->time < time; row = rs_cursor_next(next))
        gauge->previous = *row;
}

/* The growth, or a level's integral, over everything before that time. */
static double sum_before(rs_gauge *gauge, rs_time time)
{
    advance(gauge, time);
    if (time <= gauge->extent.from)
        return 0;
    const rs_sample_row *previous = &gauge->previous;
    const rs_sample_row *next = rs_cursor_row(&gauge->next);
    rs_time step = (next ? next->time : gauge->extent.to) - previous->time;
    rs_time passed = RS_MIN(time - previous->time, step);
    double share = passed < step ? (double)passed / (double)step : 1;
    double value = rs_real_of(previous->value);
    if (gauge->counter->kind != RS_COUNTER_LEVEL) {
        double growth = rs_real_of(previous->growth);
        double last_step = gauge->counter->timing == RS_TIMING_UNTIL_NEXT ? value : 0;
        return growth + share * (next ? rs_real_of(next->growth) - growth : last_step);
    }
    if (next && gauge->counter->timing == RS_TIMING_SINCE_LAST)
        value = rs_real_of(next->value);
    else if (next && gauge->counter->timing == RS_TIMING_POINT)
        value += (rs_real_of(next->value) - value) * share / 2;
    return rs_real_of(previous->integral) + value * rs_seconds(passed);
}

rs_reading rs_gauge_read(rs_gauge *gauge, rs_window window)
{
    rs_time end = window.to + (window.to == rs_index_summary(gauge->next.track.index)->duration);
    rs_reading reading = {rs_window_overlap(window, gauge->extent.from, gauge->extent.to), NAN};
    double before = sum_before(gauge, window.from);
    double sum = sum_before(gauge, end) - before;
    bool lone_instant =
        gauge->extent.from == gauge->extent.to && gauge->extent.from >= window.from && gauge->extent.from < end;
    if (gauge->counter->kind != RS_COUNTER_LEVEL)
        reading.value = reading.covered > 0 || lone_instant || sum != 0 ? sum : NAN;
    else if (reading.covered > 0)
        reading.value = sum / rs_seconds(reading.covered);
    else if (lone_instant)
        reading.value = rs_real_of(gauge->previous.value);
    return reading;
}
