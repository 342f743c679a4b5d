/* The MPI program that `rankscape calibrate` launches: chooses who measures what, and prints the results. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "capture/calibration/trials.h"
#include "trace/mpi/calibration.h"

enum {
    LONGEST_MESSAGE = RS_TRIAL_BUFFER_BYTES,
    LARGEST_EXTENT = 2 << 20,
    MESSAGE_TRIALS = RS_TRIAL_BARRIER,
    MOST_TRIALS = 256
};

static const long MILLISECOND_NS = 1000000;

typedef struct plan {
    rs_trial trials[MOST_TRIALS];
    int count;
    int eager_bytes;
} plan;

/* Those that have nothing to do must leave the cores and the memory to those that measure. */
static void rest_until_all_come(MPI_Comm communicator)
{
    MPI_Request request;
    MPI_Ibarrier(communicator, &request);
    int done;
    for (MPI_Test(&request, &done, MPI_STATUS_IGNORE); !done; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
        nanosleep(&(struct timespec){.tv_nsec = MILLISECOND_NS}, NULL);
} /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): MPI_Test completes the request */

static void add_message(plan *work, int bytes)
{
    if (work->count > 0 && bytes <= work->trials[work->count - 1].bytes)
        return;
    for (int kind = 0; kind < MESSAGE_TRIALS; kind++)
        work->trials[work->count++] = (rs_trial){kind, bytes};
}

/* Times leap at the eager limit, so there is a row on each side of it. */
static void plan_messages(plan *work)
{
    for (int bytes = 8; bytes <= LONGEST_MESSAGE; bytes *= bytes < 512 ? 4 : 2) {
        if (work->eager_bytes < bytes) {
            add_message(work, work->eager_bytes);
            add_message(work, work->eager_bytes + 1);
        }
        add_message(work, bytes);
    }
}

static void plan_collectives(plan *work, int members)
{
    work->trials[work->count++] = (rs_trial){RS_TRIAL_BARRIER};
    for (int kind = RS_TRIAL_BARRIER + 1; kind < RS_TRIAL_KINDS; kind++) {
        rs_trial trial = {kind, sizeof(double)};
        for (; rs_trial_extent(&trial, members) <= LARGEST_EXTENT; trial.bytes *= 4)
            work->trials[work->count++] = trial;
    }
}

/* Goes through all trials again and again, so that a disturbance spoils one sample of many and not many of one. */
static void carry_out(plan *work, rs_troupe *troupe, double seconds)
{
    double start = MPI_Wtime();
    clock_t used = clock();
    int again = 1;
    for (int pass = 0; again && pass < RS_TRIAL_MOST_PASSES; pass++) {
        for (int index = 0; index < work->count; index++)
            rs_trial_pass(&work->trials[index], troupe);
        again = MPI_Wtime() < start + seconds;
        MPI_Bcast(&again, 1, MPI_INT, 0, troupe->communicator);
    }
    double share = (double)(clock() - used) / CLOCKS_PER_SEC / (MPI_Wtime() - start);
    double least;
    MPI_Reduce(&share, &least, 1, MPI_DOUBLE, MPI_MIN, 0, troupe->communicator);
    if (troupe->rank == 0)
        printf(RS_CALIBRATION_MARK "running %.0f\n", 100 * least);
}

/* Each line goes out in one piece, or a launcher that labels the output may put its label in the middle. */
static void print_rows(plan *work, const char *network, int trials_a_row)
{
    for (rs_trial *row = work->trials; row < work->trials + work->count; row += trials_a_row) {
        char times[MESSAGE_TRIALS * 32];
        size_t length = 0;
        for (int index = 0; index < trials_a_row; index++)
            length += (size_t)snprintf(times + length, sizeof times - length, " %lld",
                                       (long long)(rs_trial_result(&row[index]) * 1e9));
        printf(RS_CALIBRATION_MARK "row %s %s %d%s\n", network, rs_trial_subject(row->kind), row->bytes, times);
        fflush(stdout);
    }
}

static void measure_messages(const char *network, MPI_Comm two, int members, double seconds)
{
    static plan work;
    rs_troupe pair = rs_troupe_of(two);
    work.count = 0;
    work.eager_bytes = rs_find_eager_limit(&pair, LONGEST_MESSAGE);
    plan_messages(&work);
    carry_out(&work, &pair, seconds);
    if (pair.rank == 0) {
        printf(RS_CALIBRATION_MARK "network %s %d %d\n", network, members, work.eager_bytes);
        print_rows(&work, network, MESSAGE_TRIALS);
    }
    rs_troupe_release(&pair);
}

static void measure_collectives(const char *network, MPI_Comm all, double seconds)
{
    static plan work;
    rs_troupe troupe = rs_troupe_of(all);
    work.count = 0;
    plan_collectives(&work, troupe.size);
    carry_out(&work, &troupe, seconds);
    if (troupe.rank == 0)
        print_rows(&work, network, 1);
    rs_troupe_release(&troupe);
}

static void measure_network(const char *network, bool takes_part, double seconds)
{
    MPI_Comm all;
    MPI_Comm_split(MPI_COMM_WORLD, takes_part ? 0 : MPI_UNDEFINED, 0, &all);
    int rank = 0;
    int members = 0;
    if (takes_part) {
        MPI_Comm_rank(all, &rank);
        MPI_Comm_size(all, &members);
    }
    if (members > 1) {
        MPI_Comm two;
        MPI_Comm_split(all, rank < 2 ? 0 : MPI_UNDEFINED, rank, &two);
        if (rank < 2)
            measure_messages(network, two, members, seconds / 2);
        rest_until_all_come(all);
        measure_collectives(network, all, seconds / 2);
    }
    rest_until_all_come(MPI_COMM_WORLD);
}

/* MPICH 4.0 over UCX's TCP hangs in MPI_Finalize if a rank that is still in another call answers one that is
 * disconnecting (github.com/pmodels/mpich/pull/6596). */
static void finalize_together(void)
{
    fflush(stdout);
    MPI_Barrier(MPI_COMM_WORLD);
    nanosleep(&(struct timespec){.tv_nsec = 100 * MILLISECOND_NS}, NULL);
    MPI_Finalize();
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("this benchmark is started by `rankscape calibrate`\n", stderr);
        return 2;
    }
    double seconds = (double)strtol(argv[1], NULL, 10) / 1000;
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    struct {
        int size;
        int leader;
    } own = {.leader = rank}, fullest;
    MPI_Comm_size(node, &own.size);
    MPI_Bcast(&own.leader, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);
    MPI_Allreduce(&own, &fullest, 1, MPI_2INT, MPI_MAXLOC, MPI_COMM_WORLD);

    measure_network("within", own.leader == fullest.leader, seconds);
    measure_network("between", own.leader == rank, seconds);
    if (rank == 0)
        printf(RS_CALIBRATION_MARK "end %d\n", ranks);
    finalize_together();
    return 0;
}
