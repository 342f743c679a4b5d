#include <math.h>

#include "base/parallel.h"
#include "reduce/feed.h"
#include "reduce/patterns/loops.h"
#include "reduce/pipeline.h"

/* So many iterations are measured at a time. */
enum { BATCH_ITERATIONS = 4096 };

/* The ranks' useful time during one iteration or phase. */
typedef struct usefulness {
    rs_time_sum total;
    rs_time most;
    uint32_t busiest;
} usefulness;

/* Measures spans of time that follow one another without a gap. */
typedef struct measurement {
    const rs_reduction *job;
    size_t count;
    rs_time edges[BATCH_ITERATIONS + 1];
    usefulness *sums; /* for each worker, `count` of them */
} measurement;

typedef struct rank_reading {
    const measurement *spans;
    uint32_t main_thread;
    size_t span;
    rs_time useful[BATCH_ITERATIONS];
} rank_reading;

static const rs_option options[] = {{"by", 0, "iteration|phase", "one row an iteration, or one a loop"}, {0}};

static bool by_phase(const rs_reduction *job)
{
    return rs_option_is(job->option, "by", "phase");
}

static void describe(const rs_reduction *job, rs_table *table)
{
    const rs_column columns[] = {
        {"phase", RS_COLUMN_ID},
        by_phase(job) ? (rs_column){"iterations", RS_COLUMN_COUNT} : (rs_column){"iteration", RS_COLUMN_ID},
        {"time_s", RS_COLUMN_INSTANT},
        {"duration_s", RS_COLUMN_TIME},
        {"parallel", RS_COLUMN_SHARE},
        {"load_balance", RS_COLUMN_SHARE},
        {"communication", RS_COLUMN_SHARE},
        {"slowest_rank", RS_COLUMN_ID},
    };
    static const rs_column of_phases[] = {{"period_s", RS_COLUMN_TIME}, {"calls", RS_COLUMN_TEXT}};
    rs_table_add_columns(table, columns, RS_COUNT(columns));
    rs_table_add_columns(table, of_phases, by_phase(job) ? RS_COUNT(of_phases) : 0);
}

static void add_usefulness(usefulness *sums, const usefulness *more)
{
    sums->total += more->total;
    if (more->most > sums->most || (more->most == sums->most && more->busiest < sums->busiest)) {
        sums->most = more->most;
        sums->busiest = more->busiest;
    }
}

static void share_state(rank_reading *reading, const rs_interval_row *state)
{
    const rs_time *edges = reading->spans->edges;
    for (; reading->span < reading->spans->count; reading->span++) {
        rs_window span = {edges[reading->span], edges[reading->span + 1]};
        reading->useful[reading->span] += rs_window_overlap(span, state->start, rs_interval_end(state));
        if (span.to >= rs_interval_end(state))
            return;
    }
}

static bool take_rows(void *context, const rs_batch *batch)
{
    rank_reading *reading = context;
    if (batch->location != reading->main_thread)
        return false;
    if (batch->input == RS_FEED_TOTALS && batch->count > 0)
        reading->useful[0] = ((const rs_totals_row *)batch->rows)->useful;
    const rs_state_row *states = batch->rows;
    for (size_t row = 0; batch->input == RS_FEED_STATES && row < batch->count; row++) {
        unsigned activity = rs_weight_bucket(states[row].interval.weight);
        if (activity == RS_ACTIVITY_COMPUTING || activity == RS_ACTIVITY_GAP)
            share_state(reading, &states[row].interval);
    }
    return true;
}

static bool measure_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const measurement *self = context;
    rs_reduction job = *self->job;
    job.window = (rs_window){self->edges[0], self->edges[self->count]};
    uint32_t rank = rs_rank_set_at(job.ranks, (uint32_t)position);
    rank_reading reading = {self, job.index->ranks[rank].first_location};
    rs_feed_rank(&(rs_feeder){&job, self->count == 1 ? RS_NEEDS(TOTALS) : RS_NEEDS(STATES), take_rows, &reading}, rank);
    for (size_t span = 0; span < self->count; span++)
        add_usefulness(&self->sums[worker * self->count + span],
                       &(usefulness){reading.useful[span], reading.useful[span], rank});
    return true;
}

static double share(double part, rs_time whole)
{
    return whole > 0 ? part / (double)whole : NAN;
}

/* What a row says besides what is measured. */
typedef struct heading {
    size_t phase;
    uint64_t number; /* of the first iteration; by phase, how many there are */
    const char *calls;
} heading;

static void add_row(const measurement *self, size_t span, heading head, rs_table *table)
{
    usefulness useful = {.most = -1};
    for (unsigned worker = 0; worker < self->job->threads; worker++)
        add_usefulness(&useful, &self->sums[worker * self->count + span]);
    rs_time duration = self->edges[span + 1] - self->edges[span];
    double mean = (double)useful.total / self->job->ranks->count;
    rs_table_add_row(table, (rs_value[]){
                                {.integer = (int64_t)head.phase},
                                {.integer = (int64_t)(head.number + span)},
                                {.number = rs_seconds(self->edges[span])},
                                {.number = rs_seconds(duration)},
                                {.number = share(mean, duration)},
                                {.number = share(mean, useful.most)},
                                {.number = share((double)useful.most, duration)},
                                {.integer = useful.busiest},
                                {.number = rs_seconds(duration) / (double)RS_MAX(head.number, 1)},
                                {.text = head.calls},
                            });
}

static bool add_rows(measurement *self, heading head, rs_table *table, rs_error *error)
{
    const rs_reduction *job = self->job;
    self->sums = RS_NEW(usefulness, job->threads * self->count);
    for (size_t index = 0; index < job->threads * self->count; index++)
        self->sums[index].most = -1;
    bool done =
        rs_parallel_run(&(rs_parallel){job->threads, job->ranks->count, measure_rank, self, job->progress}, error);
    for (size_t span = 0; done && span < self->count; span++)
        add_row(self, span, head, table);
    free(self->sums);
    return done && rs_reduction_pass_on(job, table, error);
}

static bool add_span(const rs_reduction *job, rs_window time, heading head, rs_table *table, rs_error *error)
{
    measurement self = {job, 1, {time.from, time.to}};
    return add_rows(&self, head, table, error);
}

static bool add_iterations(const rs_reduction *job, const rs_loops *loops, size_t phase, rs_table *table,
                           rs_error *error)
{
    rs_iterations iterations;
    rs_loops_iterate(loops, job->index, phase, &iterations);
    measurement self = {job, BATCH_ITERATIONS};
    bool done = true;
    while (done && self.count == BATCH_ITERATIONS) {
        heading head = {phase, iterations.count};
        self.count = 0;
        for (rs_window time; self.count < BATCH_ITERATIONS && rs_iterations_next(&iterations, &time);) {
            self.edges[self.count] = time.from;
            self.edges[++self.count] = time.to;
        }
        done = self.count == 0 || add_rows(&self, head, table, error);
    }
    rs_iterations_release(&iterations);
    return done;
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_loops loops = rs_loops_find(job);
    bool done = true;
    if (loops.found.count == 0 && job->ranks->count > 0)
        done = add_span(job, loops.work, (heading){0, by_phase(job), "nothing repeats"}, table, error);
    for (size_t phase = 0; done && phase < loops.found.count; phase++) {
        const rs_loop *loop = &loops.found.items[phase];
        done = by_phase(job) ? add_span(job, loop->time, (heading){phase, loop->iterations, loop->calls}, table, error)
                             : add_iterations(job, &loops, phase, table, error);
    }
    rs_loops_release(&loops);
    return done;
}

const rs_module rs_module_phases = {
    .name = "phases",
    .help = "the run's loops and their iterations, each with its efficiency and its slowest rank",
    .options = options,
    .if_empty = "nothing repeats here.",
    .describe = describe,
    .run = run,
};
