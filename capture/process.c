#include "capture/process.h"

#include <pthread.h>

#include "capture/clock.h"
#include "capture/counters.h"
#include "capture/settings.h"
#include "capture/skips.h"
#include "capture/visits.h"

/* A request's number begins with its thread's, so another thread that completes it can name it. */
enum { REQUEST_THREAD_SHIFT = 44 };
enum { SMALLEST_CHUNK = 4096, CHUNKS_A_SHARE = 8 };

rs_process_state rs_process;

static struct {
    bool recording;
    bool paused;
    bool outgrown;
    uint64_t start; /* in ticks */
    uint64_t stop;
    uint64_t bytes;
    uint64_t share; /* of the most size; 0 for no limit */
    uint32_t thread_count;
} state = {.stop = UINT64_MAX};

#define LOAD(field) __atomic_load_n(&state.field, __ATOMIC_ACQUIRE)
#define ANNOUNCE(field, value)                                \
    (__atomic_store_n(&state.field, value, __ATOMIC_RELEASE), \
     __atomic_fetch_add(&rs_process.epoch, 1, __ATOMIC_RELEASE))

bool rs_process_is_recording(void)
{
    return LOAD(recording);
}

void rs_process_stop(void)
{
    ANNOUNCE(recording, false);
}

void rs_process_pause(bool paused)
{
    ANNOUNCE(paused, paused);
}

/* It stops a chunk early, since a thread notices only at its next call. */
void rs_process_spend(uint64_t bytes)
{
    uint64_t spent = __atomic_add_fetch(&state.bytes, bytes, __ATOMIC_RELAXED);
    if (state.share > 0 && spent + 2 * (uint64_t)rs_process.header.chunk_capacity > state.share && !LOAD(outgrown))
        ANNOUNCE(outgrown, true);
}

static bool attach(rs_thread *thread)
{
    rs_log_live_header header = rs_process.header;
    thread->attached = true;
    header.thread = thread->caller.number = __atomic_fetch_add(&state.thread_count, 1, __ATOMIC_RELAXED);
    thread->caller.owner = header.thread * (RS_DEEPEST_CALLBACK + 1);
    header.flags |= header.thread == 0 ? RS_LOG_MAIN : 0;
    thread->caller.last_request = (uint64_t)header.thread << REQUEST_THREAD_SHIFT;
    int failure = rs_stream_attach(&thread->stream, rs_thread_pen(thread), rs_process.folder, &header);
    if (failure != 0)
        rs_leave_note("attach",
                      "rank %u cannot write to %s: %s. Record to a folder that has room and that every node sees",
                      header.rank, rs_process.folder, strerror(failure));
    else if (!rs_wishes.profile)
        rs_counters_start(thread);
    rs_process_spend(thread->stream.file_size);
    return failure == 0;
}

bool rs_process_start(rs_thread *thread)
{
    state.share = rs_wishes.most_bytes ? RS_MAX(rs_wishes.most_bytes / rs_process.header.rank_count, 1) : 0;
    uint64_t chunk = rs_wishes.profile ? 0 : state.share ? state.share / CHUNKS_A_SHARE : RS_LOG_CHUNK_BYTES;
    rs_process.header.chunk_capacity = (uint32_t)RS_CLAMP(chunk, SMALLEST_CHUNK, RS_LOG_CHUNK_BYTES);
    rs_process.header.flags |= rs_wishes.profile ? RS_LOG_TOTALS_ONLY : 0;
    /* A forked child shares the parent's mappings, and must never write to them. */
    return pthread_atfork(NULL, NULL, rs_process_stop) == 0 && attach(thread);
}

void rs_process_start_slice(uint64_t ticks, double ticks_a_nanosecond)
{
    if (rs_wishes.start_after_ns > 0)
        state.start = ticks + (uint64_t)((double)rs_wishes.start_after_ns * ticks_a_nanosecond);
    if (rs_wishes.duration_ns > 0)
        state.stop = RS_MAX(state.start, ticks) + (uint64_t)((double)rs_wishes.duration_ns * ticks_a_nanosecond);
    ANNOUNCE(recording, true);
}

void rs_thread_set_mode(rs_thread *thread, rs_mode mode, bool bounds_slice)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_mode before = thread->mode;
    if (mode == before && !bounds_slice)
        return;
    rs_visits_suspend(thread, mode == RS_MODE_TRACING || (mode == RS_MODE_OFF && !bounds_slice));
    bool muted = mode != RS_MODE_TRACING;
    if (muted != pen->muted || (muted && bounds_slice))
        RS_PEN_NUMBERS(pen, muted ? RS_LOG_OFF : RS_LOG_ON, bounds_slice);
    thread->mode = mode;
    pen->muted = muted;
    if (!muted)
        rs_skips_write(thread);
    rs_visits_resume(thread);
}

bool rs_process_awaits_slice(uint64_t ticks)
{
    return ticks < state.start;
}

static rs_mode mode_at(uint64_t ticks)
{
    if (LOAD(paused) || ticks < state.start || ticks >= state.stop)
        return RS_MODE_OFF;
    return rs_wishes.profile || LOAD(outgrown) ? RS_MODE_TOTALS : RS_MODE_TRACING;
}

void rs_thread_choose_mode(rs_thread *thread)
{
    rs_pen *pen = rs_thread_pen(thread);
    thread->epoch = __atomic_load_n(&rs_process.epoch, __ATOMIC_ACQUIRE);
    thread->look_at = UINT64_MAX;
    if (!rs_process_is_recording()) {
        rs_visits_forget(thread);
        thread->mode = RS_MODE_IDLE;
        return;
    }
    if (!thread->attached) {
        pen->uses_tsc = rs_clock_uses_tsc;
        attach(thread);
        pen->now = rs_ticks(pen->uses_tsc);
    }
    uint64_t now = pen->now;
    rs_mode mode = mode_at(now);
    bool ends = !pen->final && (now >= state.stop || mode == RS_MODE_TOTALS);
    bool begins = !thread->slice_begun && mode == RS_MODE_TRACING && state.start > 0;
    thread->slice_begun |= begins;
    thread->look_at = now < state.start ? state.start : now < state.stop ? state.stop : UINT64_MAX;
    if (mode == RS_MODE_TOTALS && !rs_wishes.profile)
        rs_stream_header(&thread->stream)->flags |= RS_LOG_OUTGREW;
    rs_thread_set_mode(thread, mode, begins || ends);
    pen->final |= ends;
}
