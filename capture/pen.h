/* Writes one thread's records. It needs no global and no library, so the recorders of each MPI have a copy.
 *
 * Writing cannot fail, and only making room calls the system. Everything here keeps errno. */
#pragma once

#include <time.h>

#include "trace/log/encode.h"

/* The request of an operation that began while recording was off. */
#define RS_UNRECORDED (UINT64_MAX - 1)

/* A call's first records stay in one chunk, so that no flush parts an operation from the record that takes it back. */
enum { RS_PEN_CALL_ROOM = 4 * RS_LOG_RECORD_ROOM };

typedef struct rs_pen rs_pen;

typedef struct rs_pen_services {
    void (*make_room)(rs_pen *pen, ptrdiff_t room);
    /* Counts an operation that gets no record, so that later ones still find their partners. Null takes back that of
     * the present call. */
    void (*skip)(rs_pen *pen, const rs_log_skipped *operation);
    /* Notes what the present call may block on, though it gets no record. */
    void (*await)(rs_pen *pen, const rs_log_awaited *awaited);
    /* Ends the thread's recording, which then says that events are lost. */
    void (*give_up)(rs_pen *pen);
    void (*name_communicator)(uint64_t identity, const char *name);
} rs_pen_services;

struct rs_pen {
    unsigned char *at;
    unsigned char *end; /* it is moved up to `at` while a record is owed, which making room then writes */
    uint64_t *committed;
    uint64_t origin; /* what an address in the chunk is added to, to give the committed field */
    uint64_t now;    /* the ticks of the records that follow */
    rs_log_context context;
    bool uses_tsc;
    bool muted; /* recording is off: only what a recorded operation or communicator needs is written */
    bool final; /* and it stays off, so that no new communicator matters either */
    const rs_pen_services *services;
    rs_log_spin *spin;
    uint64_t polled[RS_LOG_MOST_AWAITED]; /* a key for each that the spin awaits */
};

static inline uint64_t rs_nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * RS_SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t rs_ticks(bool uses_tsc)
{
#ifdef __x86_64__
    if (__builtin_expect(uses_tsc, true))
        return __builtin_ia32_rdtsc();
#endif
    return rs_nanoseconds(CLOCK_MONOTONIC);
}

/* Time never runs backward, even if the thread moves to a core whose counter is behind. */
static inline void rs_pen_advance(rs_pen *pen, uint64_t ticks)
{
    pen->now = RS_MAX(pen->now, ticks);
}

static inline void rs_pen_tick(rs_pen *pen)
{
    rs_pen_advance(pen, rs_ticks(pen->uses_tsc));
}

/* Goes back to `ticks`, or to the last record if that is later. Returns the time to advance to again. */
static inline uint64_t rs_pen_rewind(rs_pen *pen, uint64_t ticks)
{
    uint64_t now = pen->now;
    pen->now = RS_MAX(ticks, pen->context.ticks);
    return now;
}

static inline void rs_pen_reserve(rs_pen *pen, ptrdiff_t room)
{
    if (__builtin_expect(pen->end - pen->at < room, false))
        pen->services->make_room(pen, room);
}

static inline void rs_pen_commit(rs_pen *pen, unsigned char *end)
{
    pen->at = end;
    __atomic_store_n(pen->committed, pen->origin + (uintptr_t)end, __ATOMIC_RELEASE);
}

/* Commits one record, at the pen's present time. */
#define RS_PEN_WRITE(pen, encode, ...)                                       \
    do {                                                                     \
        rs_pen_reserve(pen, RS_LOG_RECORD_ROOM);                             \
        rs_pen_commit(pen, encode((pen)->at, &(pen)->context, __VA_ARGS__)); \
    } while (0)

#define RS_PEN_NUMBERS(pen, kind, ...)                                                    \
    RS_PEN_WRITE(pen, rs_log_encode_numbers, kind, (pen)->now, (uint64_t[]){__VA_ARGS__}, \
                 RS_COUNT(((uint64_t[]){__VA_ARGS__})))

static inline bool rs_pen_skips(const rs_pen *pen, uint64_t request)
{
    return __builtin_expect(request == RS_UNRECORDED || (pen->muted && request == RS_BLOCKING), false);
}

static inline void rs_pen_await_transfer(rs_pen *pen, rs_log_record_kind kind, const rs_log_transfer *transfer)
{
    pen->services->await(pen, &(rs_log_awaited){transfer->communicator, transfer->bytes, transfer->peer, transfer->tag,
                                                .kind = kind, .nonblocking = transfer->request != RS_BLOCKING});
}

static inline void rs_pen_await_collective(rs_pen *pen, const rs_log_collective *collective)
{
    pen->services->await(pen, &(rs_log_awaited){collective->communicator, collective->bytes, collective->root,
                                                (int32_t)collective->kind, collective->position, collective->members,
                                                RS_LOG_COLLECTIVE, collective->request != RS_BLOCKING});
}

/* By value, so that the caller's can stay in registers. */
__attribute__((noinline, unused)) static void rs_pen_skip_transfer(rs_pen *pen, rs_log_record_kind kind,
                                                                   rs_log_transfer transfer)
{
    /* Its posting went unrecorded, but the wait for it does not. */
    if (kind == RS_LOG_RECEIVE && !pen->muted) {
        transfer.request = RS_BLOCKING;
        RS_PEN_WRITE(pen, rs_log_encode_transfer, kind, pen->now, &transfer);
        return;
    }
    if (kind == RS_LOG_SEND || kind == RS_LOG_RECEIVE)
        pen->services->skip(pen, &(rs_log_skipped){transfer.communicator,
                                                   kind == RS_LOG_SEND ? RS_SKIP_SENDS : RS_SKIP_RECEIVES,
                                                   transfer.peer, transfer.tag});
    if (transfer.request == RS_BLOCKING && (kind == RS_LOG_SEND || kind == RS_LOG_EXPECT))
        rs_pen_await_transfer(pen, kind, &transfer);
}

static inline void rs_pen_transfer(rs_pen *pen, rs_log_record_kind kind, const rs_log_transfer *transfer)
{
    if (!rs_pen_skips(pen, transfer->request))
        RS_PEN_WRITE(pen, rs_log_encode_transfer, kind, pen->now, transfer);
    else
        rs_pen_skip_transfer(pen, kind, *transfer);
}

static inline void rs_pen_collective(rs_pen *pen, const rs_log_collective *collective)
{
    if (!rs_pen_skips(pen, collective->request)) {
        RS_PEN_WRITE(pen, rs_log_encode_collective, pen->now, collective);
        return;
    }
    rs_skip_kind kind = collective->kind == RS_COLLECTIVE_SETUP ? RS_SKIP_SETUPS : RS_SKIP_COLLECTIVES;
    pen->services->skip(pen, &(rs_log_skipped){collective->communicator, kind, RS_NONE});
    if (collective->request == RS_BLOCKING)
        rs_pen_await_collective(pen, collective);
}

/* COMPLETE or CANCEL. */
static inline void rs_pen_ending(rs_pen *pen, rs_log_record_kind kind, uint64_t request)
{
    if (request != RS_UNRECORDED)
        RS_PEN_WRITE(pen, rs_log_encode_ending, kind, pen->now, request);
}

static inline void rs_pen_failed(rs_pen *pen)
{
    if (pen->muted)
        pen->services->skip(pen, NULL);
    else
        RS_PEN_WRITE(pen, rs_log_encode_mark, RS_LOG_FAILED, pen->now);
}

static inline void rs_pen_end_spin(rs_pen *pen)
{
    pen->spin->function = 0;
    pen->spin->count = 0;
}

static inline void rs_pen_access(rs_pen *pen, rs_access_kind kind, uint32_t target, uint64_t bytes)
{
    if (!pen->muted)
        RS_PEN_NUMBERS(pen, RS_LOG_ACCESS, kind, (uint32_t)(target + 1), bytes);
}

static inline void rs_pen_problem(rs_pen *pen, const char *name)
{
    if (pen->muted)
        return;
    rs_pen_reserve(pen, RS_LOG_RECORD_ROOM);
    rs_pen_commit(pen, rs_log_encode_problem(pen->at, name, 1));
}
