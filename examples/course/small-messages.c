/* The ranks share a ring of sea. In each step every rank hands the drops at its edge to the next one, and lets its own
 * water flow. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { STEPS = 4, DROPS = 1200 };

static void hand_on(const long *leaving, long *arriving, int next, int previous)
{
    static MPI_Request requests[2 * DROPS];
    static MPI_Status statuses[2 * DROPS];
    int count = 0;
    for (int drop = 0; drop < DROPS; drop++) {
        MPI_Irecv(&arriving[drop], 1, MPI_LONG, previous, 0, MPI_COMM_WORLD, &requests[count++]);
        MPI_Isend(&leaving[drop], 1, MPI_LONG, next, 0, MPI_COMM_WORLD, &requests[count++]);
    }
    MPI_Waitall(count, requests, statuses);
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int next = (rank + 1) % ranks;
    int previous = (rank + ranks - 1) % ranks;
    /* One stretch is shallow, and has less water to move. */
    double milliseconds = rank == ranks / 2 ? 3 : 5;

    long leaving[DROPS];
    long arriving[DROPS];
    long level = rank;
    long tide = 0;
    for (int step = 0; step < STEPS; step++) {
        work("flow", milliseconds);
        for (int drop = 0; drop < DROPS; drop++)
            leaving[drop] = mix(level, tide + drop);
        hand_on(leaving, arriving, next, previous);
        for (int drop = 0; drop < DROPS; drop++)
            level = mix(level, arriving[drop]);
        MPI_Allreduce(&level, &tide, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    }

    long result = 0;
    MPI_Reduce(&level, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
