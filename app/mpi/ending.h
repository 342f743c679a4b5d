/* What a process of a crew does when it is told to end: by Ctrl-C, by a batch system, or by a launcher that has lost
 * another process. It cannot wait for the others, which may be gone. */
#pragma once

#include "trace/store/crew.h"

/* From now on such a signal removes the unfinished index, and one process says so. Null undoes it. */
void rs_ending_guard(rs_crew *crew);
