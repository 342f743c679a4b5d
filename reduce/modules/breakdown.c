/* The time of each rank's main thread, or its mean over each cluster, divided among states or regions. */
#include <string.h>

#include "base/parallel.h"
#include "reduce/feed.h"
#include "reduce/modules/modules.h"
#include "reduce/pipeline.h"

enum { COMPUTING, MPI, WAITING, UNRECORDED, STATES };
enum { NAMED_REGIONS = 8, MOST_PARTS = NAMED_REGIONS + 1, CLUSTER_KEYS = 4, MOST_COLUMNS = CLUSTER_KEYS + STATES + 1 };

typedef struct region_time {
    rs_time_sum time;
    uint32_t region;
    rs_activity activity;
} region_time;

typedef struct breakdown {
    const rs_reduction *job;
    bool of_regions;
    size_t region_count;
    region_time *totals; /* for each worker and region */
    uint8_t *part_of;    /* for each region */
    size_t part_count;
    const char *names[MOST_PARTS];
    rs_time (*times)[MOST_PARTS]; /* for each chosen rank */
} breakdown;

/* One rank's way into the totals, or else into its times. */
typedef struct reading {
    const breakdown *whole;
    region_time *totals;
    rs_time *times;
} reading;

static const rs_option options[] = {
    {"by", 0, "rank|cluster", "each rank, or the mean of each group of ranks that behave alike"},
    {"of", 0, "state|region", "a column for each state, or a row for each of the main regions"},
    {0},
};

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column cluster[CLUSTER_KEYS] = {{"cluster", RS_COLUMN_ID},
                                                    {"size", RS_COLUMN_COUNT},
                                                    {"ranks", RS_COLUMN_RANKS},
                                                    {"representative", RS_COLUMN_ID}};
    static const rs_column states[STATES] = {{"computing_s", RS_COLUMN_TIME},
                                             {"mpi_s", RS_COLUMN_TIME},
                                             {"waiting_s", RS_COLUMN_TIME},
                                             {"unrecorded_s", RS_COLUMN_TIME}};
    static const rs_column region[] = {{"region", RS_COLUMN_TEXT}, {"exclusive_s", RS_COLUMN_TIME}};
    bool clustered = rs_option_is(job->option, "by", "cluster");
    bool of_regions = rs_option_is(job->option, "of", "region");
    rs_table_add_columns(table, clustered ? cluster : &(rs_column){"rank", RS_COLUMN_ID}, clustered ? CLUSTER_KEYS : 1);
    rs_table_add_columns(table, of_regions ? region : states, of_regions ? RS_COUNT(region) : STATES);
    rs_table_add_columns(table, &(rs_column){"traits", RS_COLUMN_TEXT}, clustered);
}

static void add_time(const reading *self, int64_t region, rs_time time)
{
    if (self->totals)
        self->totals[region].time += time;
    else
        self->times[self->whole->part_of[region]] += time;
}

static bool take_rows(void *context, const rs_batch *batch)
{
    const reading *self = context;
    const rs_reduction *job = self->whole->job;
    const rs_state_row *states = batch->rows;
    const rs_digest_row *digests = batch->rows;
    const rs_wait_totals_row *waits = batch->rows;
    if (batch->location != job->index->ranks[batch->rank].first_location)
        return false;
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->input == RS_FEED_STATES) {
            add_time(self, states[row].region, states[row].interval.length);
        } else if (batch->input == RS_FEED_STATE_DIGESTS) {
            add_time(self, digests[row].region, digests[row].total);
        } else {
            for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++)
                self->times[WAITING] += waits[row].waiting[kind];
            self->times[MPI] -= self->times[WAITING];
        }
    }
    return !rs_progress_cancelled(job->progress);
}

static void read_rank(reading self, size_t position, unsigned more_needs)
{
    const rs_reduction *job = self.whole->job;
    rs_feed_rank(&(rs_feeder){job, RS_NEEDS(STATES) | RS_NEEDS(STATE_DIGESTS) | more_needs, take_rows, &self},
                 rs_rank_set_at(job->ranks, (uint32_t)position));
}

static bool total_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const breakdown *self = context;
    read_rank((reading){self, self->totals + worker * self->region_count}, position, 0);
    return true;
}

static bool divide_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const breakdown *self = context;
    read_rank((reading){self, .times = self->times[position]}, position, self->of_regions ? 0 : RS_NEEDS(WAIT_TOTALS));
    return true;
}

static int compare_times(const void *left, const void *right)
{
    const region_time *one = left;
    const region_time *other = right;
    return one->time != other->time ? RS_COMPARE(other->time, one->time) : RS_COMPARE(one->region, other->region);
}

static int compare_activities(const void *left, const void *right)
{
    const region_time *one = left;
    const region_time *other = right;
    return one->activity != other->activity ? RS_COMPARE(one->activity, other->activity) : compare_times(left, right);
}

static void choose_regions(breakdown *self)
{
    region_time *totals = self->totals;
    for (uint32_t region = 0; region < self->region_count; region++) {
        totals[region].region = region;
        totals[region].activity = rs_index_region(self->job->index, region).activity;
        for (unsigned worker = 1; worker < self->job->threads; worker++)
            totals[region].time += totals[worker * self->region_count + region].time;
    }
    qsort(totals, self->region_count, sizeof *totals, compare_times);
    size_t named = 0;
    while (named < RS_MIN(self->region_count, NAMED_REGIONS) && totals[named].time > 0)
        named++;
    qsort(totals, named, sizeof *totals, compare_activities);
    memset(self->part_of, (int)named, self->region_count);
    for (size_t part = 0; part < named; part++) {
        self->part_of[totals[part].region] = (uint8_t)part;
        self->names[part] = rs_index_region(self->job->index, totals[part].region).name;
    }
    self->names[named] = "(other regions)";
    self->part_count = named + (named < self->region_count && totals[named].time > 0);
}

static void choose_states(breakdown *self)
{
    static const uint8_t parts[] = {[RS_ACTIVITY_COMPUTING] = COMPUTING,
                                    [RS_ACTIVITY_MPI] = MPI,
                                    [RS_ACTIVITY_TRACER] = UNRECORDED,
                                    [RS_ACTIVITY_GAP] = UNRECORDED};
    for (uint32_t region = 0; region < self->region_count; region++)
        self->part_of[region] = parts[rs_index_region(self->job->index, region).activity];
    self->part_count = STATES;
}

static bool measure(breakdown *self, rs_error *error)
{
    const rs_reduction *job = self->job;
    rs_parallel ranks = {job->threads, job->ranks->count, total_rank, self, job->progress};
    if (self->of_regions) {
        self->totals = RS_NEW(region_time, self->region_count * job->threads);
        if (!rs_parallel_run(&ranks, error))
            return false;
    }
    (self->of_regions ? choose_regions : choose_states)(self);
    ranks.run = divide_rank;
    return rs_parallel_run(&ranks, error) && (!rs_progress_cancelled(job->progress) || rs_fail_cancelled(error));
}

/* The rows of the members' mean. `row` begins with so many keys, and is filled up; its last value may be left over. */
static void add_rows(const breakdown *self, const rs_rank_list *members, rs_value *row, size_t keys, rs_table *table)
{
    for (size_t part = 0; part < self->part_count; part++) {
        rs_time_sum sum = 0;
        for (size_t member = 0; member < members->count; member++)
            sum += self->times[rs_rank_set_position(self->job->ranks, members->items[member])][part];
        row[keys + (self->of_regions ? 1 : part)].number = rs_time_value(sum).number / (double)members->count;
        if (self->of_regions)
            row[keys].text = self->names[part];
        if (self->of_regions || part + 1 == self->part_count)
            rs_table_add_row(table, row);
    }
}

static bool add_ranks(const breakdown *self, rs_table *table, rs_error *error)
{
    for (uint32_t position = 0; position < self->job->ranks->count; position++) {
        uint32_t rank = rs_rank_set_at(self->job->ranks, position);
        rs_value row[MOST_COLUMNS] = {{.integer = rank}};
        add_rows(self, &(rs_rank_list){1, &rank}, row, 1, table);
        if (!rs_reduction_pass_on(self->job, table, error))
            return false;
    }
    return true;
}

static bool add_clusters(const breakdown *self, rs_table *table, rs_error *error)
{
    rs_table clusters = {0};
    bool done = rs_pipeline_gather(&rs_module_clusters, self->job, "", &clusters, error);
    for (size_t cluster = 0; done && cluster < clusters.row_count; cluster++) {
        rs_value row[MOST_COLUMNS] = {0};
        for (size_t key = 0; key < CLUSTER_KEYS; key++)
            row[key] = rs_table_get(&clusters, cluster, table->columns.items[key].name);
        row[table->columns.count - 1] = rs_table_get(&clusters, cluster, "traits");
        add_rows(self, rs_table_get(&clusters, cluster, "ranks").ranks, row, CLUSTER_KEYS, table);
    }
    rs_table_release(&clusters);
    return done;
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    breakdown self = {job, rs_option_is(job->option, "of", "region"), rs_index_summary(job->index)->region_count};
    self.part_of = RS_NEW(uint8_t, self.region_count);
    self.times = rs_allocate(job->ranks->count, sizeof *self.times);
    bool clustered = rs_option_is(job->option, "by", "cluster");
    bool done = measure(&self, error) && (clustered ? add_clusters : add_ranks)(&self, table, error);
    free(self.times);
    free(self.part_of);
    free(self.totals);
    return done;
}

const rs_module rs_module_breakdown = {
    .name = "breakdown",
    .help = "the time of each rank or cluster, by state or by region",
    .options = options,
    .filters = RS_FILTER_REGIONS | RS_FILTER_DURATIONS,
    .describe = describe,
    .run = run,
};
