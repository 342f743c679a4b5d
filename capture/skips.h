/* Counts the messages and collectives that go by while recording is off, so that the k-th send still meets the k-th
 * receive although ranks switch at different moments. */
#pragma once

#include "capture/thread.h"

/* As rs_pen_services.skip. */
void rs_skips_count(rs_thread *thread, const rs_log_skipped *operation);

/* Writes the counts, and begins anew. */
void rs_skips_write(rs_thread *thread);
void rs_skips_release(rs_thread *thread);

/* At a call's entry. */
void rs_skips_begin_call(rs_thread *thread);

/* Around a call within a call: exchanges what a failure would take back. */
struct rs_skipped_channel *rs_skips_swap_call(rs_thread *thread, struct rs_skipped_channel *resumed);
