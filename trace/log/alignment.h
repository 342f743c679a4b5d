/* Lays the clock domains of a live recording against that of its first rank. */
#pragma once

#include "trace/log/catalog.h"

/* `headers` are in order of rank. Adds a clock for each domain, and gives each header's in `numbers`. */
void rs_log_align(const rs_log_live_header *headers, size_t count, rs_log_catalog *catalog, uint32_t *numbers);

/* What the catalog's clocks were corrected by. */
void rs_log_describe_clocks(const rs_log_catalog *catalog, bool corrected, rs_run_facts *facts);
