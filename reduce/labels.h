/* A table's values and headings as people read them. */
#pragma once

#include "reduce/table.h"

/* With its unit: "1.2 ms", "19,432", "4.5 MiB/s". The number is finite, and the type no text or list. */
rs_rank_label rs_label_number(rs_column_type type, double number);

/* Any type but text. A missing value is a dash. */
rs_rank_label rs_label_value(rs_column_type type, rs_value value);

/* Without a final "_s", since the unit stands in each cell. Release with free(). */
char *rs_column_heading(const rs_column *column);

/* For a spreadsheet: a line of names and one for each row, with tabs between exact values. `order` lists the rows.
 * Release with free(). */
char *rs_table_tabbed(const rs_table *table, const uint32_t *order);
