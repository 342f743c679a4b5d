#include <math.h>

#include "base/map.h"
#include "reduce/module.h"

static const rs_option options[] = {
    {"senders", 0, "FIRST-LAST", "only what these ranks send"},
    {"receivers", 0, "FIRST-LAST", "only what these ranks receive"},
    {"group", 0, "N", "add up groups of this many ranks, each named by the multiple of N that it begins with"},
    {"with", 0, "bytes|time", "up to which column: time adds the time in flight, and the rate"},
    {0},
};

typedef struct pair {
    uint32_t sender;
    uint32_t receiver;
    uint64_t messages;
    uint64_t bytes;
    rs_time_sum flight;
} pair;

typedef struct matrix {
    RS_ARRAY(pair) pairs; /* a group that shards divide has its pairs more than once */
    rs_map places;        /* of the present sender's pairs, by receiver, counted from 1 */
    /* The options, which take longer to read than a batch. The group is 0 before the first. */
    rs_rank_range senders;
    rs_rank_range receivers;
    uint32_t group;
} matrix;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"sender", RS_COLUMN_ID},
        {"receiver", RS_COLUMN_ID},
        {"messages", RS_COLUMN_COUNT},
        {"bytes", RS_COLUMN_BYTES},
    };
    static const rs_column times[] = {{"flight_s", RS_COLUMN_TIME}, {"rate", RS_COLUMN_BANDWIDTH}};
    rs_table_add_columns(table, columns, RS_COUNT(columns));
    rs_table_add_columns(table, times, rs_option_is(job->option, "with", "time") ? RS_COUNT(times) : 0);
}

static void read_options(matrix *self, const rs_reduction *job)
{
    uint32_t rank_count = rs_index_summary(job->index)->rank_count;
    self->senders = rs_option_ranks(job->option, "senders", rank_count);
    self->receivers = rs_option_ranks(job->option, "receivers", rank_count);
    self->group = rs_option_count(job->option, "group", 1);
}

static pair *pair_of(matrix *self, uint32_t sender, uint32_t receiver)
{
    size_t *place = rs_map_insert(&self->places, receiver);
    if (*place == 0) {
        RS_ARRAY_PUSH(self->pairs, (pair){.sender = sender, .receiver = receiver});
        *place = self->pairs.count;
    }
    return &self->pairs.items[*place - 1];
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    matrix *self = state;
    if (self->group == 0)
        read_options(self, job);
    if (!rs_rank_range_holds(self->senders, batch->rank))
        return;
    uint32_t sender = batch->rank - batch->rank % self->group;
    if (self->pairs.count == 0 || self->pairs.items[self->pairs.count - 1].sender != sender) {
        rs_map_release(&self->places);
        self->places = RS_MAP_OF(size_t);
    }
    const rs_message_row *rows = batch->rows;
    for (const rs_message_row *message = rows; message < rows + batch->count; message++) {
        uint32_t receiver = job->index->locations[message->peer].rank;
        if (!rs_rank_range_holds(self->receivers, receiver))
            continue;
        pair *sums = pair_of(self, sender, receiver - receiver % self->group);
        sums->messages++;
        sums->bytes += (uint64_t)message->bytes;
        sums->flight += RS_MAX(message->flight, 0);
    }
}

static void merge(void *state, const void *later)
{
    matrix *self = state;
    const matrix *more = later;
    for (size_t index = 0; index < more->pairs.count; index++)
        RS_ARRAY_PUSH(self->pairs, more->pairs.items[index]);
}

static int compare_pairs(const void *left, const void *right)
{
    const pair *one = left;
    const pair *other = right;
    return one->sender != other->sender ? RS_COMPARE(one->sender, other->sender)
                                        : RS_COMPARE(one->receiver, other->receiver);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    matrix *self = state;
    RS_ARRAY_SORT(self->pairs, compare_pairs);
    const pair *pairs = self->pairs.items;
    for (size_t next = 0; next < self->pairs.count;) {
        pair row = pairs[next++];
        for (; next < self->pairs.count && compare_pairs(&row, &pairs[next]) == 0; next++) {
            row.messages += pairs[next].messages;
            row.bytes += pairs[next].bytes;
            row.flight += pairs[next].flight;
        }
        rs_value flight = rs_time_value(row.flight);
        rs_table_add_row(table, (rs_value[]){
                                    {.integer = row.sender},
                                    {.integer = row.receiver},
                                    {.integer = (int64_t)row.messages},
                                    {.integer = (int64_t)row.bytes},
                                    flight,
                                    {.number = row.flight > 0 ? (double)row.bytes / flight.number : NAN},
                                });
    }
}

static void release(void *state)
{
    matrix *self = state;
    RS_ARRAY_RELEASE(self->pairs);
    rs_map_release(&self->places);
}

const rs_module rs_module_matrix = {
    .name = "matrix",
    .help = "messages and bytes for each pair of ranks that communicate",
    .options = options,
    .needs = RS_NEEDS(MESSAGES),
    .state_size = sizeof(matrix),
    .misses = RS_LACKS_MESSAGES | RS_LACKS_SIZES,
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
