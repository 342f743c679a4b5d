#include "base/map.h"
#include "reduce/module.h"

typedef struct entry {
    uint32_t rank;
    rs_access_row first;
    int64_t calls;
    uint64_t bytes;
} entry;

typedef struct accesses {
    RS_ARRAY(entry) entries;
    rs_map places; /* of the present rank's entries, from 1 */
} accesses;

enum { RANKS_A_ROUND = 1024 };

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"rank", RS_COLUMN_ID},   {"region", RS_COLUMN_TEXT}, {"kind", RS_COLUMN_TEXT},
        {"target", RS_COLUMN_ID}, {"calls", RS_COLUMN_COUNT}, {"bytes", RS_COLUMN_BYTES},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    accesses *self = state;
    if (self->entries.count == 0 || self->entries.items[self->entries.count - 1].rank != batch->rank) {
        rs_map_release(&self->places);
        self->places = RS_MAP_OF(size_t);
    }
    const rs_access_row *rows = batch->rows;
    for (const rs_access_row *row = rows; row < rows + batch->count; row++) {
        uint64_t what = (uint64_t)row->region * RS_ACCESS_KINDS + (uint64_t)row->kind;
        size_t *place = rs_map_insert(&self->places, what << 32 | (uint32_t)row->target);
        if (*place == 0) {
            RS_ARRAY_PUSH(self->entries, (entry){batch->rank, *row});
            *place = self->entries.count;
        }
        self->entries.items[*place - 1].calls++;
        self->entries.items[*place - 1].bytes += (uint64_t)row->bytes;
    }
}

static void merge(void *state, const void *later)
{
    accesses *self = state;
    const accesses *more = later;
    for (size_t index = 0; index < more->entries.count; index++)
        RS_ARRAY_PUSH(self->entries, more->entries.items[index]);
}

static int compare_entries(const void *left, const void *right)
{
    const entry *one = left;
    const entry *other = right;
    if (one->rank != other->rank)
        return RS_COMPARE(one->rank, other->rank);
    if (one->first.target != other->first.target)
        return RS_COMPARE(one->first.target, other->first.target);
    return one->first.region != other->first.region ? RS_COMPARE(one->first.region, other->first.region)
                                                    : RS_COMPARE(one->first.kind, other->first.kind);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    accesses *self = state;
    RS_ARRAY_SORT(self->entries, compare_entries);
    for (size_t index = 0; index < self->entries.count; index++) {
        const entry *sums = &self->entries.items[index];
        rs_table_add_row(table, (rs_value[]){
                                    {.integer = sums->rank},
                                    {.text = rs_index_region(job->index, (uint32_t)sums->first.region).name},
                                    {.text = rs_access_kind_name((rs_access_kind)sums->first.kind)},
                                    {.integer = sums->first.target < 0 ? RS_NO_INTEGER : sums->first.target},
                                    {.integer = sums->calls},
                                    {.integer = (int64_t)sums->bytes},
                                });
    }
}

static void release(void *state)
{
    accesses *self = state;
    RS_ARRAY_RELEASE(self->entries);
    rs_map_release(&self->places);
}

static rs_plan plan(const char *option)
{
    return (rs_plan){RS_NEEDS(ACCESSES), RANKS_A_ROUND};
}

const rs_module rs_module_accesses = {
    .name = "accesses",
    .help = "one-sided and file operations: calls and bytes for each rank, function and target",
    .if_empty = "There is no one-sided or file operation.",
    .filters = RS_FILTER_REGIONS,
    .plan = plan,
    .state_size = sizeof(accesses),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
