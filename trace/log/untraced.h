/* Turns what a live stream's header holds of the thread's last call, an untraced one or a poll, into ordinary records.
 */
#pragma once

#include "trace/log/section.h"

/* Hands them over as a last chunk, unless the call is over: the stream's totals go up to `counted_until` ticks.
 * False if the sink stopped. */
bool rs_log_untraced_read(const rs_log_live_header *header, uint64_t counted_until, rs_log_chunk_sink *sink);
