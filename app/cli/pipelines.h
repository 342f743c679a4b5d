/* Prints what a pipeline gives, and what it is. `name` is that of a shipped one, or a path. */
#pragma once

#include "app/cli/study.h"
#include "app/cli/tables.h"

/* --output. */
extern const rs_option rs_pipeline_options[];

/* Checks the whole file before it opens the trace. */
bool rs_pipeline_print(const char *trace, const char *name, const rs_arguments *arguments, rs_table_printer *printer,
                       rs_error *error);

bool rs_pipeline_print_nodes(const char *name, rs_table_printer *printer, rs_error *error);
bool rs_pipeline_print_text(const char *name, rs_error *error);
