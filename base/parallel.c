#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include "base/memory.h"

/* Stacks count against a limit on data, and the default is large. */
enum { STACK_BYTES = 1024 * 1024 };

typedef struct shared {
    const rs_parallel *job;
    atomic_size_t next_task;
    atomic_bool failed;
    rs_error *error;
} shared;

typedef struct worker {
    shared *shared;
    unsigned index;
    pthread_t thread;
} worker;

static void *work(void *argument)
{
    const worker *self = argument;
    shared *state = self->shared;
    const rs_parallel *job = state->job;
    while (!state->failed && !rs_progress_cancelled(job->progress)) {
        size_t task = state->next_task++;
        if (task >= job->tasks)
            break;
        rs_error error;
        if (!job->run(job->context, task, self->index, &error) && !atomic_exchange(&state->failed, true))
            *state->error = error;
    }
    return NULL;
}

bool rs_parallel_run(const rs_parallel *job, rs_error *error)
{
    shared state = {.job = job, .error = error};
    unsigned wanted = (unsigned)RS_MAX(RS_MIN(job->workers, job->tasks), 1);
    worker *workers = RS_NEW(worker, wanted);
    for (unsigned index = 0; index < wanted; index++)
        workers[index] = (worker){.shared = &state, .index = index};

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* A thread that cannot start only makes the job slower. */
    unsigned started = 1;
    while (started < wanted && pthread_create(&workers[started].thread, &attributes, work, &workers[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);

    work(&workers[0]);
    for (unsigned index = 1; index < started; index++)
        pthread_join(workers[index].thread, NULL);
    free(workers);
    if (rs_progress_cancelled(job->progress))
        return rs_fail_cancelled(error);
    return !state.failed;
}

unsigned rs_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}
