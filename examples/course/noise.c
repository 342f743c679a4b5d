/* The ranks share a rod, and talk only to their two neighbours. Where a crack opens, that rank needs a large table of
 * the material, as far down as the crack is deep. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { STEPS = 32, DEEPEST_CRACK = 9 };

/* Of a crack that opens now, or 0. */
static int crack_depth(int rank, int ranks, int step)
{
    if (rank == ranks / 4 && step == 4)
        return 6;
    return rank == 3 * ranks / 4 && step == 18 ? DEEPEST_CRACK : 0;
}

static double milliseconds_to_load(int depth)
{
    return 20 * depth;
}

/* Returns the sum of the neighbours' values. */
static long swap_ends(long value, int rank, int ranks)
{
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    long ends[2] = {0};
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Irecv(&ends[0], 1, MPI_LONG, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&ends[1], 1, MPI_LONG, right, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&value, 1, MPI_LONG, left, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&value, 1, MPI_LONG, right, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
    return ends[0] + ends[1];
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    long strain = rank;
    int loaded = 0;
    for (int step = 0; step < STEPS; step++) {
        double milliseconds = 20;
        int depth = crack_depth(rank, ranks, step);
        if (depth > loaded) {
            milliseconds += milliseconds_to_load(depth);
            loaded = depth;
        }
        work("stretch", milliseconds);
        strain = mix(strain + depth, swap_ends(strain, rank, ranks));
    }

    long result = 0;
    MPI_Reduce(&strain, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
