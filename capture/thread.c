#include "capture/thread.h"

#include <pthread.h>

#include "capture/calls.h"
#include "capture/counters.h"
#include "capture/names.h"
#include "capture/process.h"
#include "capture/skips.h"
#include "capture/totals.h"
#include "capture/untraced.h"
#include "capture/visits.h"

__thread rs_thread_state rs_this_thread;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t thread_key;
static bool wanted;

static rs_thread *thread_of(rs_pen *pen)
{
    static_assert(offsetof(rs_thread, caller.pen) == 0, "a pen leads back to its thread");
    return (rs_thread *)pen;
}

static void make_room(rs_pen *pen, ptrdiff_t room)
{
    rs_thread *thread = thread_of(pen);
    pen->end = thread->stream.chunk + thread->stream.capacity;
    if (thread->polls.owed)
        rs_call_write_polls(thread);
    if (pen->end - pen->at < room)
        rs_process_spend(rs_stream_seal(&thread->stream, pen));
}

static void skip(rs_pen *pen, const rs_log_skipped *operation)
{
    rs_skips_count(thread_of(pen), operation);
}

static void await(rs_pen *pen, const rs_log_awaited *awaited)
{
    rs_untraced_add(thread_of(pen), awaited);
}

static void give_up(rs_pen *pen)
{
    rs_thread *thread = thread_of(pen);
    thread->polls = (rs_poll_run){0};
    rs_stream_detach(&thread->stream, pen, true);
}

/* What the thread still calls after this goes unrecorded. */
static void end_thread(void *state)
{
    rs_thread *thread = state;
    rs_this_thread = (rs_thread_state){.inside = true};
    if (rs_process_is_recording()) {
        rs_visits_end(thread);
        rs_skips_write(thread);
        rs_pen_reserve(rs_thread_pen(thread), RS_LOG_RECORD_ROOM);
    }
    rs_stream_detach(&thread->stream, rs_thread_pen(thread), false);
    rs_counters_release(thread);
    rs_totals_release(thread);
    rs_skips_release(thread);
    rs_names_release(thread);
    free(thread->frames);
    free(thread->caller.scratch.handles);
    free(thread->caller.scratch.statuses);
    free(thread);
}

static void prepare(void)
{
    wanted = getenv(RS_LOG_FOLDER_VARIABLE) && pthread_key_create(&thread_key, end_thread) == 0;
}

/* A thread for which there is none stays `inside`, and so is never asked again. */
rs_thread *rs_thread_create(void)
{
    static const rs_pen_services services = {make_room, skip, await, give_up, rs_name_communicator};
    int program_errno = errno;
    pthread_once(&once, prepare);
    rs_thread *thread = wanted ? calloc(1, sizeof *thread) : NULL;
    if (thread) {
        thread->caller.pen.services = &services;
        thread->look_at = UINT64_MAX;
        rs_stream_begin(&thread->stream, rs_thread_pen(thread));
        pthread_setspecific(thread_key, thread);
    }
    rs_this_thread.thread = thread;
    errno = program_errno;
    return thread;
}

void *rs_thread_allocate(rs_thread *thread, size_t size)
{
    void *memory = rs_caller_allocate(&thread->caller, NULL, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void rs_thread_own_up(rs_thread *thread, uint64_t began)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_pen_reserve(pen, RS_LOG_RECORD_ROOM);
    began = RS_MAX(began, pen->context.ticks);
    rs_pen_tick(pen);
    if (!pen->muted)
        RS_PEN_WRITE(pen, rs_log_encode_flush, began, pen->now - began);
}
