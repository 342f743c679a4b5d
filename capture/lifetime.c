#include "capture/lifetime.h"

#include "capture/calls.h"
#include "capture/clock.h"
#include "capture/host.h"
#include "capture/muster.h"
#include "capture/openmp.h"
#include "capture/plugins.h"
#include "capture/process.h"
#include "capture/settings.h"
#include "capture/spool.h"
#include "capture/visits.h"

static const rs_flavour *flavour;
static bool prepared;
static bool compares_clocks;
static uint32_t users; /* MPI_Init and the sessions that are not finalised */

static int call(rs_function real, const rs_word *arguments)
{
    return ((int (*)(rs_word, rs_word, rs_word, rs_word))real)(arguments[0], arguments[1], arguments[2], arguments[3]);
}

/* Before MPI has begun, and so before it has threads or pinned memory. */
static bool prepare(rs_thread *thread)
{
    int program_errno = errno;
    flavour = rs_wishes_read() ? rs_plugin_flavour() : NULL;
    if (flavour) {
        if (!rs_clock_choose(rs_wishes.clock))
            rs_leave_note("tsc", "this processor has no invariant time stamp counter, so the monotonic clock was used");
        rs_process.recorders = flavour->recorders;
        rs_process.folder = rs_spool_open();
        rs_process.header.first = rs_clock_sample();
        thread->caller.pen.uses_tsc = rs_clock_uses_tsc;
        thread->caller.pen.now = rs_process.header.first.ticks;
    }
    errno = program_errno;
    return flavour;
}

static bool join(rs_thread *thread, const void *session)
{
    rs_world world = {0};
    if (!flavour->start(session, &world)) {
        rs_leave_note("session", "the program's MPI does not tell the ranks of a session, so it cannot be recorded");
        return false;
    }
    if (world.spawned) {
        rs_leave_note("spawn", "processes that the program spawned are not recorded");
        return false;
    }
    rs_log_live_header *header = &rs_process.header;
    header->rank = world.rank;
    header->rank_count = world.size;
    header->event_cost_ps = (uint64_t)(rs_call_measure(thread) * 1000);
    header->flags = rs_openmp_is_unseen() ? RS_LOG_UNSEEN_THREADS : 0;
    rs_host_describe(header);
    if (!rs_muster_join(header))
        return false;
    /* A rank that has joined takes part in the comparison, whether or not it can write. */
    bool writes = rs_process_start(thread);
    compares_clocks = !session && rs_muster_finds_clocks(header);
    return writes;
}

static void compare_clocks(rs_thread *thread, bool last)
{
    if (compares_clocks)
        flavour->compare_clocks(&thread->caller, rs_process.header.domain, last,
                                &rs_stream_header(&thread->stream)->comparisons[last]);
}

static double ticks_a_nanosecond(void)
{
    rs_log_sample first = rs_process.header.first;
    rs_log_sample now = rs_clock_sample();
    return (double)(now.ticks - first.ticks) / (double)RS_MAX(now.monotonic_ns - first.monotonic_ns, 1);
}

/* The visits that are open and the call's own entry get the time at which it began. */
static void write_entry(rs_thread *thread, uint32_t function, rs_origin origin, uint64_t entered)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_name *site = NULL;
    if (!rs_wishes.profile)
        site = rs_site_of(thread, origin, &(bool){false});
    for (uint32_t depth = 0; depth < thread->depth && !rs_wishes.profile; depth++)
        rs_name_bind(thread, thread->frames[depth].name);
    pen->now = entered;
    if (!rs_wishes.profile)
        rs_thread_set_mode(thread, RS_MODE_TRACING, false);
    RS_PEN_WRITE(pen, rs_log_encode_visit, RS_LOG_ENTER, pen->now, function, site ? site->number : 0);
}

/* Opening the stream belongs to MPI_Init's time, rather than to the program's first computation. */
static void start(rs_thread *thread, uint32_t function, rs_origin origin, const void *session)
{
    rs_pen *pen = rs_thread_pen(thread);
    bool writes = join(thread, session);
    if (writes)
        write_entry(thread, function, origin, rs_process.header.first.ticks);
    compare_clocks(thread, false);
    if (!writes) {
        rs_spool_close();
        return;
    }
    if (!session)
        flavour->meet_world(&thread->caller);
    double rate = ticks_a_nanosecond();
    rs_process.ticks_a_microsecond = (uint64_t)(rate * RS_MICROSECOND);
    rs_stream_sample_clocks(&thread->stream);
    rs_pen_tick(pen);
    RS_PEN_WRITE(pen, rs_log_encode_visit, RS_LOG_LEAVE, pen->now, function, 0);
    rs_process_start_slice(pen->now, rate);
    rs_thread_choose_mode(thread);
}

static int begin(rs_thread *thread, uint32_t function, rs_function real, rs_origin origin, const rs_word *arguments)
{
    bool ready = prepare(thread);
    int result = call(real, arguments);
    int program_errno = errno;
    if (ready && result == 0) {
        __atomic_fetch_add(&users, 1, __ATOMIC_RELAXED);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        start(thread, function, origin, function == RS_MPI_NUMBER_Session_init ? (const void *)arguments[2] : NULL);
    }
    errno = program_errno;
    return result;
}

/* The last call is traced in every mode, so that the recording shows where the work ended. */
static int end(rs_thread *thread, uint32_t function, rs_function real, rs_origin origin, const rs_word *arguments)
{
    int program_errno = errno;
    rs_pen *pen = rs_thread_pen(thread);
    bool recording = rs_thread_step(thread) != RS_MODE_IDLE;
    if (recording && rs_process_awaits_slice(pen->now))
        rs_leave_note("slice", "the run ended before the time of --start-after, so none of its work is recorded");
    if (recording && thread->mode != RS_MODE_TRACING) {
        rs_visits_end(thread);
        rs_thread_set_mode(thread, RS_MODE_TRACING, false);
    }
    if (recording) {
        rs_name *site = rs_wishes.profile ? NULL : rs_site_of(thread, origin, &(bool){false});
        RS_PEN_WRITE(pen, rs_log_encode_visit, RS_LOG_ENTER, pen->now, function, site ? site->number : 0);
    }
    compare_clocks(thread, true);
    flavour->stop();
    /* MPI_Finalize calls back while MPI_COMM_WORLD still tells the ranks. A session leaves nothing that does. */
    thread->ignores_callbacks = function != RS_MPI_NUMBER_Finalize;
    errno = program_errno;
    int result = call(real, arguments);
    program_errno = errno;
    if (recording) {
        rs_pen_tick(pen);
        RS_PEN_WRITE(pen, rs_log_encode_visit, RS_LOG_LEAVE, pen->now, function, 0);
        rs_visits_end(thread);
        rs_process_stop();
        rs_stream_sample_clocks(&thread->stream);
        rs_stream_header(&thread->stream)->flags |=
            RS_LOG_FINALIZED | (rs_openmp_is_unseen() ? RS_LOG_UNSEEN_THREADS : 0);
        rs_spool_close();
    }
    errno = program_errno;
    return result;
}

static int pass(uint32_t function, rs_function real, rs_origin origin, const rs_word *arguments, bool begins)
{
    rs_thread *thread = rs_call_enter(function, origin);
    int result = call(real, arguments);
    if (begins && result == 0)
        __atomic_fetch_add(&users, 1, __ATOMIC_RELAXED);
    if (!thread)
        return result;
    if (begins && result == 0 && function != RS_MPI_NUMBER_Session_init)
        flavour->meet_world(&thread->caller);
    rs_pen_tick(rs_thread_pen(thread));
    rs_call_leave(thread, function);
    return result;
}

int rs_lifetime_call(uint32_t function, rs_function real, rs_origin origin, const rs_word *arguments)
{
    bool begins = function != RS_MPI_NUMBER_Finalize && function != RS_MPI_NUMBER_Session_finalize;
    rs_thread *thread = rs_call_claim(origin);
    if (!thread)
        return call(real, arguments);
    bool first = begins && !__atomic_exchange_n(&prepared, true, __ATOMIC_RELAXED);
    bool last = !begins && flavour && __atomic_sub_fetch(&users, 1, __ATOMIC_RELAXED) == 0;
    if (first || last) {
        int result = (first ? begin : end)(thread, function, real, origin, arguments);
        rs_thread_release();
        return result;
    }
    rs_thread_release();
    /* The clocks are compared over MPI_COMM_WORLD, which ends here though a session lives on. */
    if (function == RS_MPI_NUMBER_Finalize && rs_thread_claim()) {
        compare_clocks(thread, true);
        compares_clocks = false;
        rs_thread_release();
    }
    return pass(function, real, origin, arguments, begins);
}

void rs_lifetime_control(int level)
{
    rs_thread *thread = level == 0 || level == 1 ? rs_thread_claim() : NULL;
    if (!thread)
        return;
    rs_process_pause(level == 0);
    rs_thread_step(thread);
    rs_thread_release();
}
