#include "app/mpi/world.h"

#include <mpi.h>
#include <pthread.h>
#include <sched.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { ALARM_TAG = 1, PIECE_BYTES = 4 * RS_MIB, WAITED_A_NAP = 8 };

static const rs_time EAGER_WAIT = 100 * RS_MICROSECOND;
static const rs_time LONGEST_NAP = 2 * RS_MILLISECOND;
static const rs_time LISTENING_PAUSE = 20 * RS_MILLISECOND;

typedef struct world {
    rs_crew crew;
    rs_progress *progress;
    pthread_t thread;
    unsigned cores;
    rs_time listened;
    MPI_Request *alarms; /* to each process, once this one has raised it */
    char node[MPI_MAX_PROCESSOR_NAME];
} world;

/* MPI's own waiting spins, which takes the core from a process that still works. A nap is a small part of the time
 * that has been waited already, so it adds little to any wait. */
static void await(MPI_Request *request)
{
    rs_time start = rs_clock_now();
    for (int done = 0; MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        rs_time waited = rs_clock_now() - start;
        if (waited < EAGER_WAIT)
            sched_yield();
        else
            rs_clock_sleep(RS_MIN(waited / WAITED_A_NAP, LONGEST_NAP));
    }
    MPI_Wait(request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
}

static void sum(rs_crew *crew, uint64_t *values, size_t count)
{
    size_t most = PIECE_BYTES / sizeof *values;
    for (size_t done = 0; done < count; done += most) {
        MPI_Request request;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        MPI_Iallreduce(MPI_IN_PLACE, values + done, (int)RS_MIN(count - done, most), MPI_UINT64_T, MPI_SUM,
                       MPI_COMM_WORLD, &request);
        await(&request);
    }
}

static void broadcast(rs_crew *crew, void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += PIECE_BYTES) {
        MPI_Request request;
        MPI_Ibcast((char *)bytes + done, (int)RS_MIN(size - done, PIECE_BYTES), MPI_BYTE, 0, MPI_COMM_WORLD, &request);
        await(&request);
    }
}

static void swap(rs_crew *crew, const uint64_t *sent, uint64_t *received)
{
    MPI_Request request;
    MPI_Ialltoall(sent, 1, MPI_UINT64_T, received, 1, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    await(&request);
}

/* The sizes, followed by their offsets. Release with free(). */
static int *lay_out(const uint64_t *sizes, unsigned count)
{
    int *layout = RS_NEW(int, 2 * (size_t)count);
    int offset = 0;
    for (unsigned process = 0; process < count; process++) {
        layout[process] = (int)sizes[process];
        layout[count + process] = offset;
        offset += layout[process];
    }
    return layout;
}

static void exchange(rs_crew *crew, const void *sent, const uint64_t *sent_sizes, void *received,
                     const uint64_t *received_sizes)
{
    int *out = lay_out(sent_sizes, crew->count);
    int *in = lay_out(received_sizes, crew->count);
    MPI_Request request;
    MPI_Ialltoallv(sent, out, out + crew->count, MPI_BYTE, received, in, in + crew->count, MPI_BYTE, MPI_COMM_WORLD,
                   &request);
    await(&request);
    free(out);
    free(in);
}

static void raise_alarm(rs_crew *crew)
{
    world *self = (world *)crew;
    if (self->alarms || rs_progress_cancelled(self->progress))
        return;
    self->alarms = RS_NEW(MPI_Request, crew->count);
    for (unsigned process = 0; process < crew->count; process++)
        MPI_Isend(NULL, 0, MPI_BYTE, (int)process, ALARM_TAG, MPI_COMM_WORLD, &self->alarms[process]);
}

static void listen_for_alarm(rs_crew *crew)
{
    world *self = (world *)crew;
    if (!pthread_equal(pthread_self(), self->thread) || rs_clock_now() - self->listened < LISTENING_PAUSE)
        return;
    self->listened = rs_clock_now();
    int raised = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, ALARM_TAG, MPI_COMM_WORLD, &raised, MPI_STATUS_IGNORE);
    if (raised)
        self->progress->cancelled = true;
}

/* MPI may not end with messages on their way. */
static void clear_alarms(world *self)
{
    uint64_t raised = self->alarms != NULL;
    sum(&self->crew, &raised, 1);
    for (; raised > 0; raised--) {
        MPI_Request request;
        MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, ALARM_TAG, MPI_COMM_WORLD, &request);
        await(&request);
    }
    for (unsigned process = 0; self->alarms && process < self->crew.count; process++)
        await(&self->alarms[process]);
    free(self->alarms);
}

static uint64_t hash_cores(uint64_t hash)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return hash;
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        hash = CPU_ISSET(core, &cores) ? rs_hash_mix(hash, core) : hash;
    return hash;
}

/* How many processes, this one among them, have this value. */
static unsigned count_alike(rs_crew *crew, uint64_t value)
{
    uint64_t *values = rs_crew_poll(crew, value);
    unsigned alike = 1;
    for (unsigned process = 0; process < crew->count; process++)
        alike += process != crew->number && values[process] == value;
    free(values);
    return alike;
}

rs_crew *rs_world_create(rs_progress *progress)
{
    world *self = RS_NEW(world, 1);
    int threading;
    int number;
    int count;
    int length;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &number);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Get_processor_name(self->node, &length);
    self->progress = progress;
    self->thread = pthread_self();
    self->crew = (rs_crew){
        .number = (unsigned)number,
        .count = (unsigned)count,
        .node = self->node,
        .sum = sum,
        .broadcast = broadcast,
        .swap = swap,
        .exchange = exchange,
        .raise_alarm = raise_alarm,
        .listen = listen_for_alarm,
    };
    uint64_t node = rs_hash_text(0, self->node);
    self->crew.spans_nodes = count_alike(&self->crew, node) < self->crew.count;
    unsigned sharers = count_alike(&self->crew, hash_cores(node));
    self->cores = RS_MAX(rs_core_count() / sharers, 1);
    return &self->crew;
}

void rs_world_destroy(rs_crew **crew)
{
    if (!*crew)
        return;
    clear_alarms((world *)*crew);
    MPI_Finalize();
    free(*crew);
    *crew = NULL;
}

unsigned rs_world_cores(const rs_crew *crew)
{
    return ((const world *)crew)->cores;
}
