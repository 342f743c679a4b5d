#include "reduce/pipeline.h"

#include "base/parallel.h"
#include "trace/store/digests.h"

enum { SHARDS_A_THREAD = 8, STREAMED_ROWS = 4096 };

typedef struct host {
    const rs_module *module;
    const rs_reduction *job;
    rs_time instants_end; /* an instant at the trace's very end belongs to a window that ends there */
    size_t shard_count;
    void **states;
    rs_table *table;
} host;

/* One shard's way into the module. */
typedef struct feed {
    host *host;
    void *state;
    uint32_t rank;
    rs_error *error;
} feed;

static bool pass_rows_on(const rs_reduction *job, rs_table *table, rs_error *error)
{
    if (!rs_index_sound(job->index, error) || !job->sink(job->context, table, error))
        return false;
    rs_table_clear(table);
    return true;
}

bool rs_reduction_pass_on(const rs_reduction *job, rs_table *table, rs_error *error)
{
    if (rs_progress_cancelled(job->progress))
        return rs_fail_cancelled(error);
    return table->row_count < STREAMED_ROWS || pass_rows_on(job, table, error);
}

static bool deliver(const feed *to, rs_feed input, const void *rows, size_t count)
{
    host *self = to->host;
    const rs_module *module = self->module;
    if (count > 0)
        module->consume(to->state, self->job, &(rs_batch){input, to->rank, count, rows},
                        module->finish ? NULL : self->table);
    return rs_reduction_pass_on(self->job, self->table, to->error);
}

static bool is_before(const host *self, const rs_interval_row *row, bool interval)
{
    rs_time from = self->job->window.from;
    return row->start < from && (!interval || rs_interval_end(row) <= from);
}

static bool is_after(const host *self, const rs_interval_row *row, bool interval)
{
    return row->start >= (interval && row->length > 0 ? self->job->window.to : self->instants_end);
}

static void clip(rs_interval_row *row, rs_window window)
{
    row->length = rs_window_overlap(window, row->start, rs_interval_end(row));
    row->start = RS_MAX(row->start, window.from);
}

/* Feeds the digests of the pages from *number on, as far as there are such, and steps over those pages. */
static bool feed_digests(const feed *to, const rs_track *track, rs_cursor *digests, uint64_t *number)
{
    rs_feed input = track->kind == RS_TRACK_LANE ? RS_FEED_VISIT_DIGESTS : RS_FEED_STATE_DIGESTS;
    if (!digests || !(to->host->module->needs & 1U << input))
        return true;
    for (uint64_t pages; (pages = rs_digest_find(digests, track, *number, to->host->job->window)); *number += pages) {
        const rs_digest_row *row = rs_cursor_row(digests);
        for (int64_t key = row->key; row && row->key == key; row = rs_cursor_next(digests))
            if (!deliver(to, input, row, 1))
                return false;
    }
    return true;
}

/* `digests` may be null. */
static bool feed_track(const feed *to, rs_feed input, rs_track track, rs_cursor *digests)
{
    const host *self = to->host;
    rs_window window = self->job->window;
    bool intervals = rs_track_holds_intervals(track.kind);
    rs_page page;
    for (uint64_t number = rs_track_seek(&track, window.from, 0); number < track.pages; number++) {
        if (!feed_digests(to, &track, digests, &number))
            return false;
        rs_track_read(&track, number, RS_ALL_COLUMNS, &page);
        size_t first = 0;
        size_t end = page.count;
        while (first < end && is_before(self, rs_page_row(&page, first), intervals))
            first++;
        while (first < end && is_after(self, rs_page_row(&page, end - 1), intervals))
            end--;
        if (intervals && first < end) {
            clip((rs_interval_row *)rs_page_row(&page, first), window);
            clip((rs_interval_row *)rs_page_row(&page, end - 1), window);
        }
        if (!deliver(to, input, rs_page_row(&page, first), end - first))
            return false;
        if (end < RS_PAGE_ROWS)
            break;
    }
    return true;
}

static bool feed_totals(const feed *to, uint32_t location)
{
    rs_track states = rs_track_of(to->host->job->index, location, RS_TRACK_STATES);
    uint64_t sums[RS_SUMS];
    rs_track_total(&states, to->host->job->window, sums);
    rs_totals_row totals = {
        .useful = (rs_time)(sums[RS_ACTIVITY_COMPUTING] + sums[RS_ACTIVITY_GAP]),
        .mpi = (rs_time)sums[RS_ACTIVITY_MPI],
    };
    return deliver(to, RS_FEED_TOTALS, &totals, 1);
}

/* `depth` names a lane, or is RS_NONE for the states. */
static bool feed_intervals(const feed *to, uint32_t location, uint32_t depth)
{
    rs_index *index = to->host->job->index;
    rs_cursor digests;
    rs_cursor_prepare(&digests, rs_track_of_digests(index, location, depth));
    if (depth == RS_NONE)
        return feed_track(to, RS_FEED_STATES, rs_track_of(index, location, RS_TRACK_STATES), &digests);
    return feed_track(to, RS_FEED_VISITS, rs_track_of_lane(index, location, depth), &digests);
}

static bool feed_location(const feed *to, uint32_t location)
{
    rs_index *index = to->host->job->index;
    unsigned needs = to->host->module->needs;
    bool fed = !(needs & RS_NEEDS(STATES)) || feed_intervals(to, location, RS_NONE);
    for (uint32_t depth = 0; fed && (needs & RS_NEEDS(VISITS)) && depth < index->locations[location].lane_count;
         depth++)
        fed = feed_intervals(to, location, depth);
    if (fed && (needs & RS_NEEDS(MESSAGES)))
        fed = feed_track(to, RS_FEED_MESSAGES, rs_track_of(index, location, RS_TRACK_SENT), NULL);
    if (fed && (needs & RS_NEEDS(COLLECTIVES)))
        fed = feed_track(to, RS_FEED_COLLECTIVES, rs_track_of(index, location, RS_TRACK_COLLECTIVES), NULL);
    return fed;
}

static bool run_shard(void *context, size_t shard, unsigned worker, rs_error *error)
{
    host *self = context;
    const rs_reduction *job = self->job;
    uint64_t count = job->ranks->count;
    for (uint64_t position = count * shard / self->shard_count; position < count * (shard + 1) / self->shard_count;
         position++) {
        feed to = {self, self->states[shard], rs_rank_set_at(job->ranks, (uint32_t)position), error};
        rs_rank rank = job->index->ranks[to.rank];
        if ((self->module->needs & RS_NEEDS(TOTALS)) && !feed_totals(&to, rank.first_location))
            return false;
        for (uint32_t location = 0; location < rank.location_count; location++)
            if (!feed_location(&to, rank.first_location + location))
                return false;
    }
    return true;
}

static bool run_shards(const rs_module *module, const rs_reduction *job, rs_table *table, rs_error *error)
{
    host self = {
        .module = module,
        .job = job,
        .instants_end = job->window.to + (job->window.to == rs_index_summary(job->index)->duration),
        .shard_count = module->finish ? RS_CLAMP(job->ranks->count, 1, job->threads * SHARDS_A_THREAD) : 1,
        .table = table,
    };
    self.states = RS_NEW(void *, self.shard_count);
    for (size_t shard = 0; shard < self.shard_count; shard++)
        self.states[shard] = rs_allocate(1, module->state_size);

    bool done = rs_parallel_run(&(rs_parallel){job->threads, self.shard_count, run_shard, &self, job->progress}, error);
    if (done && module->finish) {
        for (size_t shard = 1; shard < self.shard_count; shard++)
            module->merge(self.states[0], self.states[shard]);
        module->finish(self.states[0], job, table);
    }
    for (size_t shard = 0; shard < self.shard_count; shard++) {
        if (module->release)
            module->release(self.states[shard]);
        free(self.states[shard]);
    }
    free(self.states);
    return done;
}

bool rs_pipeline_run(const rs_module *module, const rs_reduction *job, rs_error *error)
{
    rs_table table = {.name = module->name};
    module->describe(job, &table);
    bool done = module->run ? module->run(job, &table, error) : run_shards(module, job, &table, error);
    done = done && pass_rows_on(job, &table, error);
    rs_table_release(&table);
    return done;
}

bool rs_pipeline_gather(const rs_module *module, const rs_reduction *job, const char *option, rs_table *table,
                        rs_error *error)
{
    rs_reduction inner = *job;
    inner.option = option;
    inner.sink = rs_table_gather;
    inner.context = table;
    return rs_pipeline_run(module, &inner, error);
}
