/* Prints a table on standard output, a part at a time: for people, or as JSON, CSV or SDDF. */
#pragma once

#include "app/cli/arguments.h"
#include "reduce/table.h"

/* --json, --csv and --sddf. */
extern const rs_option rs_table_options[];

typedef struct rs_table_printer {
    const struct rs_table_style *style; /* null for people */
    uint64_t rows;
    bool begun;
    RS_ARRAY(size_t) widths;
} rs_table_printer;

bool rs_table_printer_init(rs_table_printer *printer, const rs_arguments *arguments, rs_error *error);

/* The context is a printer. */
rs_rows_sink rs_table_print_rows;

/* Ends the document, if one was begun. */
void rs_table_printer_release(rs_table_printer *printer);
