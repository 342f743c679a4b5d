/* Each rank has a slab of a large field. In each step it sends one face of the slab to the next rank. The slab's edge
 * needs the face that arrives; its interior does not. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { STEPS = 12, FACE = 1500 * 1000 };

static long outgoing[FACE];
static long incoming[FACE];

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int next = (rank + 1) % ranks;
    int previous = (rank + ranks - 1) % ranks;
    /* One slab is thinner than the others. */
    double interior_milliseconds = rank == 5 * ranks / 8 ? 10 : 13;

    long value = rank;
    for (int step = 0; step < STEPS; step++) {
        outgoing[FACE - 1] = value;
        MPI_Request requests[2];
        MPI_Status statuses[2];
        MPI_Irecv(incoming, FACE, MPI_LONG, previous, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(outgoing, FACE, MPI_LONG, next, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
        work("interior", interior_milliseconds);
        work("edge", 3);
        value = mix(value, incoming[FACE - 1]);
    }

    long result = 0;
    MPI_Reduce(&value, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
