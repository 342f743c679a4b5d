/* One way round a cycle of a standstill, which may hold many. */
#pragma once

#include "reduce/hang/standstill.h"

typedef RS_ARRAY(size_t) rs_circle;

/* Places in `calls`. Each call waits for the rank of the next, and the last for that of the first, unless a list of
 * awaited ranks was cut short. Release with RS_ARRAY_RELEASE. */
rs_circle rs_circle_find(const rs_standstill *standstill, const rs_index *index, uint32_t cycle);
