/* The state of the traced process and its threads: whether to record, where to, and who is inside a call. */
#pragma once

#include <pthread.h>

#include "capture/library.h"
#include "capture/stream.h"

typedef struct rs_thread {
    uint32_t number; /* 0 initialised MPI */
    uint64_t last_request;
    MPI_Status status; /* for a caller that ignores its own */
    /* The requests that the present call was given, which completing them clears, and room for their statuses. */
    MPI_Request *handles;
    MPI_Status *statuses;
    int handle_count;
    int handle_capacity;
    rs_stream stream;
} rs_thread;

typedef struct rs_process_state {
    bool recording; /* from MPI_Init to MPI_Finalize */
    bool threaded;  /* threads may call MPI at once */
    pthread_mutex_t lock;
} rs_process_state;

typedef struct rs_thread_state {
    rs_thread *thread;
    bool inside; /* calls that MPI makes to itself, or to the program's callbacks, are part of the outer one */
} rs_thread_state;

extern rs_process_state rs_process;
extern __thread rs_thread_state rs_this_thread __attribute__((tls_model("initial-exec")));

/* For the first MPI_Init: the thread to record it on, or null if this process is not to be recorded. */
rs_thread *rs_process_prepare(void);

/* Once MPI_Init has succeeded, and the rank is known. */
void rs_process_start(rs_thread *thread);
void rs_process_stop(rs_thread *thread);

/* A thread's first call. Null without memory. */
rs_thread *rs_thread_create(void);

/* The calling thread, now inside a call; or null if the call is not to be recorded. */
static inline rs_thread *rs_thread_claim(bool initialising)
{
    if (rs_this_thread.inside)
        return NULL;
    rs_thread *thread = NULL;
    if (initialising)
        thread = rs_process_prepare();
    else if (__atomic_load_n(&rs_process.recording, __ATOMIC_ACQUIRE))
        thread = rs_this_thread.thread ? rs_this_thread.thread : rs_thread_create();
    rs_this_thread.inside = thread != NULL;
    return thread;
}

static inline void rs_thread_release(void)
{
    rs_this_thread.inside = false;
}

/* Like realloc, but it keeps errno. Without memory the thread's recording ends, and says so. */
void *rs_thread_allocate(rs_thread *thread, void *old, size_t size);

/* Guards the tables of communicators and requests. It is never held across a call to MPI. */
static inline void rs_process_lock(void)
{
    if (rs_process.threaded)
        pthread_mutex_lock(&rs_process.lock);
}

static inline void rs_process_unlock(void)
{
    if (rs_process.threaded)
        pthread_mutex_unlock(&rs_process.lock);
}
