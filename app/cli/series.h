/* A sweep of a replay as options, as a table with bars, and as a plot. */
#pragma once

#include "app/cli/arguments.h"
#include "reduce/replay/series.h"

/* "latency" or "bandwidth=100MB/s,10GB/s". */
bool rs_series_read(rs_series *series, const char *text, rs_error *error);

/* One sentence. Release with free(). */
char *rs_series_conclusion(const rs_series *series);

/* The table, without the conclusion. */
void rs_series_print(const rs_series *series);

/* Keys of an object that is open, each after a comma. */
bool rs_series_tabulate(const rs_series *series, rs_rows_sink sink, void *context, rs_error *error);
void rs_series_print_json(const rs_series *series);

/* As SVG. `title` may be any bytes. */
bool rs_series_plot(const rs_series *series, const char *title, const char *path, rs_error *error);
