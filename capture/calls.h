/* The entry and the exit of an MPI call. */
#pragma once

#include "capture/sites.h"

/* As rs_thread_claim, but it first ends, as failed, a call that the thread has left without returning. */
rs_thread *rs_call_claim(rs_origin origin);

/* The calling thread, now inside the call; or null if the call is not to be recorded. */
rs_thread *rs_call_enter(uint32_t function, rs_origin origin);

/* At the time that the recorder has left in the pen. */
void rs_call_leave(rs_thread *thread, uint32_t function);

/* The same two for a call that rs_call_enter has refused. It is recorded within the outer call if a callback of the
 * program makes it. `public_name` unless it came by its PMPI_ name. */
__attribute__((cold, noinline)) rs_thread *rs_call_enter_nested(uint32_t function, rs_origin origin, bool public_name);
__attribute__((cold, noinline)) void rs_call_leave_nested(rs_thread *thread);

/* Writes the run of polls that is owed. The room for it has been kept. */
void rs_call_write_polls(rs_thread *thread);

/* The nanoseconds that an entry or an exit takes, measured on a thread that has no file yet. */
double rs_call_measure(rs_thread *thread);
