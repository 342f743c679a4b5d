/* Chooses the tracks from which bundles are made.
 *
 * Each row of the lattice is a stratum, in which a track's chance is its share of the row's messages: a master is
 * never missed among its workers. The choice depends on the window only through the number of picks, a power of two,
 * so panning seldom changes it. */
#include "base/map.h"
#include "reduce/query/traffic.h"

enum {
    /* Costs are counted in pages of the index. */
    BUDGET = 3072,
    COST_OF_A_TRACK = 3,
    MOST_TRACKS = BUDGET / COST_OF_A_TRACK,
};

typedef struct stratum {
    rs_index *index;
    rs_track_kind kind;
    const rs_mailbox *first;
    const rs_mailbox *end;
} stratum;

static void take(rs_sample *sample, const stratum *row, const rs_mailbox *mailbox, double weight)
{
    RS_ARRAY_PUSH(sample->tracks,
                  (rs_sampled_track){rs_track_of(row->index, mailbox->location, row->kind), *mailbox, weight});
}

/* Where pick `number` falls, in strides. An even spacing could fall in step with the program's own grid. */
static double place_of_pick(const stratum *row, uint32_t number)
{
    return number + (double)(uint32_t)rs_hash_mix(row->first->location, number) / ((double)UINT32_MAX + 1);
}

static void sample_stratum(rs_sample *sample, const stratum *row, uint32_t picks)
{
    uint64_t rows = 0;
    for (const rs_mailbox *mailbox = row->first; mailbox < row->end; mailbox++)
        rows += mailbox->rows;
    uint64_t certain = row->end - row->first <= picks ? 0 : rows / picks;
    for (const rs_mailbox *mailbox = row->first; mailbox < row->end; mailbox++) {
        if (mailbox->rows < certain)
            continue;
        take(sample, row, mailbox, 1);
        rows -= mailbox->rows;
    }
    sample->partial |= rows > 0;
    double stride = (double)rows / picks;
    double passed = 0;
    uint32_t number = 0;
    double next = place_of_pick(row, number) * stride;
    for (const rs_mailbox *mailbox = row->first; mailbox < row->end; mailbox++) {
        if (mailbox->rows >= certain)
            continue;
        passed += (double)mailbox->rows;
        uint32_t before = number;
        while (number < picks && next < passed)
            next = place_of_pick(row, ++number) * stride;
        /* Between neighbouring ranks, the two at a row's ends carry all its traffic with other rows. */
        if (mailbox == row->first || mailbox + 1 == row->end)
            take(sample, row, mailbox, 1);
        else if (number > before)
            take(sample, row, mailbox, (number - before) * stride / (double)mailbox->rows);
    }
}

static void sample_mailboxes(rs_sample *sample, rs_index *index, const rs_mailboxes *mailboxes, uint32_t ranks_a_row,
                             uint32_t picks)
{
    const rs_mailbox *all = mailboxes->all.items;
    for (size_t first = 0, end = 0; first < mailboxes->all.count; first = end) {
        uint64_t beyond = ((uint64_t)all[first].position / ranks_a_row + 1) * ranks_a_row;
        while (end < mailboxes->all.count && all[end].position < beyond)
            end++;
        sample_stratum(sample, &(stratum){index, mailboxes->kind, &all[first], &all[end]}, picks);
    }
}

/* Whether the budget covers the sample, if need be by thinning it. It reads only directories. */
static bool fit(rs_sample *sample, const rs_lattice *lattice)
{
    uint64_t most_pages = RS_PAGES_A_STEP * (uint64_t)((lattice->window.to - lattice->window.from) / lattice->step);
    uint64_t whole_cost = COST_OF_A_TRACK * sample->tracks.count;
    uint64_t thinned_cost = whole_cost;
    for (size_t index = 0; index < sample->tracks.count && thinned_cost <= BUDGET; index++) {
        const rs_track *track = &sample->tracks.items[index].track;
        uint64_t first = rs_track_seek(track, lattice->window.from, 0);
        uint64_t pages = rs_track_seek(track, lattice->window.to, first) - first;
        whole_cost += pages;
        thinned_cost += RS_MIN(pages, most_pages);
    }
    sample->thinned = whole_cost > BUDGET;
    return thinned_cost <= BUDGET;
}

rs_sample rs_traffic_sample(const rs_traffic *traffic, const rs_lattice *lattice)
{
    const rs_local_query *job = traffic->job;
    bool has_outsiders = job->query->count < rs_index_summary(job->index)->rank_count;
    uint32_t picks = traffic->sifted ? UINT32_MAX : MOST_TRACKS;
    /* Too many picks to fit are not worth a pass over all ranks. */
    while (!traffic->sifted && traffic->sends.all.count > MOST_TRACKS && picks > 1 &&
           (uint64_t)picks * job->query->count > (uint64_t)MOST_TRACKS * lattice->ranks_a_row)
        picks /= 2;
    for (rs_sample sample = {0};; picks /= 2) {
        sample.tracks.count = 0;
        sample.partial = false;
        sample_mailboxes(&sample, job->index, &traffic->sends, lattice->ranks_a_row, picks);
        if (has_outsiders)
            sample_mailboxes(&sample, job->index, &traffic->receives, lattice->ranks_a_row, picks);
        if (traffic->sifted || fit(&sample, lattice) || picks == 1)
            return sample;
    }
}
