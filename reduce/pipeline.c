#include "reduce/pipeline.h"

#include "base/parallel.h"
#include "reduce/feed.h"

enum { SHARDS_A_THREAD = 8, STREAMED_ROWS = 4096 };

typedef struct host {
    const rs_module *module;
    const rs_reduction *job;
    unsigned needs;
    uint64_t first; /* the positions of the round's ranks */
    uint64_t count;
    size_t shard_count;
    void **states;
    rs_table *table;
} host;

/* One shard's way into the module. */
typedef struct shard {
    host *host;
    void *state;
    rs_error *error;
} shard;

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

static bool take_batch(void *context, const rs_batch *batch)
{
    const shard *to = context;
    host *self = to->host;
    const rs_module *module = self->module;
    if (batch->count > 0)
        module->consume(to->state, self->job, batch, module->finish ? NULL : self->table);
    return rs_reduction_pass_on(self->job, self->table, to->error);
}

static bool run_shard(void *context, size_t number, unsigned worker, rs_error *error)
{
    host *self = context;
    rs_feeder feeder = {self->job, self->needs, take_batch, &(shard){self, self->states[number], error}};
    uint64_t end = self->first + self->count * (number + 1) / self->shard_count;
    for (uint64_t position = self->first + self->count * number / self->shard_count; position < end; position++)
        if (!rs_feed_rank(&feeder, rs_rank_set_at(self->job->ranks, (uint32_t)position)))
            return false;
    return true;
}

static bool run_round(host self, rs_error *error)
{
    const rs_module *module = self.module;
    const rs_reduction *job = self.job;
    self.shard_count = module->finish ? RS_CLAMP(self.count, 1, (uint64_t)job->threads * SHARDS_A_THREAD) : 1;
    self.states = RS_NEW(void *, self.shard_count);
    for (size_t number = 0; number < self.shard_count; number++)
        self.states[number] = rs_allocate(1, module->state_size);

    bool done = rs_parallel_run(&(rs_parallel){job->threads, self.shard_count, run_shard, &self, job->progress}, error);
    if (done && module->finish) {
        for (size_t number = 1; number < self.shard_count; number++)
            module->merge(self.states[0], self.states[number]);
        module->finish(self.states[0], job, self.table);
    }
    for (size_t number = 0; number < self.shard_count; number++) {
        if (module->release)
            module->release(self.states[number]);
        free(self.states[number]);
    }
    free(self.states);
    return done;
}

static rs_plan plan_of(const rs_module *module, const char *option)
{
    return module->plan ? module->plan(option) : (rs_plan){.needs = module->needs};
}

static bool run_rounds(const rs_module *module, const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_plan plan = plan_of(module, job->option);
    host self = {.module = module, .job = job, .needs = plan.needs, .table = table};
    do {
        uint64_t left = job->ranks->count - self.first;
        self.count = plan.ranks_a_round ? RS_MIN(plan.ranks_a_round, left) : left;
        if (!run_round(self, error) || !rs_reduction_pass_on(job, table, error))
            return false;
        self.first += self.count;
    } while (self.first < job->ranks->count);
    return true;
}

static bool run_module(const rs_module *module, const rs_reduction *job, rs_error *error)
{
    rs_table table = {.name = module->name};
    module->describe(job, &table);
    bool done = job->ranks->count == 0 ||
                (module->run ? module->run(job, &table, error) : run_rounds(module, job, &table, error));
    done = done && pass_rows_on(job, &table, error);
    rs_table_release(&table);
    return done;
}

bool rs_pipeline_run(const rs_module *module, const rs_reduction *job, rs_error *error)
{
    if (!rs_filter_has(job->filter, RS_FILTER_RANKS))
        return run_module(module, job, error);
    rs_rank_set chosen = rs_filter_choose_ranks(job->filter, job->ranks);
    rs_reduction narrowed = *job;
    narrowed.ranks = &chosen;
    bool done = run_module(module, &narrowed, error);
    rs_rank_set_release(&chosen);
    return done;
}

unsigned rs_pipeline_filters(const rs_module *module, const char *option)
{
    if (module->filters || module->run)
        return RS_FILTER_RANKS | (module->filters ? module->filters : RS_FILTER_REGIONS);
    unsigned needs = plan_of(module, option).needs;
    bool visits = needs & ~(RS_NEEDS(MESSAGES) | RS_NEEDS(COLLECTIVES));
    return RS_FILTER_RANKS | (visits ? RS_FILTER_VISITS : 0U) | (needs & RS_NEEDS(MESSAGES) ? RS_FILTER_MESSAGES : 0U) |
           (needs & RS_NEEDS(COLLECTIVES) ? RS_FILTER_COLLECTIVES : 0U);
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
