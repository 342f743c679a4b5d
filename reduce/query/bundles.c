/* Adds messages up by their step of time and the rows of ranks at their ends. */
#include <math.h>

#include "base/map.h"
#include "reduce/query/traffic.h"

/* A key is a step, the senders' row and the receivers' row. */
enum { ROW_BITS = 23, ROW_MASK = (1 << ROW_BITS) - 1, MOST_COLUMNS = 1 << 12 };

/* The rows of the ranks that are not chosen, and of the positions that are not asked about. */
enum { ROW_UNCHOSEN = ROW_MASK - 2, ROW_BEFORE = ROW_MASK - 1, ROW_AFTER = ROW_MASK };

typedef struct example {
    rs_time distance; /* from the step's middle */
    rs_time sent;
    rs_time received;
} example;

typedef struct tally {
    double messages;
    double bytes;
    rs_window sent;
    rs_window received;
    example nearest;
} tally;

typedef struct bundler {
    const rs_local_query *job;
    rs_lattice lattice;
    rs_map tallies;
    rs_map stubs;
    double total;
    double sent;
} bundler;

static rs_time round_down(rs_time time, rs_time step)
{
    return time - (time % step + step) % step;
}

static rs_lattice lattice_of(const rs_query *query)
{
    rs_lattice lattice = {.step = 1, .ranks_a_row = query->ranks_a_row ? query->ranks_a_row : query->ranks->count};
    while (lattice.step < (query->window.to - query->window.from) / RS_CLAMP(query->columns, 1, MOST_COLUMNS))
        lattice.step *= 2;
    lattice.window = (rs_window){round_down(query->window.from, lattice.step),
                                 round_down(query->window.to + lattice.step - 1, lattice.step)};
    return lattice;
}

static uint64_t key_of(uint64_t step, uint64_t senders, uint64_t receivers)
{
    return (step << ROW_BITS | senders) << ROW_BITS | receivers;
}

static uint64_t row_of(const bundler *self, uint32_t position)
{
    const rs_query *query = self->job->query;
    if (position == RS_NONE)
        return ROW_UNCHOSEN;
    if (rs_query_asks_about(query, position))
        return position / self->lattice.ranks_a_row;
    return position < query->first ? ROW_BEFORE : ROW_AFTER;
}

static void add_tally(rs_map *tallies, uint64_t key, const tally *more)
{
    tally *sum = rs_map_insert(tallies, key);
    if (sum->messages == 0) {
        *sum = *more;
        return;
    }
    sum->messages += more->messages;
    sum->bytes += more->bytes;
    sum->sent = rs_window_hull(sum->sent, more->sent);
    sum->received = rs_window_hull(sum->received, more->received);
    if (more->nearest.distance < sum->nearest.distance)
        sum->nearest = more->nearest;
}

/* The row stands for `weight` messages, whose ends on this track are spread over `time`. */
static void add_row(bundler *self, const rs_sampled_track *source, const rs_message_row *row, rs_window time,
                    double weight)
{
    const rs_query *query = self->job->query;
    bool sent = source->track.kind == RS_TRACK_SENT;
    uint32_t peer = rs_traffic_position(self->job, row->peer);
    if ((!sent && rs_query_asks_about(query, peer)) ||
        !rs_local_shows_message(self->job, source->track.kind, source->mailbox.location, row))
        return;
    double within =
        weight * (double)rs_window_overlap(query->window, time.from, time.to) / (double)(time.to - time.from);
    self->total += within;
    self->sent += sent ? within : 0;
    uint64_t step = (uint64_t)((time.from - self->lattice.window.from) / self->lattice.step);
    uint64_t own_row = row_of(self, source->mailbox.position);
    uint64_t peer_row = row_of(self, peer);
    rs_time flight = sent ? row->flight : -row->flight;
    rs_window peer_time = {time.from + flight, time.to + flight};
    rs_time middle = round_down(time.from, self->lattice.step) + self->lattice.step / 2;
    rs_time sent_at = sent ? row->time : row->time + flight;
    example nearest = {llabs(row->time - middle), sent_at, sent_at + row->flight};
    add_tally(peer == RS_NONE ? &self->stubs : &self->tallies,
              sent ? key_of(step, own_row, peer_row) : key_of(step, peer_row, own_row),
              &(tally){weight, weight * (double)row->bytes, sent ? time : peer_time, sent ? peer_time : time, nearest});
}

/* Counts the rest of a step's messages, and lets their middle page stand for them. */
static void add_thinned(bundler *self, const rs_sampled_track *source, rs_cursor *cursor, rs_window time)
{
    uint64_t first = rs_cursor_number(cursor);
    rs_cursor_skip(cursor, time.to);
    uint64_t count = rs_cursor_number(cursor) - first;
    rs_page page;
    rs_track_read(&source->track, (first + count / 2) / RS_PAGE_ROWS, RS_ALL_COLUMNS, &page);
    for (size_t row = 0; row < page.count; row++)
        add_row(self, source, rs_page_row(&page, row), time, source->weight * (double)count / (double)page.count);
    self->job->answer->estimated = true;
}

static void add_track(bundler *self, const rs_sampled_track *source, bool thinned)
{
    rs_lattice lattice = self->lattice;
    rs_time step_end = lattice.window.from;
    rs_cursor cursor;
    rs_cursor_open(&cursor, source->track, lattice.window.from);
    for (const rs_message_row *row; (row = rs_cursor_row(&cursor)) && row->time < lattice.window.to;) {
        if (thinned && row->time >= step_end) {
            step_end = round_down(row->time, lattice.step) + lattice.step;
            if (rs_track_page_start(&source->track, cursor.page + RS_PAGES_A_STEP) < step_end) {
                add_thinned(self, source, &cursor, (rs_window){row->time, step_end});
                continue;
            }
        }
        add_row(self, source, row, (rs_window){row->time, row->time + 1}, source->weight);
        rs_cursor_next(&cursor);
    }
}

static bool is_crowded(const bundler *self)
{
    rs_lattice lattice = self->lattice;
    uint32_t *counts = RS_NEW(uint32_t, (size_t)((lattice.window.to - lattice.window.from) / lattice.step) + 1);
    bool crowded = false;
    uint64_t key = 0;
    for (size_t cursor = 0; !crowded && rs_map_next(&self->tallies, &cursor, &key);)
        crowded = ++counts[key >> 2 * ROW_BITS] > RS_BUNDLES_A_STEP;
    free(counts);
    return crowded;
}

static uint64_t doubled_row(uint64_t row)
{
    return row >= ROW_UNCHOSEN ? row : row / 2;
}

static void double_rows(rs_map *tallies)
{
    rs_map merged = RS_MAP_OF(tally);
    uint64_t key = 0;
    size_t cursor = 0;
    for (const tally *sum; (sum = rs_map_next(tallies, &cursor, &key));)
        add_tally(&merged,
                  key_of(key >> 2 * ROW_BITS, doubled_row(key >> ROW_BITS & ROW_MASK), doubled_row(key & ROW_MASK)),
                  sum);
    rs_map_release(tallies);
    *tallies = merged;
}

static rs_bundle_end end_of(const bundler *self, uint64_t row, rs_window time, rs_time instant)
{
    const rs_query *query = self->job->query;
    uint32_t beyond = query->first + query->count;
    if (row == ROW_UNCHOSEN)
        return (rs_bundle_end){0, 0, time, instant};
    if (row == ROW_BEFORE)
        return (rs_bundle_end){0, query->first, time, instant};
    if (row == ROW_AFTER)
        return (rs_bundle_end){beyond, query->ranks->count - beyond, time, instant};
    uint32_t first = (uint32_t)RS_MAX(row * self->lattice.ranks_a_row, query->first);
    return (rs_bundle_end){first, (uint32_t)RS_MIN((row + 1) * self->lattice.ranks_a_row, beyond) - first, time,
                           instant};
}

static int compare_bundles(const void *left, const void *right)
{
    const rs_bundle *one = left;
    const rs_bundle *other = right;
    if (one->step.from != other->step.from)
        return RS_COMPARE(one->step.from, other->step.from);
    if (one->senders.first != other->senders.first)
        return RS_COMPARE(one->senders.first, other->senders.first);
    return RS_COMPARE(one->receivers.first, other->receivers.first);
}

static rs_bundle bundle_of(const bundler *self, uint64_t key, const tally *sum)
{
    rs_time from = self->lattice.window.from + (rs_time)(key >> 2 * ROW_BITS) * self->lattice.step;
    return (rs_bundle){.step = {from, from + self->lattice.step},
                       .senders = end_of(self, key >> ROW_BITS & ROW_MASK, sum->sent, sum->nearest.sent),
                       .receivers = end_of(self, key & ROW_MASK, sum->received, sum->nearest.received),
                       .messages = sum->messages,
                       .bytes = sum->bytes};
}

static void write_bundles(const bundler *self)
{
    rs_answer *answer = self->job->answer;
    uint64_t key = 0;
    size_t cursor = 0;
    for (const tally *sum; (sum = rs_map_next(&self->tallies, &cursor, &key));)
        RS_ARRAY_PUSH(answer->bundles, bundle_of(self, key, sum));
    cursor = 0;
    for (const tally *sum; (sum = rs_map_next(&self->stubs, &cursor, &key));)
        RS_ARRAY_PUSH(answer->stubs, bundle_of(self, key, sum));
    RS_ARRAY_SORT(answer->bundles, compare_bundles);
    answer->total = (uint64_t)llround(self->total);
    answer->sent = (uint64_t)llround(self->sent);
}

void rs_traffic_bundle(const rs_traffic *traffic)
{
    const rs_local_query *job = traffic->job;
    bundler self = {job, lattice_of(job->query), RS_MAP_OF(tally), RS_MAP_OF(tally)};
    rs_sample sample = rs_traffic_sample(traffic, &self.lattice);
    job->answer->estimated = sample.partial;
    for (size_t index = 0; index < sample.tracks.count && !rs_progress_cancelled(job->progress); index++)
        add_track(&self, &sample.tracks.items[index], sample.thinned);
    for (; is_crowded(&self); self.lattice.ranks_a_row *= 2) {
        double_rows(&self.tallies);
        double_rows(&self.stubs);
    }
    write_bundles(&self);
    rs_map_release(&self.tallies);
    rs_map_release(&self.stubs);
    RS_ARRAY_RELEASE(sample.tracks);
}
