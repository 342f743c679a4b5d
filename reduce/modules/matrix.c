#include "base/map.h"
#include "reduce/module.h"

typedef struct pair {
    uint32_t sender;
    uint32_t receiver;
    uint64_t messages;
    uint64_t bytes;
} pair;

typedef struct matrix {
    RS_ARRAY(pair) pairs;
    rs_map places; /* of the present sender's pairs, by receiver, counted from 1 */
} matrix;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"sender", RS_COLUMN_ID},
        {"receiver", RS_COLUMN_ID},
        {"messages", RS_COLUMN_COUNT},
        {"bytes", RS_COLUMN_BYTES},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    matrix *self = state;
    if (self->pairs.count == 0 || self->pairs.items[self->pairs.count - 1].sender != batch->rank) {
        rs_map_release(&self->places);
        self->places = RS_MAP_OF(size_t);
    }
    const rs_message_row *rows = batch->rows;
    for (const rs_message_row *message = rows; message < rows + batch->count; message++) {
        uint32_t receiver = job->index->locations[message->peer].rank;
        size_t *place = rs_map_insert(&self->places, receiver);
        if (*place == 0) {
            RS_ARRAY_PUSH(self->pairs, (pair){.sender = batch->rank, .receiver = receiver});
            *place = self->pairs.count;
        }
        self->pairs.items[*place - 1].messages++;
        self->pairs.items[*place - 1].bytes += (uint64_t)message->bytes;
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
    for (size_t index = 0; index < self->pairs.count; index++) {
        const pair *row = &self->pairs.items[index];
        rs_table_add_row(table, (rs_value[]){
                                    {.integer = row->sender},
                                    {.integer = row->receiver},
                                    {.integer = (int64_t)row->messages},
                                    {.integer = (int64_t)row->bytes},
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
    .needs = RS_NEEDS(MESSAGES),
    .state_size = sizeof(matrix),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
