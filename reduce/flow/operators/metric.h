/* What a [metric] node says besides its rows. These have the columns rank, time_s, duration_s and value, of which only
 * the last is always there. */
#pragma once

#include "reduce/flow/flow.h"

/* How the values that meet in one cell of a grid become one. */
typedef enum rs_combining {
    RS_COMBINE_MEAN, /* weighted by how long each lasts in the cell */
    RS_COMBINE_SUM,  /* a value that lasts beyond the cell gives its share */
    RS_COMBINE_MIN,
    RS_COMBINE_MAX,
} rs_combining;

typedef struct rs_metric_style {
    const char *title;
    const char *unit;
    rs_column_type type;
    rs_combining combining;
    double low; /* NAN where the values decide */
    double high;
} rs_metric_style;

/* Null unless the node is a [metric]. */
const rs_metric_style *rs_node_metric(const rs_flow_node *node);
