/* Prints a metric's grid as a table: a row for each rank and bin of time. */
#pragma once

#include "app/cli/study.h"
#include "app/cli/tables.h"

/* --name, --bins and --rows. */
extern const rs_option rs_metric_options[];

bool rs_metric_table_print(const char *trace, const rs_arguments *arguments, rs_table_printer *printer,
                           rs_error *error);
