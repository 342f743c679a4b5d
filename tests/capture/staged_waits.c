/* Stages one kind of wait on up to four ranks. Rank 1 is always at fault, and it sleeps, so few cores will do.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CULPRIT = 1, ROUNDS = 3, DELAY_US = 80000, LARGE_BYTES = 1 << 20 };

static char large[LARGE_BYTES];

static void dawdle(int rank)
{
    if (rank == CULPRIT)
        usleep(DELAY_US);
}

static void late_sender(int rank)
{
    dawdle(rank);
    if (rank == CULPRIT)
        MPI_Send(large, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    else if (rank == 0)
        MPI_Recv(large, 1, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void late_receiver(int rank)
{
    dawdle(rank);
    if (rank == CULPRIT)
        MPI_Recv(large, LARGE_BYTES, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else if (rank == 0)
        MPI_Ssend(large, LARGE_BYTES, MPI_CHAR, CULPRIT, 0, MPI_COMM_WORLD);
}

static void late_nonblocking_sender(int rank)
{
    MPI_Request request = MPI_REQUEST_NULL;
    dawdle(rank);
    if (rank == CULPRIT)
        MPI_Isend(large, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
    else if (rank == 0)
        MPI_Irecv(large, 1, MPI_CHAR, CULPRIT, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void late_for_polls(int rank)
{
    int found = rank != 0;
    while (!found)
        MPI_Iprobe(CULPRIT, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    late_sender(rank);
}

/* The two could work at the same time. */
static void receiver_works_first(int rank)
{
    late_receiver(rank);
    if (rank != CULPRIT)
        usleep(DELAY_US * 2 / 3);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void serve(int rank)
{
    for (int worker = 0; worker < 4; worker++) {
        if (rank == CULPRIT && worker != rank) {
            MPI_Recv(large, 1, MPI_CHAR, worker, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            usleep(DELAY_US / 3);
            MPI_Send(large, 1, MPI_CHAR, worker, 0, MPI_COMM_WORLD);
        } else if (rank != CULPRIT && worker == rank) {
            MPI_Sendrecv(large, 1, MPI_CHAR, CULPRIT, 0, large + 1, 1, MPI_CHAR, CULPRIT, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
        }
    }
}

static void late_for_probe(int rank)
{
    if (rank == 0)
        MPI_Probe(CULPRIT, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    late_sender(rank);
}

static void *run_late_sender(void *rank)
{
    late_sender(*(const int *)rank);
    return NULL;
}

static void late_on_threads(int rank)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_late_sender, &rank) == 0)
        pthread_join(thread, NULL);
}

static void late_for_thread(int rank)
{
    if (rank == 0)
        late_on_threads(rank);
    else
        late_sender(rank);
}

/* From rank 1 through 2 and 3 to 0. */
static void relay(int rank)
{
    dawdle(rank);
    if (rank != CULPRIT)
        MPI_Recv(large, 1, MPI_CHAR, (rank + 3) % 4, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank != 0)
        MPI_Send(large, 1, MPI_CHAR, (rank + 1) % 4, 0, MPI_COMM_WORLD);
}

static void barrier(int rank)
{
    dawdle(rank);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void broadcast(int rank)
{
    dawdle(rank);
    MPI_Bcast(large, 1, MPI_CHAR, CULPRIT, MPI_COMM_WORLD);
}

static void reduce(int rank)
{
    int sum;
    dawdle(rank);
    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
}

static void scan(int rank)
{
    int sum;
    dawdle(rank);
    MPI_Scan(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void nonblocking_allreduce(int rank)
{
    int sum;
    MPI_Request request;
    dawdle(rank);
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void odd_ranks_barrier(int rank)
{
    static MPI_Comm half = MPI_COMM_NULL;
    if (half == MPI_COMM_NULL)
        MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    dawdle(rank);
    MPI_Barrier(half);
}

static void senders_work_first(int rank)
{
    if (rank % 2 == 0)
        MPI_Recv(large, 1, MPI_CHAR, rank + 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    usleep(DELAY_US);
    if (rank % 2 == 1)
        MPI_Send(large, 1, MPI_CHAR, rank - 1, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void answer_late(int rank)
{
    dawdle(rank);
    if (rank <= CULPRIT)
        MPI_Sendrecv_replace(large, 1, MPI_CHAR, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*round)(int rank);
    } stages[] = {
        {"sender", late_sender},
        {"receiver", late_receiver},
        {"isend", late_nonblocking_sender},
        {"probe", late_for_probe},
        {"thread", late_for_thread},
        {"workers", late_on_threads},
        {"relay", relay},
        {"barrier", barrier},
        {"broadcast", broadcast},
        {"reduce", reduce},
        {"scan", scan},
        {"iallreduce", nonblocking_allreduce},
        {"half", odd_ranks_barrier},
        {"polls", late_for_polls},
        {"turns", receiver_works_first},
        {"master", serve},
        {"pairs", senders_work_first},
        {"aside", answer_late},
    };
    int provided;
    int rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* Without it, ranks that never wait could be through before the last has left MPI_Init. */
    MPI_Barrier(MPI_COMM_WORLD);
    for (size_t stage = 0; argc == 2 && stage < sizeof stages / sizeof *stages; stage++)
        for (int round = 0; round < ROUNDS && strcmp(stages[stage].name, argv[1]) == 0; round++)
            stages[stage].round(rank);
    MPI_Finalize();
    return 0;
}
