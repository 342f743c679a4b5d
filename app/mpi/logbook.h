/* Progress as a line now and then on standard error, which under a launcher is a pipe or a batch job's log. */
#pragma once

#include "base/progress.h"

typedef struct rs_logbook rs_logbook;

/* Quick work gets no line. May be null. */
rs_logbook *rs_logbook_create(const rs_progress *progress);
void rs_logbook_destroy(rs_logbook **logbook);
