/* The efficiency as a tree of factors, with the time that each loses, and the waiting by kind. */
#include <math.h>
#include <string.h>

#include "reduce/modules/modules.h"
#include "reduce/pipeline.h"

/* The shares of the module `efficiency`, each after the one that it is a factor of. */
static const struct factor {
    const char *name;
    int64_t depth;
    const char *meaning;
} known[] = {
    {"parallel", 0, "The share of the ranks' time that is spent outside MPI"},
    {"load_balance", 1, "How evenly the work is shared: the mean rank's over the busiest's"},
    {"communication", 1, "The share of the time in which even the busiest rank works"},
    {"serialisation", 2, "What would be left of that on a network that takes no time: ranks wait for each other"},
    {"transfer", 2, "The runtime on a network that takes no time, over the real one"},
};

static const struct kind {
    const char *name;
    const char *column;
    int64_t depth;
    const char *meaning;
} kinds[] = {
    {"waiting", "total_s", 0, "The part of the time in MPI in which another rank is awaited"},
    {"late_sender", "late_sender_s", 1, "A receive waits for its message to be sent"},
    {"late_receiver", "late_receiver_s", 1, "A send waits for its receive to be posted"},
    {"collective", "collective_s", 1, "A collective waits for its last member"},
};

typedef struct sources {
    const rs_reduction *job;
    rs_table efficiency;
    rs_table threads;
    rs_table ranks;
    rs_table waits;
} sources;

typedef struct line {
    const char *name;
    int64_t depth;
    double efficiency;
    double lost; /* the share of the runtime */
    int64_t rank;
    const char *meaning;
} line;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"factor", RS_COLUMN_TEXT},  {"depth", RS_COLUMN_COUNT},      {"efficiency", RS_COLUMN_SHARE},
        {"lost_s", RS_COLUMN_TIME},  {"lost_share", RS_COLUMN_SHARE}, {"rank", RS_COLUMN_ID},
        {"meaning", RS_COLUMN_TEXT},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static double runtime_of(const sources *self)
{
    return rs_table_get(&self->efficiency, 0, "runtime_s").number;
}

static void add_line(const sources *self, line added, rs_table *table)
{
    rs_table_add_row(table, (rs_value[]){
                                {.text = added.name},
                                {.integer = added.depth},
                                {.number = added.efficiency},
                                {.number = added.lost * runtime_of(self)},
                                {.number = added.lost},
                                {.integer = added.rank},
                                {.text = added.meaning},
                            });
}

/* The first rank that has the most, unless none has any. */
static int64_t leader(const rs_table *by_rank, const char *column)
{
    int64_t rank = RS_NO_INTEGER;
    double most = 0;
    for (size_t row = 0; row < by_rank->row_count; row++) {
        double value = rs_table_get(by_rank, row, column).number;
        if (value > most) {
            most = value;
            rank = rs_table_get(by_rank, row, "rank").integer;
        }
    }
    return rank;
}

static const struct factor *factor_of(const rs_column *column)
{
    const struct factor *factor = known;
    while (strcmp(factor->name, column->name) != 0)
        factor++;
    return factor;
}

/* A factor takes its loss from what its later siblings leave, so that the losses add up to their parent's. */
static double loss_of(const rs_table *efficiency, size_t column)
{
    const rs_column *columns = efficiency->columns.items;
    const rs_value *values = rs_table_row(efficiency, 0);
    int64_t depth = factor_of(&columns[column])->depth;
    double left = 1;
    for (size_t later = column + 1; later < efficiency->columns.count; later++)
        if (columns[later].type == RS_COLUMN_SHARE && factor_of(&columns[later])->depth == depth)
            left *= values[later].number;
    return left == 0 ? 0 : left * (1 - values[column].number);
}

static void add_factors(const sources *self, rs_table *table)
{
    const rs_table *efficiency = &self->efficiency;
    double parallel = rs_table_get(efficiency, 0, "parallel").number;
    double threads = self->threads.row_count ? rs_table_get(&self->threads, 0, "efficiency").number : NAN;
    bool threaded = !isnan(threads);
    if (threaded)
        add_line(self,
                 (line){"overall", 0, parallel * threads, 1 - parallel * threads, RS_NO_INTEGER,
                        "The share of all threads' time that is useful"},
                 table);
    for (size_t index = 0; index < efficiency->columns.count; index++) {
        const rs_column *column = &efficiency->columns.items[index];
        const struct factor *factor = column->type == RS_COLUMN_SHARE ? factor_of(column) : NULL;
        if (!factor || (factor->depth == 2 && isnan(rs_table_row(efficiency, 0)[index].number)))
            continue;
        int64_t rank = strcmp(column->name, "load_balance") == 0 ? leader(&self->ranks, "useful_s") : RS_NO_INTEGER;
        add_line(self,
                 (line){column->name, factor->depth + threaded, rs_table_row(efficiency, 0)[index].number,
                        loss_of(efficiency, index), rank, factor->meaning},
                 table);
    }
    if (threaded)
        add_line(self,
                 (line){"threads", 1, threads, parallel * (1 - threads), RS_NO_INTEGER,
                        "How busy the OpenMP threads are while their rank computes"},
                 table);
}

static void add_waiting(const sources *self, rs_table *table)
{
    const rs_table *waits = &self->waits;
    double offered = runtime_of(self) * self->job->ranks->count;
    for (const struct kind *kind = kinds; kind < kinds + RS_COUNT(kinds); kind++) {
        double sum = 0;
        for (size_t row = 0; row < waits->row_count; row++)
            sum += rs_table_get(waits, row, kind->column).number;
        double lost = offered > 0 ? sum / offered : NAN;
        add_line(self, (line){kind->name, kind->depth, NAN, lost, leader(waits, kind->column), kind->meaning}, table);
    }
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    sources self = {job};
    bool done = rs_pipeline_gather(&rs_module_efficiency, job, job->option, &self.efficiency, error) &&
                rs_pipeline_gather(&rs_module_threads, job, "", &self.threads, error) &&
                rs_pipeline_gather(&rs_module_ranks, job, "", &self.ranks, error) &&
                rs_pipeline_gather(&rs_module_waits, job, "", &self.waits, error);
    if (done) {
        add_factors(&self, table);
        add_waiting(&self, table);
    }
    rs_table_release(&self.efficiency);
    rs_table_release(&self.threads);
    rs_table_release(&self.ranks);
    rs_table_release(&self.waits);
    return done;
}

const rs_module rs_module_factors = {
    .name = "factors",
    .help = "the factors of the efficiency and the kinds of waiting, with the time that each loses",
    .options = rs_efficiency_options,
    .filters = RS_FILTER_REGIONS | RS_FILTER_DURATIONS,
    .describe = describe,
    .run = run,
};
