/* The state of a thread of the traced process, and the guard against coming back into the library from within it. */
#pragma once

#include "capture/flavour.h"
#include "capture/stream.h"

typedef enum rs_mode {
    RS_MODE_IDLE, /* before MPI begins and after it ends: visits are followed, and nothing is written */
    RS_MODE_TRACING,
    RS_MODE_OFF,
    RS_MODE_TOTALS,
} rs_mode;

typedef struct rs_name rs_name;

typedef enum rs_keeping { RS_KEPT_NOT, RS_KEPT_TRACED, RS_KEPT_COUNTED } rs_keeping;

/* A visit that is open, other than to an MPI function. */
typedef struct rs_frame {
    rs_name *name;
    uint64_t entered;
    uint64_t nested; /* the ticks in the visits that it has held */
    uint64_t host;   /* the key of the innermost traced visit, which may be this one */
    rs_keeping keeping;
    bool tallied; /* an earlier piece of it counts as the call */
} rs_frame;

/* Where an exported function returns to, and the stack pointer that its caller had. */
typedef struct rs_origin {
    uintptr_t address;
    uintptr_t stack;
} rs_origin;

/* The polls that follow a failed one closely get no records of their own. */
typedef struct rs_poll_run {
    uint32_t function; /* 0, which never polls, unless the last record ended a failed poll */
    const rs_name *site;
    const unsigned char *end; /* of that record */
    uint64_t left;
    bool owed;   /* the pen has no room until the run is written */
    bool inside; /* a poll has begun whose entry is owed too */
} rs_poll_run;

enum { RS_DEEPEST_CALLBACK = 8 };

/* A call that is put aside, while a callback that it has led to makes another. */
typedef struct rs_outer_call {
    uint32_t function;
    rs_origin origin;
    uint64_t entered;
    uint64_t in_callbacks;
    struct rs_skipped_channel *skipped;
    rs_call_scratch scratch;
} rs_outer_call;

typedef struct rs_thread {
    rs_caller caller;
    rs_mode mode;
    uint32_t epoch;   /* that of the process when the mode was chosen, */
    uint64_t look_at; /* and the ticks at which it runs out */
    bool attached;    /* or tried to */
    bool slice_begun;

    rs_frame *frames;
    uint32_t depth;
    uint32_t frame_capacity;

    rs_name **names; /* a hash table */
    uint32_t name_mask;
    uint32_t name_count;
    uint32_t bound_count;

    /* The MPI call that it is in. */
    uint32_t function;
    rs_origin origin; /* with no stack between calls */
    uint64_t entered;
    const unsigned char *after_entry;
    rs_poll_run polls;
    uint64_t in_callbacks; /* the ticks in the calls that they have made, while it is only counted */

    struct rs_skips *skips;
    struct rs_totals *totals;
    struct rs_counters *counters;
    uintptr_t stack[2]; /* its lowest and highest address, once a site has been looked for behind a library */
    rs_stream stream;

    bool ignores_callbacks;
    uint32_t outer_count;
    rs_outer_call outer_calls[RS_DEEPEST_CALLBACK];
} rs_thread;

typedef struct rs_thread_state {
    rs_thread *thread;
    bool inside; /* calls that MPI makes to itself are part of the outer one */
} rs_thread_state;

extern __thread rs_thread_state rs_this_thread __attribute__((tls_model("initial-exec")));

/* Null without memory, and in a process that is not recorded. */
rs_thread *rs_thread_create(void);

/* The calling thread, now inside the library; or null if nothing is to be done. */
static inline rs_thread *rs_thread_claim(void)
{
    if (__builtin_expect(rs_this_thread.inside, false))
        return NULL;
    rs_this_thread.inside = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return __builtin_expect(rs_this_thread.thread != NULL, true) ? rs_this_thread.thread : rs_thread_create();
}

static inline void rs_thread_release(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    rs_this_thread.inside = false;
}

static inline rs_pen *rs_thread_pen(rs_thread *thread)
{
    return &thread->caller.pen;
}

/* Zeroed. Without memory the thread's recording ends, and says so. It keeps errno. */
void *rs_thread_allocate(rs_thread *thread, size_t size);

/* Records the time since `began` as the tracer's own. */
void rs_thread_own_up(rs_thread *thread, uint64_t began);
