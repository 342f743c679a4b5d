#include "reduce/sweep/tally.h"

rs_region_tally rs_region_tally_for(const rs_reduction *job)
{
    return (rs_region_tally){
        .job = job,
        .by_rank = !rs_option_is(job->option, "by", "region"),
        .by_region = !rs_option_is(job->option, "by", "rank"),
        .entries = RS_MAP_OF(rs_tally_entry),
    };
}

void rs_region_tally_release(rs_region_tally *tally)
{
    rs_map_release(&tally->entries);
}

void rs_region_tally_add(rs_region_tally *tally, uint32_t location, uint32_t region, double total, double part)
{
    const rs_reduction *job = tally->job;
    uint32_t rank = job->index->locations[location].rank;
    if (rs_rank_set_position(job->ranks, rank) == RS_NONE || !rs_filter_keeps_region(job->filter, region))
        return;
    rank = tally->by_rank ? rank : RS_NONE;
    region = tally->by_region ? region : RS_NONE;
    rs_tally_entry *entry = rs_map_insert(&tally->entries, (uint64_t)rank << 32 | region);
    *entry = (rs_tally_entry){rank, region, entry->total + total, entry->part + part};
}

static int compare_entries(const void *left, const void *right)
{
    const rs_tally_entry *one = left;
    const rs_tally_entry *other = right;
    if (one->total != other->total)
        return RS_COMPARE(other->total, one->total);
    return one->rank != other->rank ? RS_COMPARE(one->rank, other->rank) : RS_COMPARE(one->region, other->region);
}

rs_tally_entry *rs_region_tally_sorted(const rs_region_tally *tally)
{
    rs_tally_entry *sorted = RS_NEW(rs_tally_entry, tally->entries.count + 1);
    size_t cursor = 0;
    for (size_t index = 0; index < tally->entries.count; index++)
        sorted[index] = *(const rs_tally_entry *)rs_map_next(&tally->entries, &cursor, NULL);
    qsort(sorted, tally->entries.count, sizeof *sorted, compare_entries);
    return sorted;
}

void rs_region_tally_describe(const rs_reduction *job, rs_table *table)
{
    rs_region_tally tally = rs_region_tally_for(job);
    rs_table_add_columns(table, &(rs_column){"rank", RS_COLUMN_ID}, tally.by_rank);
    rs_table_add_columns(table, &(rs_column){"region", RS_COLUMN_TEXT}, tally.by_region);
}

size_t rs_region_tally_label(const rs_region_tally *tally, const rs_tally_entry *entry, rs_value *values)
{
    size_t count = 0;
    if (tally->by_rank)
        values[count++].integer = entry->rank;
    if (tally->by_region)
        values[count++].text = rs_index_region(tally->job->index, entry->region).name;
    return count;
}
