#include "reduce/query/sifting.h"

#include "reduce/query/sieve.h"

/* The rows of one track that pass. */
typedef struct sifter {
    rs_sieve sieve;
    rs_window window;
    rs_cursor rows;
    rs_cursor states;     /* for the waiting caused */
    rs_interval_row part; /* the last that was given */
} sifter;

static bool keeps(sifter *self, const void *row)
{
    const rs_state_row *state = row;
    const rs_wait_row *wait = row;
    switch (self->rows.track.kind) {
    case RS_TRACK_STATES:
        return rs_sieve_keeps(&self->sieve, state->interval.start, (uint32_t)state->region);
    case RS_TRACK_WAITS:
        return rs_sieve_keeps(&self->sieve, wait->interval.start, (uint32_t)wait->region);
    case RS_TRACK_LANE:
        return rs_sieve_keeps_visit(&self->sieve, (uint32_t)state->region, state->interval.length);
    case RS_TRACK_SENT:
        return rs_filter_keeps_message(self->sieve.filter, self->sieve.location, row);
    default:
        return rs_filter_keeps_collective(self->sieve.filter, row);
    }
}

static const rs_interval_row *next_kept(void *context)
{
    sifter *self = context;
    for (const rs_interval_row *row; (row = rs_cursor_row(&self->rows)) && row->start < self->window.to;) {
        bool kept = keeps(self, row);
        self->part = *row;
        rs_cursor_next(&self->rows);
        if (kept)
            return &self->part;
    }
    return NULL;
}

/* Cuts the waiting caused where the states change. */
static const rs_interval_row *next_caused(void *context)
{
    sifter *self = context;
    for (const rs_interval_row *caused; (caused = rs_cursor_row(&self->rows)) && caused->start < self->window.to;) {
        rs_cursor_skip(&self->states, caused->start);
        const rs_state_row *state = rs_cursor_row(&self->states);
        if (!state || state->interval.start >= self->window.to)
            return NULL;
        rs_time start = RS_MAX(caused->start, state->interval.start);
        rs_time end = RS_MIN(rs_interval_end(caused), rs_interval_end(&state->interval));
        bool kept = start < end && rs_sieve_keeps(&self->sieve, start, (uint32_t)state->region);
        self->part = (rs_interval_row){start, end - start, caused->weight};
        rs_cursor_next(end == rs_interval_end(caused) ? &self->rows : &self->states);
        if (kept)
            return &self->part;
    }
    return NULL;
}

static unsigned subjects_of(rs_track_kind kind)
{
    if (rs_track_holds_intervals(kind))
        return RS_FILTER_VISITS;
    return kind == RS_TRACK_SENT ? RS_FILTER_MESSAGES : RS_FILTER_COLLECTIVES;
}

static void sift_track(rs_mix *mix, const rs_filter *filter, uint32_t location, rs_track track)
{
    bool caused = track.kind == RS_TRACK_CAUSED;
    if (track.rows == 0 || !rs_filter_keeps_rank(filter, track.index->locations[location].rank))
        return;
    if (!rs_filter_has(filter, subjects_of(track.kind))) {
        if (caused)
            rs_mix_add_caused(mix, track.index, location, mix->window, NULL, NULL);
        else
            rs_mix_add_track(mix, &track, mix->window);
        return;
    }
    /* Field by field: an initialiser would clear the cursors' pages, which costs more than a short track. */
    sifter self;
    self.sieve = rs_sieve_of(filter, track.index, location);
    self.window = mix->window;
    rs_cursor_open(&self.rows, track, mix->window.from);
    if (caused)
        rs_cursor_open(&self.states, rs_track_of(track.index, location, RS_TRACK_STATES), mix->window.from);
    rs_mix_add_rows(mix, track.kind, location, caused ? next_caused : next_kept, &self);
    rs_sieve_release(&self.sieve);
}

void rs_sift_locations(rs_mix *mix, rs_index *index, const rs_filter *filter, rs_rank locations)
{
    uint32_t first = locations.first_location;
    sift_track(mix, filter, first, rs_track_of(index, first, RS_TRACK_STATES));
    sift_track(mix, filter, first, rs_track_of(index, first, RS_TRACK_WAITS));
    for (uint32_t location = first; location < first + locations.location_count; location++) {
        if (!(mix->omits & RS_OMIT_CAUSED))
            sift_track(mix, filter, location, rs_track_of(index, location, RS_TRACK_CAUSED));
        if (!(mix->omits & RS_OMIT_TRAFFIC)) {
            sift_track(mix, filter, location, rs_track_of(index, location, RS_TRACK_SENT));
            sift_track(mix, filter, location, rs_track_of(index, location, RS_TRACK_COLLECTIVES));
        }
    }
}

void rs_sift_lane(rs_mix *mix, rs_index *index, const rs_filter *filter, uint32_t location, uint32_t depth)
{
    sift_track(mix, filter, location, rs_track_of_lane(index, location, depth));
    sift_track(mix, filter, location, rs_track_of(index, location, RS_TRACK_WAITS));
}
