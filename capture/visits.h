/* Follows a thread's visits to routines and regions, and traces or counts each as its mode and its name say.
 * Call rs_thread_step first: they begin and end at the pen's present time. */
#pragma once

#include "capture/names.h"

void rs_visit_open_slowly(rs_thread *thread, rs_name *name, uint32_t site);
void rs_visit_close_slowly(rs_thread *thread, uint32_t kind, uint64_t place);

__attribute__((always_inline)) static inline void rs_visit_open(rs_thread *thread, rs_name *name)
{
    rs_pen *pen = rs_thread_pen(thread);
    if (__builtin_expect(thread->mode != RS_MODE_TRACING || name->calls_left == 0 ||
                             thread->depth == thread->frame_capacity,
                         false)) {
        rs_visit_open_slowly(thread, name, 0);
        return;
    }
    name->calls_left--;
    thread->frames[thread->depth++] = (rs_frame){name, pen->now, 0, name->key, RS_KEPT_TRACED};
    RS_PEN_WRITE(pen, rs_log_encode_visit, RS_LOG_OPEN, pen->now, name->number, 0);
}

/* Counts the time since `entered` as spent in a callee of the innermost visit. */
static inline void rs_visit_nest(rs_thread *thread, uint64_t entered)
{
    if (thread->depth > 0)
        thread->frames[thread->depth - 1].nested += thread->caller.pen.now - entered;
}

/* Ends the innermost visit to that name, and those within it that a long jump or an exception left open. */
__attribute__((always_inline)) static inline void rs_visit_close(rs_thread *thread, uint32_t kind, uint64_t place)
{
    rs_pen *pen = rs_thread_pen(thread);
    const rs_frame *frame = thread->depth > 0 ? &thread->frames[thread->depth - 1] : NULL;
    if (__builtin_expect(!frame || frame->name->place != place || frame->name->kind != kind ||
                             frame->keeping != RS_KEPT_TRACED,
                         false)) {
        rs_visit_close_slowly(thread, kind, place);
        return;
    }
    thread->depth--;
    rs_visit_nest(thread, frame->entered);
    RS_PEN_WRITE(pen, rs_log_encode_mark, RS_LOG_CLOSE, pen->now);
}

/* Around a change of mode: ends the open visits in the records or the totals, and begins them again. With
 * `keeps_traced` those in the records stay open, and so span a gap as one call. */
void rs_visits_suspend(rs_thread *thread, bool keeps_traced);
void rs_visits_resume(rs_thread *thread);

/* Ends them for good. */
void rs_visits_end(rs_thread *thread);

/* Makes sure that nothing more is written of the open visits. */
void rs_visits_forget(rs_thread *thread);
