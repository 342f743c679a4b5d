#include "base/map.h"
#include "reduce/module.h"

/* Every member has a row for each of a communicator's collectives, so one of them counts for all. */
typedef struct instances {
    uint32_t rank;
    int64_t count;
} instances;

typedef struct counts {
    uint64_t visits;
    uint64_t messages;
    uint64_t bytes;
    rs_map collectives; /* instances, by communicator */
} counts;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"visits", RS_COLUMN_COUNT},
        {"messages", RS_COLUMN_COUNT},
        {"message_bytes", RS_COLUMN_BYTES},
        {"collectives", RS_COLUMN_COUNT},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void include(counts *self, uint64_t communicator, instances more)
{
    self->collectives.value_size = sizeof(instances);
    instances *seen = rs_map_insert(&self->collectives, communicator);
    if (seen->count == 0 || seen->rank == more.rank)
        *seen = (instances){more.rank, seen->count + more.count};
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    counts *self = state;
    if (batch->input == RS_FEED_VISITS) {
        self->visits += batch->count;
    } else if (batch->input == RS_FEED_MESSAGES) {
        const rs_message_row *rows = batch->rows;
        self->messages += batch->count;
        for (size_t row = 0; row < batch->count; row++)
            self->bytes += (uint64_t)rows[row].bytes;
    } else {
        const rs_collective_row *rows = batch->rows;
        for (size_t row = 0; row < batch->count; row++)
            include(self, (uint64_t)rows[row].communicator, (instances){batch->rank, 1});
    }
}

static void merge(void *state, const void *later)
{
    counts *self = state;
    const counts *more = later;
    self->visits += more->visits;
    self->messages += more->messages;
    self->bytes += more->bytes;
    size_t cursor = 0;
    uint64_t communicator;
    for (const instances *seen; (seen = rs_map_next(&more->collectives, &cursor, &communicator));)
        include(self, communicator, *seen);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    const counts *self = state;
    int64_t collectives = 0;
    size_t cursor = 0;
    for (const instances *seen; (seen = rs_map_next(&self->collectives, &cursor, NULL));)
        collectives += seen->count;
    rs_table_add_row(table, (rs_value[]){
                                {.integer = (int64_t)self->visits},
                                {.integer = (int64_t)self->messages},
                                {.integer = (int64_t)self->bytes},
                                {.integer = collectives},
                            });
}

static void release(void *state)
{
    rs_map_release(&((counts *)state)->collectives);
}

const rs_module rs_module_counts = {
    .name = "counts",
    .help = "how many visits, messages and collectives there are",
    .needs = RS_NEEDS(VISITS) | RS_NEEDS(MESSAGES) | RS_NEEDS(COLLECTIVES),
    .state_size = sizeof(counts),
    .misses = RS_LACKS_MESSAGES | RS_LACKS_SIZES,
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
