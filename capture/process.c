#include "capture/process.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "capture/host.h"

/* A request's number begins with its thread's, so another thread that completes it can name it. */
enum { REQUEST_THREAD_SHIFT = 44 };

rs_process_state rs_process = {.lock = PTHREAD_MUTEX_INITIALIZER};
__thread rs_thread_state rs_this_thread;

static bool prepared;
static char folder[PATH_MAX];
static rs_log_live_header common_header;
static uint32_t thread_count;
static pthread_key_t thread_key;

/* The first note is left for `record` to show once, rather than by every rank in the middle of the program's output. */
static __attribute__((format(printf, 1, 2))) void leave_note(const char *format, ...)
{
    char note[RS_LOG_NOTE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    char path[sizeof folder + sizeof RS_LOG_NOTE_NAME];
    snprintf(path, sizeof path, "%s/" RS_LOG_NOTE_NAME, folder);
    /* A link gets its name and its text in one step, whichever rank comes first. */
    if (symlink(note, path) != 0 && errno != EEXIST)
        dprintf(STDERR_FILENO, "rankscape: %s.\n", note);
}

static void end_thread(void *state)
{
    rs_thread *thread = state;
    rs_this_thread.thread = NULL;
    rs_stream_detach(&thread->stream, false);
    free(thread->handles);
    free(thread->statuses);
    free(thread);
}

/* The child shares the parent's mapping, and must never write to it. */
static void forget_in_child(void)
{
    rs_process.recording = false;
}

static rs_thread *new_thread(void)
{
    rs_thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->number = __atomic_fetch_add(&thread_count, 1, __ATOMIC_RELAXED);
    thread->last_request = (uint64_t)thread->number << REQUEST_THREAD_SHIFT;
    rs_stream_begin(&thread->stream);
    rs_this_thread.thread = thread;
    pthread_setspecific(thread_key, thread);
    return thread;
}

static bool attach(rs_thread *thread)
{
    rs_log_live_header header = common_header;
    header.thread = thread->number;
    header.flags = thread->number == 0 ? RS_LOG_MAIN : 0;
    int failure = rs_stream_attach(&thread->stream, folder, &header);
    if (failure == EEXIST)
        leave_note("the command ran several MPI jobs, and only the first is recorded. Record each job by itself");
    else if (failure != 0)
        leave_note("rank %u cannot write to %s: %s. Record to a folder that has room and that every node sees",
                   header.rank, folder, strerror(failure));
    return failure == 0;
}

rs_thread *rs_thread_create(void)
{
    int program_errno = errno;
    rs_thread *thread = new_thread();
    if (thread)
        attach(thread);
    errno = program_errno;
    return thread;
}

static rs_thread *prepare(void)
{
    const char *path = getenv(RS_LOG_FOLDER_VARIABLE);
    const char *clock = getenv(RS_LOG_CLOCK_VARIABLE);
    if (!path)
        return NULL;
    snprintf(folder, sizeof folder, "%s", path);
    if (!rs_library_bind()) {
        leave_note("the program uses %s, and this Rankscape records MPICH. Build the program with MPICH's mpicc",
                   rs_library_foreign_name());
        return NULL;
    }
    if (!rs_clock_choose(clock ? clock : "auto"))
        leave_note("this processor has no invariant time stamp counter, so the monotonic clock was used");
    if (pthread_key_create(&thread_key, end_thread) != 0 || pthread_atfork(NULL, NULL, forget_in_child) != 0)
        return NULL;
    common_header.first = rs_clock_sample();
    return new_thread();
}

rs_thread *rs_process_prepare(void)
{
    if (__atomic_exchange_n(&prepared, true, __ATOMIC_RELAXED))
        return NULL;
    int program_errno = errno;
    rs_thread *thread = prepare();
    errno = program_errno;
    return thread;
}

void rs_process_start(rs_thread *thread)
{
    int program_errno = errno;
    int rank;
    int size;
    int level;
    MPI_Comm parent;
    rs_library.Comm_rank(MPI_COMM_WORLD, &rank);
    rs_library.Comm_size(MPI_COMM_WORLD, &size);
    rs_library.Query_thread(&level);
    rs_library.Comm_get_parent(&parent);
    common_header.rank = (uint32_t)rank;
    common_header.rank_count = (uint32_t)size;
    rs_host_describe(&common_header);
    rs_process.threaded = level == MPI_THREAD_MULTIPLE;
    if (parent != MPI_COMM_NULL)
        leave_note("processes that the program spawned are not recorded");
    else if (attach(thread))
        __atomic_store_n(&rs_process.recording, true, __ATOMIC_RELEASE);
    errno = program_errno;
}

void rs_process_stop(rs_thread *thread)
{
    __atomic_store_n(&rs_process.recording, false, __ATOMIC_RELEASE);
    rs_stream_finalized(&thread->stream);
}

void *rs_thread_allocate(rs_thread *thread, void *old, size_t size)
{
    int program_errno = errno;
    void *memory = realloc(old, size);
    if (!memory)
        rs_stream_detach(&thread->stream, true);
    errno = program_errno;
    return memory;
}
