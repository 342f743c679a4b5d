/* Sums by rank and region, for the tables that name causes. */
#pragma once

#include "base/map.h"
#include "reduce/module.h"

typedef struct rs_tally_entry {
    uint32_t rank;   /* RS_NONE where the table is by region */
    uint32_t region; /* RS_NONE where it is by rank */
    double total;    /* nanoseconds */
    double part;     /* of the total */
} rs_tally_entry;

typedef struct rs_region_tally {
    const rs_reduction *job;
    bool by_rank;
    bool by_region;
    rs_map entries;
} rs_region_tally;

/* Follows the job's option `by`: "rank" or "region" keeps only that, and anything else both. */
rs_region_tally rs_region_tally_for(const rs_reduction *job);
void rs_region_tally_release(rs_region_tally *tally);

/* Leaves out what the job's ranks and filter do. */
void rs_region_tally_add(rs_region_tally *tally, uint32_t location, uint32_t region, double total, double part);

/* The entries, the largest first. Release with free(). */
rs_tally_entry *rs_region_tally_sorted(const rs_region_tally *tally);

/* Adds the columns `rank` and `region`, or the one that is kept. */
void rs_region_tally_describe(const rs_reduction *job, rs_table *table);

/* Writes an entry's values for those columns, and returns how many they are. */
size_t rs_region_tally_label(const rs_region_tally *tally, const rs_tally_entry *entry, rs_value *values);
