#include "reduce/sweep/path.h"
#include "reduce/sweep/tally.h"

enum { MOST_COLUMNS = 4 };

static const rs_option options[] = {
    {"by", 0, "cause|rank|region", "one row a rank and region, a rank, or a region"},
    {0},
};

typedef struct path {
    const rs_index *index;
    rs_reader *reader;
    rs_region_times times;
    rs_region_tally tally;
} path;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {{"time_s", RS_COLUMN_TIME}, {"share", RS_COLUMN_SHARE}};
    rs_region_tally_describe(job, table);
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void take_leg(void *context, uint32_t location, rs_window time)
{
    path *self = context;
    rs_region_times_clear(&self->times);
    rs_reader_add_states(self->reader, location, time, &self->times);
    rs_time unseen = time.to - time.from;
    for (size_t index = 0; index < self->times.regions.count; index++) {
        uint32_t region = self->times.regions.items[index];
        rs_region_tally_add(&self->tally, location, region, (double)self->times.of[region], 0);
        unseen -= self->times.of[region];
    }
    /* The rest is before a main thread's first event or after its last, or outside the regions of another thread. */
    bool is_main = self->index->ranks[self->index->locations[location].rank].first_location == location;
    if (unseen > 0)
        rs_region_tally_add(&self->tally, location, is_main ? RS_REGION_GAP : RS_REGION_UNNAMED, (double)unseen, 0);
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    path self = {job->index, rs_reader_create(job->index), rs_region_times_for(job->index), rs_region_tally_for(job)};
    bool done = rs_follow_critical_path(job, self.reader, take_leg, &self, error);
    rs_tally_entry *sorted = rs_region_tally_sorted(&self.tally);
    for (size_t index = 0; index < self.tally.entries.count; index++) {
        rs_value values[MOST_COLUMNS];
        size_t count = rs_region_tally_label(&self.tally, &sorted[index], values);
        values[count++].number = sorted[index].total / RS_SECOND;
        values[count].number = sorted[index].total / (double)(job->window.to - job->window.from);
        rs_table_add_row(table, values);
    }
    free(sorted);
    rs_region_tally_release(&self.tally);
    rs_region_times_release(&self.times);
    rs_reader_destroy(&self.reader);
    return done;
}

const rs_module rs_module_critical_path = {
    .name = "critical-path",
    .help = "the ranks and regions on the chain of work that decides how long the run takes",
    .options = options,
    .misses = RS_LACKS_FOR_WAITS,
    .describe = describe,
    .run = run,
};
