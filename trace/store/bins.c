#include "trace/store/bins.h"

#include <string.h>

#include "base/memory.h"

void rs_bins_init(rs_bins *bins, rs_window window, size_t count)
{
    *bins = (rs_bins){
        .window = window,
        .count = count,
        .edges = RS_NEW(rs_time, count + 1),
        .columns_a_nanosecond = (double)count / (double)RS_MAX(window.to - window.from, 1),
        .bins = RS_NEW(rs_bin, count),
        .rates = RS_NEW(rs_bin, count),
        .first_touched = count,
    };
    for (size_t edge = 0; edge <= count; edge++)
        bins->edges[edge] = rs_window_edge(window, edge, count);
}

void rs_bins_release(rs_bins *bins)
{
    free(bins->edges);
    free(bins->bins);
    free(bins->rates);
    *bins = (rs_bins){0};
}

/* The time must lie in the window. */
static size_t column_of(const rs_bins *bins, rs_time time)
{
    size_t column = (size_t)(int64_t)((double)(time - bins->window.from) * bins->columns_a_nanosecond);
    column = RS_MIN(column, bins->count - 1);
    while (time < bins->edges[column])
        column--;
    while (time >= bins->edges[column + 1])
        column++;
    return column;
}

static void add(rs_bin *bin, int64_t weight, rs_time length)
{
    bin->sums[rs_weight_bucket(weight)] += (double)length;
    bin->sums[RS_SUM_AMOUNT] += (double)length * (double)(int64_t)rs_weight_amount(weight);
}

/* `column` is where the previous interval ended. Returns where this one does. */
static size_t add_interval(rs_bins *bins, const rs_interval_row *row, size_t column)
{
    rs_time start = RS_MAX(row->start, bins->window.from);
    rs_time end = RS_MIN(rs_interval_end(row), bins->window.to);
    if (start >= end)
        return column;
    if (start >= bins->edges[column + 1])
        column = column_of(bins, start);
    if (end <= bins->edges[column + 1]) {
        add(&bins->bins[column], row->weight, end - start);
        return column;
    }
    size_t last = column_of(bins, end - 1);
    add(&bins->bins[column], row->weight, bins->edges[column + 1] - start);
    add(&bins->bins[last], row->weight, end - bins->edges[last]);
    if (last > column + 1) {
        add(&bins->rates[column + 1], row->weight, 1);
        add(&bins->rates[last], row->weight, -1);
    }
    return last;
}

static size_t add_instant(rs_bins *bins, rs_time time, size_t column)
{
    if (time < bins->window.from)
        return column;
    if (time >= bins->edges[column + 1])
        column = column_of(bins, time);
    bins->bins[column].sums[0]++;
    return column;
}

/* The pages from `first` up to `end` lie within the bin, so the directory knows their sum. */
static void add_pages(rs_bin *bin, const rs_track *track, uint64_t first, uint64_t end)
{
    if (!rs_track_holds_intervals(track->kind)) {
        bin->sums[0] += (double)((end - first) * RS_PAGE_ROWS);
        return;
    }
    const uint64_t *before = rs_track_sums_before(track, first);
    const uint64_t *after = rs_track_sums_before(track, end);
    for (size_t sum = 0; sum < RS_SUMS; sum++)
        bin->sums[sum] += (double)(after[sum] - before[sum]);
}

void rs_bins_add_track(rs_bins *bins, const rs_track *track)
{
    if (track->pages == 0 || bins->window.from >= bins->window.to)
        return;
    bool intervals = rs_track_holds_intervals(track->kind);
    size_t column = 0;
    rs_page rows;
    for (uint64_t page = rs_track_seek(track, bins->window.from, 0); page < track->pages; page++) {
        rs_time start = rs_track_page_start(track, page);
        if (start >= bins->window.from && start < bins->window.to) {
            column = column_of(bins, start);
            uint64_t last = rs_track_seek(track, bins->edges[column + 1], page);
            if (last > page) {
                rs_track_read(track, page, 0, &rows);
                add_pages(&bins->bins[column], track, page, last);
                page = last;
            }
        }
        rs_track_read(track, page, intervals ? RS_COLUMNS_OF(rs_interval_row) : 1, &rows);
        size_t index = 0;
        for (; index < rows.count; index++) {
            const rs_interval_row *row = rs_page_row(&rows, index);
            if (row->start >= bins->window.to)
                break;
            column = intervals ? add_interval(bins, row, column) : add_instant(bins, row->start, column);
        }
        if (index < RS_PAGE_ROWS)
            break;
    }
    bins->first_touched = 0;
    bins->end_touched = RS_MAX(bins->end_touched, column + 1);
}

void rs_bins_resolve(rs_bins *bins)
{
    rs_bin rate = {0};
    for (size_t column = bins->first_touched; column < bins->end_touched; column++) {
        double length = (double)(bins->edges[column + 1] - bins->edges[column]);
        for (size_t sum = 0; sum < RS_SUMS; sum++) {
            rate.sums[sum] += bins->rates[column].sums[sum];
            bins->bins[column].sums[sum] += rate.sums[sum] * length;
        }
        bins->rates[column] = (rs_bin){0};
    }
}

void rs_bins_clear(rs_bins *bins)
{
    if (bins->first_touched < bins->end_touched)
        memset(bins->bins + bins->first_touched, 0, (bins->end_touched - bins->first_touched) * sizeof(rs_bin));
    bins->first_touched = bins->count;
    bins->end_touched = 0;
}
