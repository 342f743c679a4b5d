/* Each rank has a block. First the blocks move round a ring, all of them one place at a time: that is a shift. Then
 * each rank solves the block that it has got. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { PLACES = 3, STEPS = 12 };

static long pack(long block)
{
    work("pack", 40);
    return mix(block, 1);
}

/* Hands the block to the next rank, and returns that of the previous one. */
static long shift(long block, int rank, int ranks)
{
    int next = (rank + 1) % ranks;
    int previous = (rank + ranks - 1) % ranks;
    long arrived;
    /* Somebody has to send first, or all would wait for ever. */
    if (rank != 0)
        MPI_Recv(&arrived, 1, MPI_LONG, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    long parcel = pack(block);
    MPI_Send(&parcel, 1, MPI_LONG, next, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Recv(&arrived, 1, MPI_LONG, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return arrived;
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    long block = rank;
    for (int place = 0; place < PLACES; place++)
        block = shift(block, rank, ranks);
    for (int step = 0; step < STEPS; step++) {
        work("solve", 50);
        long sum;
        MPI_Allreduce(&block, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
        block = mix(block * (rank + 1), sum);
    }

    long result = 0;
    MPI_Reduce(&block, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
