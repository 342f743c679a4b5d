/* The values of pipelines' metrics, which a source keeps so that a moving view does not run the pipelines again. */
#pragma once

#include "reduce/query/local.h"
#include "reduce/query/raster.h"

typedef struct rs_dataset {
    rs_flow *flow;
    const rs_metric_style *style;
    bool has_ranks;
    bool has_times;
    RS_ARRAY(rs_datum) data; /* by rank, then by start */
    rs_time longest;         /* of their times */
    double least;            /* of their values; NAN if there are none */
    double most;
} rs_dataset;

/* It holds the few that were used last, within the memory budget. Any number of threads may use it. */
typedef struct rs_dataset_cache rs_dataset_cache;

rs_dataset_cache *rs_dataset_cache_create(void);
void rs_dataset_cache_destroy(rs_dataset_cache **cache);

/* The dataset of the query's metric, bounds and filter. It stays valid until it is given back. */
const rs_dataset *rs_dataset_borrow(const rs_local_query *job, rs_error *error);
void rs_dataset_give_back(const rs_local_query *job, const rs_dataset *dataset);
