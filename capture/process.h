/* The state of the traced process: whether it records, where to, and which mode its threads are to be in. */
#pragma once

#include "capture/thread.h"

typedef struct rs_process_state {
    uint32_t epoch; /* changes with anything that a mode depends on, but for the time */
    const rs_function *recorders;
    uint64_t ticks_a_microsecond;
    const char *folder;        /* of its files: the recording's, or a spool */
    rs_log_live_header header; /* what its streams have in common */
} rs_process_state;

extern rs_process_state rs_process;

/* Begins to record, with the calling thread as the main one. `rs_process.header` and `folder` are filled. */
bool rs_process_start(rs_thread *thread);

/* The limits of time count from here. */
void rs_process_start_slice(uint64_t ticks, double ticks_a_nanosecond);
bool rs_process_awaits_slice(uint64_t ticks);
void rs_process_stop(void);
bool rs_process_is_recording(void);

void rs_process_pause(bool paused);

/* Counts bytes of its files against its share of the most size. */
void rs_process_spend(uint64_t bytes);

/* Writes what a change of mode needs. `bounds_slice` if the part of the run that is recorded begins or ends with it. */
void rs_thread_set_mode(rs_thread *thread, rs_mode mode, bool bounds_slice);

void rs_thread_choose_mode(rs_thread *thread);

/* Reads the clock, and brings the thread's mode up to date. */
__attribute__((always_inline)) static inline rs_mode rs_thread_step(rs_thread *thread)
{
    rs_pen_tick(rs_thread_pen(thread));
    if (__builtin_expect(thread->epoch != __atomic_load_n(&rs_process.epoch, __ATOMIC_RELAXED) ||
                             thread->caller.pen.now >= thread->look_at,
                         false))
        rs_thread_choose_mode(thread);
    return thread->mode;
}
