#include "reduce/readings.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

rs_blend *rs_blends_of(rs_index *index, rs_series_range range, rs_window window, uint32_t count)
{
    rs_blend *bins = RS_NEW(rs_blend, count);
    for (const rs_series_record *series = range.first; series < range.end; series++) {
        rs_gauge gauge;
        rs_gauge_open(&gauge, index, series);
        for (uint32_t bin = 0; bin < count; bin++) {
            rs_window part = {rs_window_edge(window, bin, count), rs_window_edge(window, bin + 1, count)};
            rs_reading reading = rs_gauge_read(&gauge, part);
            if (!isnan(reading.value))
                bins[bin] = (rs_blend){bins[bin].sum + reading.value, bins[bin].series + 1,
                                       RS_MAX(bins[bin].covered, reading.covered)};
        }
    }
    return bins;
}

static bool check_name(const rs_index *index, const char *name, rs_error *error)
{
    rs_suggestion suggestion = {.typed = name};
    for (uint32_t counter = 0; counter < index->header->counter_count; counter++) {
        if (strcmp(rs_index_counter(index, counter).name, name) == 0)
            return true;
        rs_suggestion_offer(&suggestion, rs_index_counter(index, counter).name);
    }
    if (suggestion.best)
        return rs_fail_usage(error, "the trace has no counter '%s'. Did you mean '%s'?", name, suggestion.best);
    return rs_fail_usage(error, "the trace has no counter '%s'. `rankscape reduce TRACE counters` lists them", name);
}

bool rs_readings_visit(const rs_reduction *job, rs_series_reader *read, void *context, rs_error *error)
{
    rs_option_value wanted = rs_option_text(job->option, "counter");
    bool sound = !*wanted.text || check_name(job->index, wanted.text, error);
    for (uint32_t position = 0; sound && position < job->ranks->count; position++) {
        rs_series_range all = rs_index_series(job->index, rs_rank_set_at(job->ranks, position));
        for (rs_series_range like = {all.first, all.first}; sound && like.first < all.end; like.first = like.end) {
            while (like.end < all.end && like.end->counter == like.first->counter)
                like.end++;
            if (!*wanted.text || strcmp(rs_index_counter(job->index, like.first->counter).name, wanted.text) == 0)
                sound = read(context, like, error);
        }
    }
    return sound;
}

const char *rs_readings_lacked(const rs_summary *summary)
{
    return summary->series == 0 ? "counters" : NULL;
}
