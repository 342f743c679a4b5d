/* Compares the clock of each node or time namespace with that of rank 0, by the quickest of some round trips. */
#pragma once

#include "capture/mpi/library.h"

void rs_clocks_compare(rs_caller *caller, uint64_t domain, bool last, rs_log_comparison *comparison);
