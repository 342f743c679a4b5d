/* A ring exchange and a sum in each step. In one step the last rank makes the mistake that the argument names. */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 10, FATAL_STEP = 5, TAG = 7 };

static void exchange(int rank, int ranks, int tag, MPI_Comm comm)
{
    int incoming;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(&incoming, 1, MPI_INT, (rank + ranks - 1) % ranks, TAG, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, (rank + 1) % ranks, tag, comm, &requests[1]);
    MPI_Waitall(2, requests, statuses);
}

static void step(int rank, int ranks, MPI_Comm other, const char *mistake)
{
    int sum;
    exchange(rank, ranks, strcmp(mistake, "tag") == 0 ? TAG + 1 : TAG,
             strcmp(mistake, "communicator") == 0 ? other : MPI_COMM_WORLD);
    while (strcmp(mistake, "loop") == 0)
        pause();
    if (strcmp(mistake, "skip") != 0)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Comm other;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    for (int number = 0; number < STEPS; number++)
        step(rank, ranks, other, argc > 1 && rank == ranks - 1 && number == FATAL_STEP ? argv[1] : "");
    MPI_Finalize();
    return 0;
}
