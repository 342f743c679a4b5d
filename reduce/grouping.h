/* The option --by, for the modules that give their rows for all ranks together, for each rank or for each region. */
#pragma once

#include "reduce/module.h"

typedef enum rs_grouping { RS_BY_NOTHING, RS_BY_RANK, RS_BY_REGION } rs_grouping;

static inline rs_grouping rs_grouping_of(const char *option)
{
    if (rs_option_is(option, "by", "rank"))
        return RS_BY_RANK;
    return rs_option_is(option, "by", "region") ? RS_BY_REGION : RS_BY_NOTHING;
}

/* The group that a row of this rank and region falls in. */
static inline uint32_t rs_grouping_key(rs_grouping by, uint32_t rank, int64_t region)
{
    if (by == RS_BY_NOTHING)
        return 0;
    return by == RS_BY_RANK ? rank : (uint32_t)region;
}

/* Adds the column that names the group, unless there is only one. */
static inline void rs_grouping_describe(rs_grouping by, rs_table *table)
{
    static const rs_column columns[] = {
        [RS_BY_RANK] = {"rank", RS_COLUMN_ID}, [RS_BY_REGION] = {"region", RS_COLUMN_TEXT}};
    rs_table_add_columns(table, &columns[by], by != RS_BY_NOTHING);
}

/* The first of `values` is left free for that column. */
static inline void rs_grouping_add_row(rs_grouping by, const rs_index *index, uint32_t key, rs_value *values,
                                       rs_table *table)
{
    values[0] = by == RS_BY_REGION ? (rs_value){.text = rs_index_region(index, key).name} : (rs_value){.integer = key};
    rs_table_add_row(table, values + (by == RS_BY_NOTHING));
}
