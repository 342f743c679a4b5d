/* What librankscape-local.so needs of the capture library. */
#pragma once

#include "capture/sites.h"

/* Returns what to leave the call with, or null if it is not recorded. */
RS_EXPORT rs_thread *rankscape_local_enter(const char *function, rs_origin origin);
RS_EXPORT void rankscape_local_leave(rs_thread *thread);
