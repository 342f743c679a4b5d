/* Each rank computes for a fixed time between calls, and each call depends on the one before. What a rank spends in the
 * calls is then what they add to the run, and no two clocks need to agree. */
#include "capture/calibration/trials.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

/* The computing goes round in enough memory to push the library out of the nearest cache. */
enum { OWN_COUNT = (512 << 10) / sizeof(double), OWN_STRIDE = 128 };
enum { WARMING_CALLS = 2 };
enum { DATA_TAG, VERDICT_TAG };

static const double LEAST_GAP_SECONDS = 50e-6;
static const double PASS_SECONDS = 1e-3;
static const double EAGER_PATIENCE_SECONDS = 2e-3;

/* So that the buffers are nearly always used up before the gap ends. */
static const double TOUCH_MARGIN = 1.5;

/* A sample above this multiple of the lower quartile is one in which a rank lost its core. */
static const double DISTURBED = 2;

static double *allocate(size_t bytes)
{
    double *numbers = aligned_alloc(4096, bytes);
    if (!numbers) {
        fputs("rankscape: the calibration benchmark is out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 1);
        exit(1);
    }
    for (size_t index = 0; index < bytes / sizeof *numbers; index++)
        numbers[index] = 1;
    return numbers;
}

static double time_clock(void)
{
    enum { READINGS = 32, TRIES = 16 };
    double least = 1;
    for (int try = 0; try < TRIES; try++) {
        double start = MPI_Wtime();
        double end = start;
        for (int reading = 0; reading < READINGS; reading++)
            end = MPI_Wtime();
        least = MIN(least, (end - start) / READINGS);
    }
    return least;
}

rs_troupe rs_troupe_of(MPI_Comm communicator)
{
    rs_troupe troupe = {
        .communicator = communicator,
        .outgoing = allocate(RS_TRIAL_BUFFER_BYTES),
        .incoming = allocate(RS_TRIAL_BUFFER_BYTES),
        .own = allocate(OWN_COUNT * sizeof(double)),
        .clock_seconds = time_clock(),
    };
    MPI_Comm_rank(communicator, &troupe.rank);
    MPI_Comm_size(communicator, &troupe.size);
    return troupe;
}

void rs_troupe_release(rs_troupe *troupe)
{
    MPI_Comm_free(&troupe->communicator);
    free(troupe->outgoing);
    free(troupe->incoming);
    free(troupe->own);
    *troupe = (rs_troupe){0};
}

const char *rs_trial_subject(rs_trial_kind kind)
{
    static const char *const collectives[RS_TRIAL_KINDS] = {
        [RS_TRIAL_BARRIER] = "barrier",
        [RS_TRIAL_BCAST] = "bcast",
        [RS_TRIAL_REDUCE_SCATTER] = "reduce_scatter",
        [RS_TRIAL_REDUCE] = "reduce",
        [RS_TRIAL_ALLREDUCE] = "allreduce",
        [RS_TRIAL_SCATTER] = "scatter",
        [RS_TRIAL_GATHER] = "gather",
        [RS_TRIAL_ALLGATHER] = "allgather",
        [RS_TRIAL_ALLTOALL] = "alltoall",
    };
    return collectives[kind] ? collectives[kind] : "messages";
}

size_t rs_trial_extent(const rs_trial *trial, int members)
{
    bool has_blocks = trial->kind == RS_TRIAL_REDUCE_SCATTER || trial->kind >= RS_TRIAL_SCATTER;
    return (size_t)trial->bytes * (size_t)(has_blocks ? members : 1);
}

static void compute_until(rs_troupe *troupe, double end)
{
    while (MPI_Wtime() < end) {
        double *own = troupe->own + troupe->own_place;
        for (size_t index = 0; index < OWN_STRIDE; index++)
            own[index] = own[index] / 2 + 1;
        troupe->own_place = (troupe->own_place + OWN_STRIDE) % OWN_COUNT;
    }
}

/* Reads what came, and writes what is to go. */
static void touch(const rs_troupe *troupe, size_t bytes)
{
    double *restrict outgoing = troupe->outgoing;
    const double *restrict incoming = troupe->incoming;
    for (size_t index = 0; index < (bytes + sizeof(double) - 1) / sizeof(double); index++)
        outgoing[index] = incoming[index] / troupe->size + 1;
}

/* Returns the seconds that it computed between the start and the wait. */
static double exchange(rs_troupe *troupe, int bytes, double pause)
{
    MPI_Request requests[2];
    MPI_Irecv(troupe->incoming, bytes, MPI_BYTE, !troupe->rank, DATA_TAG, troupe->communicator, &requests[0]);
    MPI_Isend(troupe->outgoing, bytes, MPI_BYTE, !troupe->rank, DATA_TAG, troupe->communicator, &requests[1]);
    double paused = 0;
    if (pause > 0) {
        double start = MPI_Wtime();
        compute_until(troupe, start + pause);
        paused = MPI_Wtime() - start + troupe->clock_seconds;
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    return paused;
}

/* The root moves so that the member that ends last is the one that the next call needs first. */
static void meet(const rs_trial *trial, const rs_troupe *troupe, int call)
{
    MPI_Comm all = troupe->communicator;
    double *out = troupe->outgoing;
    double *in = troupe->incoming;
    int count = trial->bytes / (int)sizeof(double);
    int gatherer = call % troupe->size;
    int spreader = troupe->size - 1 - gatherer;
    switch (trial->kind) {
    case RS_TRIAL_BCAST:
        MPI_Bcast(troupe->rank == spreader ? out : in, count, MPI_DOUBLE, spreader, all);
        break;
    case RS_TRIAL_REDUCE_SCATTER:
        MPI_Reduce_scatter_block(out, in, count, MPI_DOUBLE, MPI_SUM, all);
        break;
    case RS_TRIAL_REDUCE:
        MPI_Reduce(out, in, count, MPI_DOUBLE, MPI_SUM, gatherer, all);
        break;
    case RS_TRIAL_ALLREDUCE:
        MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, all);
        break;
    case RS_TRIAL_SCATTER:
        MPI_Scatter(out, count, MPI_DOUBLE, in, count, MPI_DOUBLE, spreader, all);
        break;
    case RS_TRIAL_GATHER:
        MPI_Gather(out, count, MPI_DOUBLE, in, count, MPI_DOUBLE, gatherer, all);
        break;
    case RS_TRIAL_ALLGATHER:
        MPI_Allgather(out, count, MPI_DOUBLE, in, count, MPI_DOUBLE, all);
        break;
    case RS_TRIAL_ALLTOALL:
        MPI_Alltoall(out, count, MPI_DOUBLE, in, count, MPI_DOUBLE, all);
        break;
    default:
        MPI_Barrier(all);
    }
}

/* The seconds that this rank spends in one call. */
static double time_call(const rs_trial *trial, rs_troupe *troupe, int call, double gap)
{
    bool sends = troupe->rank == call % 2;
    double start = MPI_Wtime();
    if (trial->kind >= RS_TRIAL_BARRIER)
        meet(trial, troupe, call);
    else if (trial->kind >= RS_TRIAL_EXCHANGE)
        start += exchange(troupe, trial->bytes, trial->kind == RS_TRIAL_OVERLAPPED ? gap + trial->least_seconds : 0);
    else if (sends)
        MPI_Send(troupe->outgoing, trial->bytes, MPI_BYTE, !troupe->rank, DATA_TAG, troupe->communicator);
    else
        MPI_Recv(troupe->incoming, trial->bytes, MPI_BYTE, !troupe->rank, DATA_TAG, troupe->communicator,
                 MPI_STATUS_IGNORE);
    double seconds = MPI_Wtime() - start - troupe->clock_seconds;
    /* Each rank sends in only every other call. */
    return trial->kind != RS_TRIAL_SEND ? seconds : sends ? 2 * seconds : 0;
}

/* Only rank 0 adds up, since members that rounded differently would go on to make different numbers of calls. */
static void average(const rs_troupe *troupe, double *values, int count)
{
    MPI_Reduce(troupe->rank == 0 ? MPI_IN_PLACE : values, values, count, MPI_DOUBLE, MPI_SUM, 0, troupe->communicator);
    for (int index = 0; index < count; index++)
        values[index] = MAX(values[index] / troupe->size, 0);
    MPI_Bcast(values, count, MPI_DOUBLE, 0, troupe->communicator);
}

void rs_trial_pass(rs_trial *trial, rs_troupe *troupe)
{
    size_t extent = rs_trial_extent(trial, troupe->size);
    double gap = LEAST_GAP_SECONDS + TOUCH_MARGIN * trial->touch_seconds;
    int fitting = trial->sample_count == 0 ? 1 : (int)(PASS_SECONDS / (gap + trial->least_seconds) / 2);
    int count = MIN(MAX(fitting, 1), RS_TRIAL_SAMPLES_A_PASS);
    double *samples = trial->samples + trial->sample_count;
    double touching = INFINITY;
    double left = MPI_Wtime();
    for (int call = 0; call < WARMING_CALLS + 2 * count; call++) {
        touch(troupe, extent);
        double touched = MPI_Wtime() - left;
        touching = MIN(touching, touched);
        compute_until(troupe, left + gap);
        double seconds = time_call(trial, troupe, call, gap);
        left = MPI_Wtime();
        if (call >= WARMING_CALLS)
            samples[(call - WARMING_CALLS) / 2] += seconds / 2;
    }
    average(troupe, samples, count);
    average(troupe, &touching, 1);
    trial->touch_seconds = touching;
    for (int index = 0; index < count; index++, trial->sample_count++)
        trial->least_seconds = trial->sample_count ? MIN(trial->least_seconds, samples[index]) : samples[index];
}

static int by_value(const void *left, const void *right)
{
    double one = *(const double *)left;
    double other = *(const double *)right;
    return (one > other) - (one < other);
}

double rs_trial_result(rs_trial *trial)
{
    qsort(trial->samples, (size_t)trial->sample_count, sizeof(double), by_value);
    double limit = DISTURBED * trial->samples[trial->sample_count / 4];
    double sum = 0;
    int count = 0;
    for (; count < trial->sample_count && trial->samples[count] <= limit; count++)
        sum += trial->samples[count];
    return sum / count;
}

/* The receiver posts its receive only once it has the verdict, so a busy machine cannot make a send look eager. */
static bool completes_unreceived(const rs_troupe *pair, int bytes)
{
    int done = 0;
    if (pair->rank == 1) {
        MPI_Recv(&done, 1, MPI_INT, 0, VERDICT_TAG, pair->communicator, MPI_STATUS_IGNORE);
        MPI_Recv(pair->incoming, bytes, MPI_BYTE, 0, DATA_TAG, pair->communicator, MPI_STATUS_IGNORE);
    } else {
        MPI_Request request;
        MPI_Isend(pair->outgoing, bytes, MPI_BYTE, 1, DATA_TAG, pair->communicator, &request);
        double end = MPI_Wtime() + EAGER_PATIENCE_SECONDS;
        do
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        while (!done && MPI_Wtime() < end);
        MPI_Send(&done, 1, MPI_INT, 1, VERDICT_TAG, pair->communicator);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(pair->communicator);
    return done;
}

static bool is_eager(const rs_troupe *pair, int bytes)
{
    enum { TRIES = 3 };
    for (int try = 0; try < TRIES; try++)
        if (completes_unreceived(pair, bytes))
            return true;
    return false;
}

int rs_find_eager_limit(const rs_troupe *pair, int most)
{
    int eager = 0;
    int waiting = 1;
    for (; waiting <= most && is_eager(pair, waiting); waiting *= 2)
        eager = waiting;
    while (waiting <= most && waiting - eager > 1) {
        int middle = (eager + waiting) / 2;
        *(is_eager(pair, middle) ? &eager : &waiting) = middle;
    }
    return eager;
}
