#include "reduce/module.h"

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"sender", RS_COLUMN_ID},   {"receiver", RS_COLUMN_ID},    {"tag", RS_COLUMN_ID},
        {"bytes", RS_COLUMN_BYTES}, {"send_s", RS_COLUMN_INSTANT}, {"receive_s", RS_COLUMN_INSTANT},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_message_row *rows = batch->rows;
    for (const rs_message_row *message = rows; message < rows + batch->count; message++)
        rs_table_add_row(table, (rs_value[]){
                                    {.integer = batch->rank},
                                    {.integer = job->index->locations[message->peer].rank},
                                    {.integer = message->tag},
                                    {.integer = message->bytes},
                                    {.number = rs_seconds(message->time)},
                                    {.number = rs_seconds(message->time + message->flight)},
                                });
}

const rs_module rs_module_messages = {
    .name = "messages",
    .help = "every message, by sender and then by time",
    .needs = RS_NEEDS(MESSAGES),
    .misses = RS_LACKS_MESSAGES | RS_LACKS_SIZES | RS_LACKS_TAGS,
    .describe = describe,
    .consume = consume,
};
