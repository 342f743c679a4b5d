/* The host that runs modules: it owns threads, sharding, clipping, filtering and cancelling. */
#pragma once

#include "reduce/module.h"

/* Rows reach the sink only while the index is sound. Where the filter keeps no rank, the table has no row. */
bool rs_pipeline_run(const rs_module *module, const rs_reduction *job, rs_error *error);

/* The RS_FILTER_ subjects whose terms have an effect on the module, with these options. */
unsigned rs_pipeline_filters(const rs_module *module, const char *option);

/* Lets one module build on another: runs it with these options, and gathers its rows in the empty `table`. */
bool rs_pipeline_gather(const rs_module *module, const rs_reduction *job, const char *option, rs_table *table,
                        rs_error *error);

/* Hands the table's rows to the job's sink and clears it, once there are enough of them. Fails if cancelled. */
bool rs_reduction_pass_on(const rs_reduction *job, rs_table *table, rs_error *error);
