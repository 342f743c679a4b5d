/* The runs of neighbouring rows that the timeline brackets: clusters in an order by cluster, and otherwise nodes. */
#pragma once

#include "scenes/scene.h"

typedef enum rs_row_key {
    RS_ROW_KEY_UNKNOWN,
    RS_ROW_KEY_NONE, /* the ranks share one node, or neighbours seldom do */
    RS_ROW_KEY_NODE,
    RS_ROW_KEY_CLUSTER,
    RS_ROW_KEY_METRIC, /* each row has a value, and there are no runs */
} rs_row_key;

typedef struct rs_row_groups {
    rs_row_key key;
    RS_ARRAY(uint32_t) starts; /* the first position of each run below the pinned ranks, and then the end of the last */
    uint32_t scattered_nodes;  /* how many nodes there are, if only sorting by them would show their groups; else 0 */
} rs_row_groups;

/* A stage's ranks never change, so only the first call reads them. */
void rs_row_groups_find(rs_row_groups *groups, const rs_stage_parameters *trace);

/* The run that holds the position. A pinned rank is one by itself. */
rs_positions rs_row_group_at(const rs_row_groups *groups, uint32_t position);

/* Any bytes. */
rs_label rs_row_group_name(const rs_row_groups *groups, const rs_stage_parameters *trace, uint32_t position);
