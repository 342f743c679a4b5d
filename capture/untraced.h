/* Keeps the call that a thread is in, and what that waits for, in its stream's header while it does not trace. */
#pragma once

#include "capture/thread.h"

static inline rs_log_untraced *rs_untraced_of(rs_thread *thread)
{
    return &rs_stream_header(&thread->stream)->untraced;
}

static inline void rs_untraced_stamp(rs_thread *thread)
{
    rs_untraced_of(thread)->ticks = thread->caller.pen.now;
    rs_untraced_of(thread)->committed = *thread->caller.pen.committed;
}

static inline void rs_untraced_begin(rs_thread *thread, uint32_t function)
{
    rs_untraced_of(thread)->count = 0;
    rs_untraced_stamp(thread);
    __atomic_store_n(&rs_untraced_of(thread)->function, function + 1, __ATOMIC_RELEASE);
}

static inline void rs_untraced_add(rs_thread *thread, const rs_log_awaited *awaited)
{
    rs_log_untraced *call = rs_untraced_of(thread);
    if (call->count == RS_LOG_MOST_AWAITED)
        return;
    call->awaited[call->count] = *awaited;
    __atomic_store_n(&call->count, call->count + 1, __ATOMIC_RELEASE);
    rs_untraced_stamp(thread);
}

static inline void rs_untraced_end(rs_thread *thread)
{
    rs_untraced_of(thread)->function = 0;
}
