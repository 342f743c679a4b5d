#include <math.h>

#include "reduce/pipeline.h"
#include "reduce/sweep/steps.h"

static const rs_option options[] = {{"by", 0, "step|rank", "one row a rank and step, or one a rank"}, {0}};

typedef struct rank_sums {
    uint64_t steps;
    rs_time_sum lateness;
    rs_time latest;
    rs_time added;
} rank_sums;

typedef struct logical {
    const rs_reduction *job;
    rs_table *table;
    rank_sums *sums; /* for each chosen rank; null unless by rank */
} logical;

static bool by_rank(const rs_reduction *job)
{
    return rs_option_is(job->option, "by", "rank");
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column of_steps[] = {
        {"rank", RS_COLUMN_ID},      {"step", RS_COLUMN_ID},        {"kind", RS_COLUMN_TEXT},
        {"region", RS_COLUMN_TEXT},  {"time_s", RS_COLUMN_INSTANT}, {"lateness_s", RS_COLUMN_TIME},
        {"added_s", RS_COLUMN_TIME},
    };
    static const rs_column of_ranks[] = {
        {"rank", RS_COLUMN_ID},
        {"steps", RS_COLUMN_COUNT},
        {"mean_lateness_s", RS_COLUMN_TIME},
        {"max_lateness_s", RS_COLUMN_TIME},
        {"added_s", RS_COLUMN_TIME},
    };
    if (by_rank(job))
        rs_table_add_columns(table, of_ranks, RS_COUNT(of_ranks));
    else
        rs_table_add_columns(table, of_steps, RS_COUNT(of_steps));
}

static bool take_step(void *context, const rs_step *step, rs_error *error)
{
    const logical *self = context;
    uint32_t rank = self->job->index->locations[step->location].rank;
    uint32_t position = rs_rank_set_position(self->job->ranks, rank);
    if (position == RS_NONE || !rs_filter_keeps_region(self->job->filter, step->region))
        return true;
    if (self->sums) {
        rank_sums *sums = &self->sums[position];
        *sums = (rank_sums){sums->steps + 1, sums->lateness + step->lateness, RS_MAX(sums->latest, step->lateness),
                            sums->added + step->added};
        return true;
    }
    rs_table_add_row(self->table, (rs_value[]){
                                      {.integer = rank},
                                      {.integer = (int64_t)step->number},
                                      {.text = rs_step_kind_name(step->kind)},
                                      {.text = rs_index_region(self->job->index, step->region).name},
                                      {.number = rs_seconds(step->time)},
                                      {.number = rs_seconds(step->lateness)},
                                      {.number = rs_seconds(step->added)},
                                  });
    return rs_reduction_pass_on(self->job, self->table, error);
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    logical self = {job, table, by_rank(job) ? RS_NEW(rank_sums, job->ranks->count) : NULL};
    bool done = rs_number_steps(job, take_step, &self, error);
    for (uint32_t position = 0; self.sums && position < job->ranks->count; position++) {
        const rank_sums *sums = &self.sums[position];
        rs_table_add_row(table, (rs_value[]){
                                    {.integer = rs_rank_set_at(job->ranks, position)},
                                    {.integer = (int64_t)sums->steps},
                                    {.number = sums->steps ? rs_seconds((rs_time)(sums->lateness / sums->steps)) : NAN},
                                    {.number = sums->steps ? rs_seconds(sums->latest) : NAN},
                                    {.number = rs_seconds(sums->added)},
                                });
    }
    free(self.sums);
    return done;
}

const rs_module rs_module_logical = {
    .name = "logical",
    .help = "each communication's logical step, and how late it is against its peers at that step",
    .options = options,
    .misses = RS_LACKS_MESSAGES | RS_LACKS_COLLECTIVES,
    .describe = describe,
    .run = run,
};
