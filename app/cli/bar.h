/* A progress bar on standard error, for work that blocks. It shows only on a terminal, and only if the work is slow. */
#pragma once

#include "base/progress.h"

typedef struct rs_bar rs_bar;

/* May be null, when there is nothing to draw on. */
rs_bar *rs_bar_create(const rs_progress *progress);

/* Wipes the bar. */
void rs_bar_destroy(rs_bar **bar);
