#include "capture/calls.h"

#include "capture/callbacks.h"
#include "capture/counters.h"
#include "capture/process.h"
#include "capture/skips.h"
#include "capture/totals.h"
#include "capture/untraced.h"
#include "capture/visits.h"

static bool polls(uint32_t function)
{
    return (function >= RS_MPI_NUMBER_Test && function <= RS_MPI_NUMBER_Testsome) || function == RS_MPI_NUMBER_Iprobe ||
           function == RS_MPI_NUMBER_Improbe || function == RS_MPI_NUMBER_Win_test ||
           function == RS_MPI_NUMBER_Parrived || function == RS_MPI_NUMBER_Request_get_status;
}

static rs_log_polls *tally_of(rs_thread *thread)
{
    return &rs_stream_header(&thread->stream)->polls;
}

/* A poll that succeeds ends the spin itself. */
__attribute__((always_inline)) static inline void note_spin(rs_thread *thread, uint32_t function)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_log_spin *spin = pen->spin;
    if (!polls(function)) {
        rs_pen_end_spin(pen);
        return;
    }
    if (spin->function == 0) {
        spin->polls = 0;
        spin->long_from = pen->now + RS_LOG_MICROSECONDS_OF_A_LONG_SPIN * rs_process.ticks_a_microsecond;
    }
    spin->polls += spin->polls < RS_LOG_POLLS_OF_A_LONG_SPIN;
    spin->untraced = thread->mode != RS_MODE_TRACING;
    spin->ticks = pen->now;
    spin->function = function + 1;
}

static void write_entry(rs_thread *thread, uint32_t function, const rs_name *site)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_pen_commit(pen, rs_log_encode_visit(pen->at, &pen->context, RS_LOG_ENTER, thread->entered, function,
                                           site ? site->number : 0));
    thread->after_entry = pen->at;
}

void rs_call_write_polls(rs_thread *thread)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_poll_run run = thread->polls;
    uint64_t count = tally_of(thread)->count;
    thread->polls = (rs_poll_run){.site = run.site};
    if (count > 0)
        rs_pen_commit(pen, rs_log_encode_numbers(pen->at, &pen->context, RS_LOG_POLLS, run.left, &count, 1));
    tally_of(thread)->count = 0;
    if (run.inside)
        write_entry(thread, run.function, run.site);
}

/* Whatever next needs room finds none, and so has the run written first. */
__attribute__((always_inline)) static inline bool continues_polls(rs_thread *thread, uint32_t function,
                                                                  const rs_name *site)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_poll_run *run = &thread->polls;
    if (run->function != function || run->site != site || run->end != pen->at ||
        pen->now - run->left >= rs_process.ticks_a_microsecond)
        return false;
    if (!run->owed) {
        if (pen->end - pen->at < RS_PEN_CALL_ROOM)
            return false;
        tally_of(thread)->committed = *pen->committed;
        pen->end = pen->at;
        run->owed = true;
    }
    run->inside = true;
    return true;
}

__attribute__((always_inline)) static inline void trace_entry(rs_thread *thread, uint32_t function, rs_origin origin)
{
    rs_pen *pen = rs_thread_pen(thread);
    uint64_t began = pen->now;
    bool slow = false;
    const rs_name *site = rs_site_of(thread, origin, &slow);
    if (__builtin_expect(slow, false))
        rs_thread_own_up(thread, began);
    thread->entered = pen->now;
    if (continues_polls(thread, function, site))
        return;
    rs_pen_reserve(pen, RS_PEN_CALL_ROOM + (thread->counters ? RS_COUNTERS_ROOM : 0));
    thread->entered = pen->now;
    thread->polls.site = site;
    write_entry(thread, function, site);
    if (__builtin_expect(thread->counters != NULL, false) && !polls(function))
        rs_counters_sample(thread);
}

static void begin_untraced(rs_thread *thread, uint32_t function)
{
    thread->entered = thread->caller.pen.now;
    thread->in_callbacks = 0;
    rs_skips_begin_call(thread);
    rs_untraced_begin(thread, function);
}

__attribute__((cold)) static rs_thread *reclaim(rs_origin origin)
{
    rs_thread *thread = rs_this_thread.thread;
    while (thread && thread->origin.stack && rs_site_is_abandoned(thread, origin)) {
        rs_pen_failed(rs_thread_pen(thread));
        if (thread->outer_count > 0)
            rs_call_leave_nested(thread);
        else
            rs_call_leave(thread, thread->function);
    }
    return rs_thread_claim();
}

rs_thread *rs_call_claim(rs_origin origin)
{
    rs_thread *thread = rs_thread_claim();
    return __builtin_expect(thread != NULL, true) ? thread : reclaim(origin);
}

rs_thread *rs_call_enter(uint32_t function, rs_origin origin)
{
    rs_thread *thread = rs_call_claim(origin);
    if (!thread)
        return NULL;
    rs_mode mode = rs_thread_step(thread);
    if (__builtin_expect(mode == RS_MODE_TRACING, true)) {
        trace_entry(thread, function, origin);
    } else if (mode == RS_MODE_IDLE) {
        rs_thread_release();
        return NULL;
    } else {
        begin_untraced(thread, function);
    }
    note_spin(thread, function);
    thread->function = function;
    thread->origin = origin;
    return thread;
}

__attribute__((always_inline)) static inline void trace_exit(rs_thread *thread, uint32_t function)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_poll_run *run = &thread->polls;
    if (run->inside) {
        rs_log_polls *tally = tally_of(thread);
        tally->step = pen->now - pen->context.ticks;
        __atomic_store_n(&tally->count, tally->count + 1, __ATOMIC_RELEASE);
        run->inside = false;
        run->left = pen->now;
        return;
    }
    if (__builtin_expect(thread->counters != NULL, false) && !polls(function))
        rs_counters_sample(thread);
    rs_pen_reserve(pen, RS_LOG_RECORD_ROOM);
    run->function = pen->at == thread->after_entry && polls(function) ? function : 0;
    rs_pen_commit(pen, rs_log_encode_visit(pen->at, &pen->context, RS_LOG_LEAVE, pen->now, function, 0));
    run->end = pen->at;
    run->left = pen->now;
}

static void count(rs_thread *thread, uint32_t function)
{
    rs_name *name = rs_name_at(thread, RS_FUNCTION_NAME, function);
    bool recursive = false;
    for (uint32_t depth = 0; depth < thread->outer_count; depth++)
        recursive |= thread->outer_calls[depth].origin.stack && thread->outer_calls[depth].function == function;
    if (name)
        rs_totals_add(thread, name, (rs_visit_time){RS_LOG_GAP_HOST, thread->entered, thread->in_callbacks, recursive});
}

__attribute__((always_inline)) static inline void end_call(rs_thread *thread, uint32_t function)
{
    if (__builtin_expect(thread->mode == RS_MODE_TRACING, true)) {
        trace_exit(thread, function);
        return;
    }
    rs_untraced_end(thread);
    if (thread->mode == RS_MODE_TOTALS)
        count(thread, function);
}

void rs_call_leave(rs_thread *thread, uint32_t function)
{
    thread->origin.stack = 0;
    end_call(thread, function);
    rs_visit_nest(thread, thread->entered);
    rs_thread_release();
}

/* No run of polls goes into a callback, or comes out of one. */
static void end_polls(rs_thread *thread)
{
    rs_pen_reserve(rs_thread_pen(thread), RS_LOG_RECORD_ROOM);
    thread->polls = (rs_poll_run){0};
    thread->after_entry = NULL;
    rs_pen_end_spin(rs_thread_pen(thread));
}

/* The mode stays that of the outer call, whose exit must fit its entry. */
rs_thread *rs_call_enter_nested(uint32_t function, rs_origin origin, bool public_name)
{
    rs_thread *thread = rs_this_thread.thread;
    if (!thread || thread->mode == RS_MODE_IDLE || !rs_process_is_recording() || thread->ignores_callbacks ||
        thread->outer_count == RS_DEEPEST_CALLBACK || !rs_callback_is_calling(thread, origin, public_name))
        return NULL;
    rs_caller *caller = &thread->caller;
    end_polls(thread);
    thread->outer_calls[thread->outer_count++] = (rs_outer_call){
        .function = thread->function,
        .origin = thread->origin,
        .entered = thread->entered,
        .in_callbacks = thread->in_callbacks,
        .skipped = rs_skips_swap_call(thread, NULL),
        .scratch = caller->scratch,
    };
    caller->scratch = (rs_call_scratch){0};
    caller->owner++;
    rs_pen_tick(&caller->pen);
    if (thread->mode == RS_MODE_TRACING)
        trace_entry(thread, function, origin);
    else
        begin_untraced(thread, function);
    thread->function = function;
    thread->origin = origin;
    return thread;
}

void rs_call_leave_nested(rs_thread *thread)
{
    rs_caller *caller = &thread->caller;
    end_call(thread, thread->function);
    end_polls(thread);
    const rs_outer_call *outer = &thread->outer_calls[--thread->outer_count];
    /* A local call is a visit like a routine's. */
    if (!outer->origin.stack)
        rs_visit_nest(thread, thread->entered);
    else if (thread->mode != RS_MODE_TRACING)
        rs_untraced_begin(thread, outer->function);
    thread->in_callbacks = outer->in_callbacks + (caller->pen.now - thread->entered);
    thread->function = outer->function;
    thread->origin = outer->origin;
    thread->entered = outer->entered;
    rs_skips_swap_call(thread, outer->skipped);
    int program_errno = errno;
    free(caller->scratch.handles);
    free(caller->scratch.statuses);
    errno = program_errno;
    caller->scratch = outer->scratch;
    caller->owner--;
}

/* The quickest of some rounds, since any may lose its core. */
double rs_call_measure(rs_thread *thread)
{
    enum { ROUNDS = 8, CALLS = 100 };
    rs_pen *pen = rs_thread_pen(thread);
    uint64_t quickest = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t began = rs_nanoseconds(CLOCK_MONOTONIC);
        for (int call = 0; call < CALLS; call++) {
            rs_pen_tick(pen);
            rs_pen_reserve(pen, RS_PEN_CALL_ROOM);
            thread->entered = pen->now;
            write_entry(thread, RS_MPI_NUMBER_Barrier, NULL);
            rs_pen_tick(pen);
            trace_exit(thread, RS_MPI_NUMBER_Barrier);
        }
        quickest = RS_MIN(quickest, rs_nanoseconds(CLOCK_MONOTONIC) - began);
    }
    return (double)quickest / (2 * CALLS);
}
