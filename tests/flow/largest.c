#include "reduce/module.h"

typedef struct largest {
    uint64_t messages;
    int64_t bytes;
    uint32_t sender;
} largest;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {{"sender", RS_COLUMN_ID}, {"bytes", RS_COLUMN_BYTES}};
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

/* Of equals the earlier stays, so the result is the same for any sharding. */
static void merge(void *state, const void *later)
{
    largest *best = state;
    const largest *other = later;
    if (other->messages > 0 && (best->messages == 0 || other->bytes > best->bytes))
        *best = (largest){best->messages, other->bytes, other->sender};
    best->messages += other->messages;
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_message_row *messages = batch->rows;
    for (size_t index = 0; index < batch->count; index++)
        merge(state, &(largest){1, messages[index].bytes, batch->rank});
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    const largest *best = state;
    if (best->messages > 0)
        rs_table_add_row(table, (rs_value[]){{.integer = best->sender}, {.integer = best->bytes}});
}

const rs_module rs_module_largest = {
    .name = "largest",
    .help = "the largest message and its sender",
    .needs = RS_NEEDS(MESSAGES),
    .state_size = sizeof(largest),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
};
