/* Between the preloaded library, which knows no mpi.h, and the library for the program's MPI, which it loads. */
#pragma once

#include <errno.h>
#include <stdlib.h>

#include "capture/pen.h"
#include "capture/symbols.h"
#include "trace/mpi/table.h"

/* The exported functions take every argument as a whole register. All of MPI's are integers or pointers, so they pass
 * through unharmed whatever the MPI's handles are. */
typedef uintptr_t rs_word;
static_assert(sizeof(rs_word) == sizeof(uint64_t), "every argument takes one slot");

/* What a recorder needs until its call returns. */
typedef struct rs_call_scratch {
    uint64_t status[8]; /* for a call that ignores its own */
    /* The requests that the call was given, which completing them clears, and room for their statuses. */
    void *handles;
    void *statuses;
    int handle_count;
    int handle_capacity;
} rs_call_scratch;

/* A thread that calls MPI. */
typedef struct rs_caller {
    rs_pen pen;
    uint32_t number; /* 0 initialised MPI */
    uint32_t owner;  /* of the requests that it makes: another for each thread, and for each depth of callbacks */
    uint64_t last_request;
    rs_call_scratch scratch;
} rs_caller;

static inline uint64_t rs_caller_next_request(rs_caller *caller)
{
    return caller->pen.muted ? RS_UNRECORDED : ++caller->last_request;
}

/* Like realloc, but it keeps errno. Without memory the thread's recording ends, and says so. */
static inline void *rs_caller_allocate(rs_caller *caller, void *old, size_t size)
{
    int program_errno = errno;
    void *memory = realloc(old, RS_MAX(size, 1));
    if (!memory)
        caller->pen.services->give_up(&caller->pen);
    errno = program_errno;
    return memory;
}

typedef struct rs_world {
    uint32_t rank;
    uint32_t size;
    bool spawned;
} rs_world;

typedef struct rs_symbol_finder {
    rs_function (*function)(const char *name);
    void *(*object)(const char *name);
} rs_symbol_finder;

/* Only `compare_clocks` communicates. */
typedef struct rs_flavour {
    /* False if the program's MPI lacks something of the mpi.h that the flavour was built with. */
    bool (*bind)(rs_symbol_finder find);

    /* After MPI_Init, or after MPI_Session_init with its output. False if the ranks cannot be told. */
    bool (*start)(const void *session, rs_world *world);
    /* After MPI_Init, once the caller can write. */
    void (*meet_world)(rs_caller *caller);
    /* Before the call that ends MPI. */
    void (*stop)(void);

    /* Every rank calls it in MPI_Init, and again with `last` in MPI_Finalize. The first rank of each clock domain but
     * that of rank 0 gets a comparison. */
    void (*compare_clocks)(rs_caller *caller, uint64_t domain, bool last, rs_log_comparison *comparison);

    /* int recorder(rs_caller *, rs_function real, rs_word arguments...) makes the call, and records what it does. */
    const rs_function *recorders;
} rs_flavour;

#define RS_FLAVOUR_SYMBOL "rankscape_flavour"
