#include "trace/store/mix.h"

#include <string.h>

#include "base/memory.h"

/* The measures that come from intervals, but for the waiting caused. */
typedef struct rs_mix_rates {
    double changes[RS_MEASURE_WAITING + 1];
} rs_mix_rates;

/* What a walk over a track does with its rows. It is a constant wherever it is used, so each walk compiles apart. */
typedef enum style { STATES, WAITS, INSTANTS, CAUSED } style;

typedef struct walk {
    rs_mix *mix;
    rs_window part;
    size_t column;      /* of the row before */
    rs_measure counter; /* for instants */
    /* For the waiting caused. */
    double caused; /* so far in `column` */
    uint32_t location;
    rs_blame_sink *sink;
    void *context;
} walk;

#define SPECIALISED static inline __attribute__((always_inline))

void rs_mix_init(rs_mix *mix, rs_window window, size_t count)
{
    *mix = (rs_mix){
        .window = window,
        .count = count,
        .edges = RS_NEW(rs_time, count + 1),
        .columns_a_nanosecond = (double)count / (double)RS_MAX(window.to - window.from, 1),
        .columns = RS_NEW(rs_mix_column, count),
        .rates = RS_NEW(rs_mix_rates, count),
    };
    for (size_t edge = 0; edge <= count; edge++)
        mix->edges[edge] = rs_window_edge(window, edge, count);
}

void rs_mix_release(rs_mix *mix)
{
    free(mix->edges);
    free(mix->columns);
    free(mix->rates);
    *mix = (rs_mix){0};
}

void rs_mix_clear(rs_mix *mix)
{
    memset(mix->columns, 0, mix->count * sizeof *mix->columns);
}

/* The time must lie in the window. */
SPECIALISED size_t column_of(const rs_mix *mix, rs_time time)
{
    size_t column = (size_t)(int64_t)((double)(time - mix->window.from) * mix->columns_a_nanosecond);
    column = RS_MIN(column, mix->count - 1);
    while (time < mix->edges[column])
        column--;
    while (time >= mix->edges[column + 1])
        column++;
    return column;
}

static void end_caused_column(walk *self)
{
    if (self->caused == 0)
        return;
    rs_mix_column *column = &self->mix->columns[self->column];
    column->sums[RS_MEASURE_CAUSED] += self->caused;
    rs_mix_offer_peak(column, self->location, self->caused);
    if (self->sink)
        self->sink(self->context, self->column, self->caused);
    self->caused = 0;
}

SPECIALISED void move_to(walk *self, style how, rs_time time)
{
    if (time < self->mix->edges[self->column + 1])
        return;
    if (how == CAUSED)
        end_caused_column(self);
    self->column = column_of(self->mix, time);
}

SPECIALISED void add_weighted(double *sums, style how, int64_t weight, rs_time length)
{
    if (how == WAITS) {
        sums[RS_MEASURE_WAITING] += (double)length;
        return;
    }
    sums[rs_weight_bucket(weight)] += (double)length;
    sums[RS_MEASURE_TONE] += (double)length * (double)(int64_t)rs_weight_amount(weight);
}

SPECIALISED void add_interval(walk *self, style how, const rs_interval_row *row)
{
    rs_mix *mix = self->mix;
    rs_time start = RS_MAX(row->start, self->part.from);
    rs_time end = RS_MIN(rs_interval_end(row), self->part.to);
    while (how == CAUSED && start < end) {
        move_to(self, how, start);
        rs_time stop = RS_MIN(end, mix->edges[self->column + 1]);
        self->caused += (double)(stop - start) * (double)(int64_t)rs_weight_amount(row->weight);
        start = stop;
    }
    if (start >= end)
        return;
    move_to(self, how, start);
    size_t first = self->column;
    if (end <= mix->edges[first + 1]) {
        add_weighted(mix->columns[first].sums, how, row->weight, end - start);
        return;
    }
    size_t last = self->column = column_of(mix, end - 1);
    add_weighted(mix->columns[first].sums, how, row->weight, mix->edges[first + 1] - start);
    add_weighted(mix->columns[last].sums, how, row->weight, end - mix->edges[last]);
    add_weighted(mix->rates[first + 1].changes, how, row->weight, 1);
    add_weighted(mix->rates[last].changes, how, row->weight, -1);
}

SPECIALISED void add_row(walk *self, style how, const rs_interval_row *row)
{
    if (how != INSTANTS) {
        add_interval(self, how, row);
    } else if (row->start >= self->part.from) {
        move_to(self, how, row->start);
        self->mix->columns[self->column].sums[self->counter]++;
    }
}

/* The pages from `first` up to `end` lie within the present column, so the directory knows their sum. */
SPECIALISED void add_pages(walk *self, style how, const rs_track *track, uint64_t first, uint64_t end)
{
    double *sums = self->mix->columns[self->column].sums;
    const uint64_t *before = rs_track_sums_before(track, first);
    const uint64_t *after = rs_track_sums_before(track, end);
    if (how == INSTANTS)
        sums[self->counter] += (double)((end - first) * RS_PAGE_ROWS);
    else if (how == CAUSED)
        self->caused += (double)(after[RS_SUM_AMOUNT] - before[RS_SUM_AMOUNT]);
    else
        for (size_t sum = 0; sum < RS_SUMS; sum++)
            sums[how == WAITS ? RS_MEASURE_WAITING : sum] += (double)(after[sum] - before[sum]);
}

/* Returns the page to decode next. */
SPECIALISED uint64_t skip_pages(walk *self, style how, const rs_track *track, uint64_t page)
{
    rs_time start = rs_track_page_start(track, page);
    if (start < self->part.from || start >= self->part.to)
        return page;
    move_to(self, how, start);
    uint64_t last = rs_track_seek(track, RS_MIN(self->mix->edges[self->column + 1], self->part.to), page);
    if (last > page) {
        rs_track_check(track, page);
        add_pages(self, how, track, page, last);
    }
    return last;
}

SPECIALISED void walk_track(walk *self, style how, const rs_track *track)
{
    if (track->pages == 0 || self->part.from >= self->part.to)
        return;
    rs_page rows;
    for (uint64_t page = rs_track_seek(track, self->part.from, 0); page < track->pages; page++) {
        page = skip_pages(self, how, track, page);
        rs_track_read(track, page, how == INSTANTS ? 1 : RS_COLUMNS_OF(rs_interval_row), &rows);
        for (size_t index = 0; index < rows.count; index++) {
            const rs_interval_row *row = rs_page_row(&rows, index);
            if (row->start >= self->part.to)
                return;
            add_row(self, how, row);
        }
    }
}

static rs_measure counter_of(rs_track_kind kind)
{
    return kind == RS_TRACK_COLLECTIVES ? RS_MEASURE_COLLECTIVES : RS_MEASURE_MESSAGES;
}

void rs_mix_add_rows(rs_mix *mix, rs_track_kind kind, uint32_t location, rs_row_supply *next, void *context)
{
    walk self = {.mix = mix, .part = mix->window, .counter = counter_of(kind), .location = location};
    style how = rs_track_holds_intervals(kind) ? STATES : INSTANTS;
    if (kind == RS_TRACK_WAITS || kind == RS_TRACK_CAUSED)
        how = kind == RS_TRACK_WAITS ? WAITS : CAUSED;
    for (const rs_interval_row *row; (row = next(context)) && row->start < mix->window.to;)
        add_row(&self, how, row);
    end_caused_column(&self);
}

void rs_mix_add_track(rs_mix *mix, const rs_track *track, rs_window part)
{
    walk self = {.mix = mix, .part = part, .counter = counter_of(track->kind)};
    if (track->kind == RS_TRACK_WAITS)
        walk_track(&self, WAITS, track);
    else if (rs_track_holds_intervals(track->kind))
        walk_track(&self, STATES, track);
    else
        walk_track(&self, INSTANTS, track);
}

static void add_fixed_track(rs_mix *mix, rs_index *index, uint32_t location, rs_track_kind kind, rs_window part)
{
    rs_track track = rs_track_of(index, location, kind);
    rs_mix_add_track(mix, &track, part);
}

void rs_mix_add_activity(rs_mix *mix, rs_index *index, rs_rank locations, rs_window part)
{
    add_fixed_track(mix, index, locations.first_location, RS_TRACK_STATES, part);
    add_fixed_track(mix, index, locations.first_location, RS_TRACK_WAITS, part);
    for (uint32_t offset = 0; offset < locations.location_count && !(mix->omits & RS_OMIT_TRAFFIC); offset++) {
        add_fixed_track(mix, index, locations.first_location + offset, RS_TRACK_SENT, part);
        add_fixed_track(mix, index, locations.first_location + offset, RS_TRACK_COLLECTIVES, part);
    }
}

void rs_mix_add_caused(rs_mix *mix, rs_index *index, uint32_t location, rs_window part, rs_blame_sink *sink,
                       void *context)
{
    rs_track track = rs_track_of(index, location, RS_TRACK_CAUSED);
    walk self = {.mix = mix, .part = part, .location = location, .sink = sink, .context = context};
    walk_track(&self, CAUSED, &track);
    end_caused_column(&self);
}

void rs_mix_resolve(rs_mix *mix)
{
    rs_mix_rates rate = {0};
    for (size_t column = 0; column < mix->count; column++) {
        double length = (double)(mix->edges[column + 1] - mix->edges[column]);
        for (size_t measure = 0; measure < RS_COUNT(rate.changes); measure++) {
            rate.changes[measure] += mix->rates[column].changes[measure];
            mix->columns[column].sums[measure] += rate.changes[measure] * length;
        }
        mix->rates[column] = (rs_mix_rates){0};
    }
}
