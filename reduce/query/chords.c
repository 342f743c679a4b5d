/* Adds messages up by their step of time, their senders' row, and how far they go. */
#include <math.h>

#include "base/map.h"
#include "reduce/query/traffic.h"

/* A key is a step, the senders' row, and a destination: a distance's class, or after those the receivers' row. */
enum { ROW_BITS = 24, DISTANCE_CLASSES = 66, MOST_STEPS = 1 << 12 };

/* A thinned sample has this many pages to share out among its tracks, by their lengths. */
enum { SHARED_PAGES = 2048 };

typedef struct tally {
    rs_bundle bundle;
    uint32_t sender; /* the positions of its example */
    uint32_t receiver;
} tally;

typedef struct bundler {
    const rs_local_query *job;
    rs_lattice lattice;
    rs_map tallies;
} bundler;

static uint64_t key_of(const rs_lattice *lattice, const tally *sum)
{
    uint64_t width = lattice->ranks_a_row;
    uint64_t distance = RS_MAX(sum->sender, sum->receiver) - RS_MIN(sum->sender, sum->receiver);
    uint64_t destination = distance < 2 * width ? 2 * rs_bit_width(distance) + (sum->receiver < sum->sender)
                                                : DISTANCE_CLASSES + sum->receiver / width;
    uint64_t step = (uint64_t)((sum->bundle.step.from - lattice->window.from) / lattice->step);
    return (step << ROW_BITS | sum->sender / width) << ROW_BITS | destination;
}

static void widen(rs_bundle_end *end, rs_bundle_end more)
{
    uint32_t beyond = RS_MAX(end->first + end->count, more.first + more.count);
    end->first = RS_MIN(end->first, more.first);
    end->count = beyond - end->first;
    end->time = rs_window_hull(end->time, more.time);
}

/* The example is the first message sent, which does not depend on the order of adding. */
static void add_tally(bundler *self, const tally *more)
{
    tally *sum = rs_map_insert(&self->tallies, key_of(&self->lattice, more));
    tally before = *sum;
    if (before.bundle.messages == 0 || more->bundle.senders.example < before.bundle.senders.example)
        *sum = *more;
    if (before.bundle.messages == 0)
        return;
    const rs_bundle *const parts[] = {&before.bundle, &more->bundle};
    for (size_t index = 0; index < RS_COUNT(parts); index++) {
        widen(&sum->bundle.senders, parts[index]->senders);
        widen(&sum->bundle.receivers, parts[index]->receivers);
    }
    sum->bundle.messages = before.bundle.messages + more->bundle.messages;
    sum->bundle.bytes = before.bundle.bytes + more->bundle.bytes;
}

static void add_message(bundler *self, uint32_t sender, const rs_message_row *row, double weight)
{
    rs_lattice lattice = self->lattice;
    if (row->time < lattice.window.from || row->time >= lattice.window.to)
        return;
    uint32_t receiver = rs_traffic_position(self->job, row->peer);
    if (!rs_query_asks_about(self->job->query, receiver))
        return;
    rs_time step = row->time - (row->time - lattice.window.from) % lattice.step;
    rs_time received = row->time + row->flight;
    rs_bundle bundle = {.step = {step, step + lattice.step},
                        .senders = {sender, 1, {row->time, row->time + 1}, row->time},
                        .receivers = {receiver, 1, {received, received + 1}, received},
                        .messages = weight,
                        .bytes = weight * (double)row->bytes};
    add_tally(self, &(tally){bundle, sender, receiver});
}

static void add_track(bundler *self, const rs_sampled_track *source, uint64_t most_pages)
{
    uint64_t first = rs_track_seek(&source->track, self->lattice.window.from, 0);
    uint64_t last = rs_track_seek(&source->track, self->lattice.window.to, first);
    uint64_t stride = (last - first) / most_pages + 1;
    self->job->answer->estimated |= stride > 1;
    for (uint64_t number = (first + stride - 1) / stride * stride; number <= last; number += stride) {
        rs_page page;
        rs_track_read(&source->track, number, RS_ALL_COLUMNS, &page);
        for (size_t row = 0; row < page.count; row++)
            if (rs_local_shows_message(self->job, RS_TRACK_SENT, source->mailbox.location, rs_page_row(&page, row)))
                add_message(self, source->mailbox.position, rs_page_row(&page, row), source->weight * (double)stride);
    }
}

static void add_sample(bundler *self, const rs_sample *sample)
{
    rs_lattice lattice = self->lattice;
    uint64_t fewest = RS_PAGES_A_STEP * (uint64_t)((lattice.window.to - lattice.window.from) / lattice.step + 1);
    uint64_t all_pages = 0;
    for (size_t index = 0; index < sample->tracks.count; index++)
        all_pages += sample->tracks.items[index].track.pages;
    for (size_t index = 0; index < sample->tracks.count && !rs_progress_cancelled(self->job->progress); index++) {
        const rs_sampled_track *source = &sample->tracks.items[index];
        uint64_t share = SHARED_PAGES * source->track.pages / RS_MAX(all_pages, 1);
        add_track(self, source, sample->thinned ? RS_MAX(share, fewest) : UINT64_MAX);
    }
}

static void double_rows(bundler *self)
{
    rs_map finer = self->tallies;
    self->tallies = RS_MAP_OF(tally);
    self->lattice.ranks_a_row *= 2;
    size_t cursor = 0;
    for (const tally *sum; (sum = rs_map_next(&finer, &cursor, NULL));)
        add_tally(self, sum);
    rs_map_release(&finer);
}

void rs_traffic_bundle_by_distance(const rs_traffic *traffic)
{
    const rs_local_query *job = traffic->job;
    const rs_query *query = job->query;
    rs_time step = (query->window.to - query->window.from - 1) / RS_CLAMP(query->columns, 1, MOST_STEPS) + 1;
    bundler self = {job, {RS_MAX(step, 1), query->window, RS_MAX(query->ranks_a_row, 1)}, RS_MAP_OF(tally)};
    rs_sample sample =
        rs_traffic_sample(&(rs_traffic){job, traffic->sends, {RS_TRACK_RECEIVED}, traffic->sifted}, &self.lattice);
    job->answer->estimated = sample.partial;
    add_sample(&self, &sample);
    while (self.tallies.count > query->limit && self.lattice.ranks_a_row < query->count)
        double_rows(&self);
    double total = 0;
    size_t cursor = 0;
    for (const tally *sum; (sum = rs_map_next(&self.tallies, &cursor, NULL));) {
        RS_ARRAY_PUSH(job->answer->bundles, sum->bundle);
        total += sum->bundle.messages;
    }
    job->answer->total = (uint64_t)llround(total);
    rs_map_release(&self.tallies);
    RS_ARRAY_RELEASE(sample.tracks);
}
