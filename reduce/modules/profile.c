#include <math.h>

#include "reduce/module.h"
#include "trace/store/digests.h"

typedef struct entry {
    rs_time_sum total; /* of the visits' lengths */
    rs_time_sum inclusive;
    rs_time_sum exclusive;
    uint64_t visits;
    uint64_t calls;
    rs_time shortest;
    rs_time longest;
    uint32_t rank; /* 0 unless by rank */
    uint32_t region;
} entry;

typedef struct profile {
    RS_ARRAY(entry) entries;
    uint32_t *places; /* for each region, of its newest entry, counted from 1 */
    size_t region_count;
} profile;

static const rs_option options[] = {
    {"by", 0, "region|rank", "one row a region, or one a rank and region"},
    {"rest", 0, "hide|show", "rows for the time outside any region, in the tracer and in gaps"},
    {0},
};

static bool by_rank(const rs_reduction *job)
{
    return rs_option_is(job->option, "by", "rank");
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"rank", RS_COLUMN_ID},     {"region", RS_COLUMN_TEXT},      {"group", RS_COLUMN_TEXT},
        {"calls", RS_COLUMN_COUNT}, {"inclusive_s", RS_COLUMN_TIME}, {"exclusive_s", RS_COLUMN_TIME},
        {"min_s", RS_COLUMN_TIME},  {"mean_s", RS_COLUMN_TIME},      {"max_s", RS_COLUMN_TIME},
    };
    size_t skipped = by_rank(job) ? 0 : 1;
    rs_table_add_columns(table, columns + skipped, RS_COUNT(columns) - skipped);
}

static void prepare(profile *self, size_t region_count)
{
    if (self->places || region_count == 0)
        return;
    self->places = RS_NEW(uint32_t, region_count);
    self->region_count = region_count;
}

static entry *entry_of(profile *self, uint32_t rank, uint32_t region)
{
    uint32_t *place = &self->places[region];
    if (*place == 0 || self->entries.items[*place - 1].rank != rank) {
        RS_ARRAY_PUSH(self->entries, (entry){.rank = rank, .region = region, .shortest = INT64_MAX});
        *place = (uint32_t)self->entries.count;
    }
    return &self->entries.items[*place - 1];
}

static inline void add_visits(entry *sums, const rs_digest_row *visits)
{
    sums->visits += (uint64_t)visits->count;
    sums->calls += (uint64_t)(visits->count + visits->folded);
    sums->total += visits->total;
    sums->inclusive += visits->total - visits->recursive;
    sums->shortest = RS_MIN(sums->shortest, visits->shortest);
    sums->longest = RS_MAX(sums->longest, visits->longest);
}

static void add_counted(profile *self, const rs_reduction *job, uint32_t rank, const rs_counted_row *counted)
{
    entry *sums = entry_of(self, rank, (uint32_t)counted->region);
    add_visits(sums, &(rs_digest_row){.count = counted->calls,
                                      .total = counted->inclusive,
                                      .shortest = counted->shortest,
                                      .longest = counted->longest});
    sums->exclusive += counted->exclusive;
    if (!rs_filter_keeps_region(job->filter, (uint32_t)counted->host))
        return;
    entry *host = entry_of(self, rank, (uint32_t)counted->host);
    host->exclusive -= counted->exclusive;
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    profile *self = state;
    prepare(self, rs_index_summary(job->index)->region_count);
    uint32_t rank = by_rank(job) ? batch->rank : 0;
    const rs_state_row *states = batch->rows;
    const rs_visit_row *visits = batch->rows;
    const rs_digest_row *digests = batch->rows;
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->input == RS_FEED_STATES) {
            entry_of(self, rank, (uint32_t)states[row].region)->exclusive += states[row].interval.length;
        } else if (batch->input == RS_FEED_VISITS) {
            rs_digest_row visit = rs_digest_of_visit(&visits[row]);
            add_visits(entry_of(self, rank, (uint32_t)visit.region), &visit);
        } else if (batch->input == RS_FEED_COUNTED) {
            add_counted(self, job, rank, (const rs_counted_row *)batch->rows + row);
        } else if (batch->input == RS_FEED_STATE_DIGESTS) {
            entry_of(self, rank, (uint32_t)digests[row].region)->exclusive += digests[row].total;
        } else {
            add_visits(entry_of(self, rank, (uint32_t)digests[row].region), &digests[row]);
        }
    }
}

static void merge(void *state, const void *later)
{
    profile *self = state;
    const profile *other = later;
    prepare(self, other->region_count);
    for (size_t index = 0; index < other->entries.count; index++) {
        const entry *more = &other->entries.items[index];
        entry *sums = entry_of(self, more->rank, more->region);
        sums->visits += more->visits;
        sums->calls += more->calls;
        sums->total += more->total;
        sums->inclusive += more->inclusive;
        sums->exclusive += more->exclusive;
        sums->shortest = RS_MIN(sums->shortest, more->shortest);
        sums->longest = RS_MAX(sums->longest, more->longest);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const entry *one = left;
    const entry *other = right;
    if (one->rank != other->rank)
        return RS_COMPARE(one->rank, other->rank);
    if (one->exclusive != other->exclusive)
        return RS_COMPARE(other->exclusive, one->exclusive);
    return RS_COMPARE(one->region, other->region);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    profile *self = state;
    for (size_t index = 0; index < self->entries.count; index++)
        self->entries.items[index].exclusive = RS_MAX(self->entries.items[index].exclusive, 0);
    RS_ARRAY_SORT(self->entries, compare_entries);
    for (size_t index = 0; index < self->entries.count; index++) {
        const entry *sums = &self->entries.items[index];
        bool is_rest = sums->region < RS_FIRST_NAMED_REGION;
        if (is_rest ? !rs_option_is(job->option, "rest", "show") : sums->visits == 0)
            continue;
        rs_region region = rs_index_region(job->index, sums->region);
        rs_value row[] = {
            {.integer = sums->rank},
            {.text = region.name},
            {.text = region.group},
            {.integer = (int64_t)sums->calls},
            rs_time_value(is_rest ? sums->exclusive : sums->inclusive),
            rs_time_value(sums->exclusive),
            {.number = is_rest ? NAN : rs_seconds(sums->shortest)},
            {.number = is_rest ? NAN : rs_time_value(sums->total).number / (double)sums->visits},
            {.number = is_rest ? NAN : rs_seconds(sums->longest)},
        };
        rs_table_add_row(table, by_rank(job) ? row : row + 1);
    }
}

static void release(void *state)
{
    profile *self = state;
    RS_ARRAY_RELEASE(self->entries);
    free(self->places);
}

const rs_module rs_module_profile = {
    .name = "profile",
    .help = "calls and time for each region, the most exclusive time first",
    .options = options,
    .needs =
        RS_NEEDS(VISITS) | RS_NEEDS(STATES) | RS_NEEDS(VISIT_DIGESTS) | RS_NEEDS(STATE_DIGESTS) | RS_NEEDS(COUNTED),
    .state_size = sizeof(profile),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
