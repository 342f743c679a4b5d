/* Prints one module's table of a study. */
#pragma once

#include "app/cli/study.h"
#include "app/cli/tables.h"

/* Applies the study's filter to the query, and first says which terms have no effect and what the trace lacks. For
 * people, a table of paths is shown as an indented tree. */
bool rs_module_table_print(const rs_study *study, rs_query *query, rs_table_printer *printer, rs_error *error);
