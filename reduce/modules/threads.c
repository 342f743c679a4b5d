#include <math.h>

#include "base/parallel.h"
#include "reduce/patterns/idleness.h"

enum { MOST_COLUMNS = 7 };

typedef struct survey {
    const rs_reduction *job;
    rs_openmp_role *roles;
    rs_team *teams;    /* for each chosen rank */
    rs_map *by_region; /* for each worker */
} survey;

/* The sums over one or several teams. */
typedef struct total {
    uint64_t threads;
    rs_time_sum offered; /* the threads' time while their main threads compute */
    rs_idleness idle;
} total;

typedef struct region_idleness {
    rs_idleness idle;
    uint32_t region;
} region_idleness;

static const rs_option options[] = {{"by", 0, "run|region|rank", "one row, one a region, or one a rank"}, {0}};

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column team[] = {
        {"rank", RS_COLUMN_ID}, {"threads", RS_COLUMN_COUNT}, {"efficiency", RS_COLUMN_SHARE}};
    static const rs_column idle[] = {
        {"idle_s", RS_COLUMN_TIME},
        {"serial_s", RS_COLUMN_TIME},
        {"barrier_s", RS_COLUMN_TIME},
        {"during_mpi_s", RS_COLUMN_TIME},
    };
    size_t skipped = rs_option_is(job->option, "by", "rank") ? 0 : 1;
    if (rs_option_is(job->option, "by", "region"))
        rs_table_add_columns(table, &(rs_column){"region", RS_COLUMN_TEXT}, 1);
    else
        rs_table_add_columns(table, team + skipped, RS_COUNT(team) - skipped);
    rs_table_add_columns(table, idle, RS_COUNT(idle));
}

static rs_time_sum idle_time(const rs_idleness *idle)
{
    return idle->serial + idle->barrier;
}

/* Every kind of row ends in the same columns, which this fills. */
static void add_row(rs_table *table, rs_value *row, const rs_idleness *idle)
{
    rs_time_sum times[] = {idle_time(idle), idle->serial, idle->barrier, idle->during_mpi};
    for (size_t index = 0; index < RS_COUNT(times); index++)
        row[table->columns.count - RS_COUNT(times) + index].number = (double)times[index] / (double)RS_SECOND;
    rs_table_add_row(table, row);
}

static total add_teams(const rs_team *teams, size_t count)
{
    total sums = {0};
    for (const rs_team *team = teams; team < teams + count; team++) {
        sums.threads += team->threads;
        sums.offered += (rs_time_sum)team->computing * team->threads;
        rs_idleness_add(&sums.idle, &team->idle);
    }
    return sums;
}

/* Time in MPI is left out, because the parallel efficiency has counted it. */
static double efficiency_of(const total *sums)
{
    rs_time_sum lost = idle_time(&sums->idle) - sums->idle.during_mpi;
    return sums->offered > 0 ? 1 - (double)lost / (double)sums->offered : NAN;
}

static void add_ranks(const survey *self, rs_table *table)
{
    for (uint32_t position = 0; position < self->job->ranks->count; position++) {
        total sums = add_teams(&self->teams[position], 1);
        rs_value row[MOST_COLUMNS] = {{.integer = rs_rank_set_at(self->job->ranks, position)},
                                      {.integer = (int64_t)sums.threads},
                                      {.number = efficiency_of(&sums)}};
        add_row(table, row, &sums.idle);
    }
}

static int compare_regions(const void *left, const void *right)
{
    const region_idleness *one = left;
    const region_idleness *other = right;
    int order = RS_COMPARE(idle_time(&other->idle), idle_time(&one->idle));
    return order ? order : RS_COMPARE(one->region, other->region);
}

static void add_regions(const survey *self, rs_table *table)
{
    uint32_t count = rs_index_summary(self->job->index)->region_count;
    region_idleness *regions = RS_NEW(region_idleness, count);
    for (unsigned worker = 0; worker < self->job->threads; worker++) {
        const rs_idleness *idle;
        uint64_t region;
        for (size_t cursor = 0; (idle = rs_map_next(&self->by_region[worker], &cursor, &region));) {
            regions[region].region = (uint32_t)region;
            rs_idleness_add(&regions[region].idle, idle);
        }
    }
    qsort(regions, count, sizeof *regions, compare_regions);
    for (uint32_t index = 0; index < count && idle_time(&regions[index].idle) > 0; index++) {
        rs_value row[MOST_COLUMNS] = {{.text = rs_index_region(self->job->index, regions[index].region).name}};
        add_row(table, row, &regions[index].idle);
    }
    free(regions);
}

static void add_rows(const survey *self, rs_table *table)
{
    total sums = add_teams(self->teams, self->job->ranks->count);
    if (sums.threads == self->job->ranks->count)
        return;
    if (rs_option_is(self->job->option, "by", "rank")) {
        add_ranks(self, table);
    } else if (rs_option_is(self->job->option, "by", "region")) {
        add_regions(self, table);
    } else {
        rs_value row[MOST_COLUMNS] = {{.integer = (int64_t)sums.threads}, {.number = efficiency_of(&sums)}};
        add_row(table, row, &sums.idle);
    }
}

static bool measure_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    survey *self = context;
    uint32_t rank = rs_rank_set_at(self->job->ranks, (uint32_t)position);
    self->teams[position] = rs_team_measure(self->job, self->roles, rank, &self->by_region[worker]);
    return true;
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    survey self = {job, rs_openmp_roles(job->index)};
    if (!self.roles)
        return true;
    self.teams = RS_NEW(rs_team, job->ranks->count);
    self.by_region = RS_NEW(rs_map, job->threads);
    for (unsigned worker = 0; worker < job->threads; worker++)
        self.by_region[worker] = RS_MAP_OF(rs_idleness);
    bool done =
        rs_parallel_run(&(rs_parallel){job->threads, job->ranks->count, measure_rank, &self, job->progress}, error);
    if (done)
        add_rows(&self, table);
    for (unsigned worker = 0; worker < job->threads; worker++)
        rs_map_release(&self.by_region[worker]);
    free(self.by_region);
    free(self.teams);
    free(self.roles);
    return done;
}

const rs_module rs_module_threads = {
    .name = "threads",
    .help = "the time that OpenMP threads are idle, and their efficiency; no row without such threads",
    .options = options,
    .if_empty = "the trace shows no OpenMP threads.",
    .describe = describe,
    .run = run,
};
