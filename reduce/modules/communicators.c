#include "reduce/module.h"

typedef struct traffic {
    int64_t messages;
    int64_t bytes;
    int64_t collectives;
    uint32_t witness; /* every member has a row for each collective, so this one counts for all */
} traffic;

/* For each communicator, once there is any. */
typedef struct usage {
    traffic *all;
    uint32_t count;
} usage;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"number", RS_COLUMN_ID},      {"communicator", RS_COLUMN_TEXT}, {"size", RS_COLUMN_COUNT},
        {"messages", RS_COLUMN_COUNT}, {"bytes", RS_COLUMN_BYTES},       {"collectives", RS_COLUMN_COUNT},
        {"ranks", RS_COLUMN_RANKS},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void add(usage *self, uint32_t count, int64_t communicator, traffic more)
{
    if (communicator < 0 || communicator >= count)
        return;
    if (!self->all)
        *self = (usage){RS_NEW(traffic, count), count};
    traffic *sum = &self->all[communicator];
    sum->messages += more.messages;
    sum->bytes = (int64_t)((uint64_t)sum->bytes + (uint64_t)more.bytes);
    if (sum->collectives == 0 || sum->witness == more.witness) {
        sum->collectives += more.collectives;
        sum->witness = more.witness;
    }
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_message_row *messages = batch->rows;
    const rs_collective_row *collectives = batch->rows;
    uint32_t count = job->index->communicator_count;
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->input == RS_FEED_MESSAGES)
            add(state, count, messages[row].communicator, (traffic){1, messages[row].bytes, 0, batch->rank});
        else
            add(state, count, collectives[row].communicator, (traffic){0, 0, 1, batch->rank});
    }
}

static void merge(void *state, const void *later)
{
    const usage *more = later;
    for (uint32_t number = 0; number < more->count; number++)
        add(state, more->count, number, more->all[number]);
}

/* Unless none of its members is chosen. */
static void add_row(const rs_reduction *job, uint32_t number, traffic sum, rs_table *table)
{
    rs_communicator_facts communicator = rs_index_communicator(job->index, number);
    uint32_t *members = RS_NEW(uint32_t, communicator.size);
    size_t count = 0;
    bool chosen = false;
    for (const rs_rank_run *run = communicator.runs; run < communicator.runs + communicator.run_count; run++) {
        for (uint32_t rank = run->first; rank < run->first + run->count; rank++) {
            members[count++] = rank;
            chosen = chosen || rs_rank_set_position(job->ranks, rank) != RS_NONE;
        }
    }
    if (chosen)
        rs_table_add_row(table, (rs_value[]){
                                    {.integer = number},
                                    {.text = communicator.name},
                                    {.integer = communicator.size},
                                    {.integer = sum.messages},
                                    {.integer = sum.bytes},
                                    {.integer = sum.collectives},
                                    {.ranks = &(rs_rank_list){count, members}},
                                });
    free(members);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    const usage *self = state;
    for (uint32_t number = 0; number < job->index->communicator_count; number++)
        add_row(job, number, self->all ? self->all[number] : (traffic){0}, table);
}

static void release(void *state)
{
    free(((usage *)state)->all);
}

const rs_module rs_module_communicators = {
    .name = "communicators",
    .help = "each communicator's name, members and traffic",
    .needs = RS_NEEDS(MESSAGES) | RS_NEEDS(COLLECTIVES),
    .state_size = sizeof(usage),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
