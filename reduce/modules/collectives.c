#include "base/map.h"
#include "reduce/module.h"

/* The collectives of one region on one communicator. */
typedef struct group {
    int64_t communicator;
    uint32_t region;
    rs_collective_kind kind;
    uint64_t bytes;
    rs_time_sum spent;
    rs_time_sum waiting;
    /* Every member takes part in each, so their number is the most that one rank has. */
    uint64_t collectives;
    uint32_t last_rank;
    uint64_t last_count;
    /* Of the rank that is being read. */
    uint32_t rank;
    uint64_t own_calls;
    uint64_t own_lasts;
} group;

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"region", RS_COLUMN_TEXT},      {"communicator", RS_COLUMN_TEXT}, {"collectives", RS_COLUMN_COUNT},
        {"time_s", RS_COLUMN_TIME},      {"waiting_s", RS_COLUMN_TIME},    {"last_rank", RS_COLUMN_ID},
        {"last_share", RS_COLUMN_SHARE}, {"bytes", RS_COLUMN_BYTES},       {"kind", RS_COLUMN_TEXT},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static group *group_of(rs_map *groups, int64_t communicator, uint32_t region, rs_collective_kind kind)
{
    groups->value_size = sizeof(group);
    group *found =
        rs_map_insert(groups, rs_hash_mix(rs_hash_mix(0, (uint64_t)communicator), (uint64_t)region << 8 | kind));
    found->communicator = communicator;
    found->region = region;
    found->kind = kind;
    return found;
}

/* Ranks are offered in rising order, so the lowest wins a tie. */
static void offer(group *sums, uint64_t calls, uint32_t rank, uint64_t lasts)
{
    sums->collectives = RS_MAX(sums->collectives, calls);
    if (lasts > sums->last_count) {
        sums->last_count = lasts;
        sums->last_rank = rank;
    }
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    const rs_collective_row *rows = batch->rows;
    for (const rs_collective_row *row = rows; row < rows + batch->count; row++) {
        if (!rs_filter_keeps_visit(job->filter, (uint32_t)row->region, row->spent))
            continue;
        group *sums = group_of(state, row->communicator, (uint32_t)row->region, (rs_collective_kind)row->kind);
        if (sums->rank != batch->rank)
            sums->own_calls = sums->own_lasts = 0;
        sums->rank = batch->rank;
        sums->own_calls++;
        sums->own_lasts += row->lead == 0;
        offer(sums, sums->own_calls, batch->rank, sums->own_lasts);
        sums->bytes += (uint64_t)row->bytes;
        sums->spent += row->spent;
        sums->waiting += row->waiting;
    }
}

static void merge(void *state, const void *later)
{
    size_t cursor = 0;
    for (const group *more; (more = rs_map_next(later, &cursor, NULL));) {
        group *sums = group_of(state, more->communicator, more->region, more->kind);
        offer(sums, more->collectives, more->last_rank, more->last_count);
        sums->bytes += more->bytes;
        sums->spent += more->spent;
        sums->waiting += more->waiting;
    }
}

static int compare_groups(const void *left, const void *right)
{
    const group *one = left;
    const group *other = right;
    if (one->spent != other->spent)
        return RS_COMPARE(other->spent, one->spent);
    if (one->communicator != other->communicator)
        return RS_COMPARE(one->communicator, other->communicator);
    return one->region != other->region ? RS_COMPARE(one->region, other->region) : RS_COMPARE(one->kind, other->kind);
}

static void add_row(const rs_index *index, const group *sums, rs_table *table)
{
    bool known_bytes = sums->bytes > 0 || sums->kind == RS_COLLECTIVE_BARRIER;
    uint32_t communicator = sums->communicator < 0 ? RS_NONE : (uint32_t)sums->communicator;
    rs_table_add_row(table, (rs_value[]){
                                {.text = rs_index_region(index, sums->region).name},
                                {.text = rs_index_communicator(index, communicator).name},
                                {.integer = (int64_t)sums->collectives},
                                rs_time_value(sums->spent),
                                rs_time_value(sums->waiting),
                                {.integer = sums->last_count > 0 ? sums->last_rank : RS_NO_INTEGER},
                                {.number = (double)sums->last_count / (double)sums->collectives},
                                {.integer = known_bytes ? (int64_t)RS_MIN(sums->bytes, INT64_MAX) : RS_NO_INTEGER},
                                {.text = rs_collective_kind_name(sums->kind)},
                            });
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    RS_ARRAY(group) groups = {0};
    size_t cursor = 0;
    for (const group *sums; (sums = rs_map_next(state, &cursor, NULL));)
        RS_ARRAY_PUSH(groups, *sums);
    RS_ARRAY_SORT(groups, compare_groups);
    for (size_t index = 0; index < groups.count; index++)
        add_row(job->index, &groups.items[index], table);
    RS_ARRAY_RELEASE(groups);
}

const rs_module rs_module_collectives = {
    .name = "collectives",
    .help = "collectives by function and communicator: their time, their waiting, and who comes last",
    .filters = RS_FILTER_COLLECTIVES | RS_FILTER_VISITS,
    .needs = RS_NEEDS(COLLECTIVES),
    .state_size = sizeof(rs_map),
    .misses = RS_LACKS_COLLECTIVES | RS_LACKS_MEMBERS | RS_LACKS_ROOTS,
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = rs_module_release_map,
};
