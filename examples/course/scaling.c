/* A problem of a fixed size: a mesh is built, and then solved in steps. Each rank solves its own share of the cells,
 * so more ranks should finish sooner. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { CELLS = 960, STEPS = 8 };

/* A cell's start depends on nothing but its number. */
static void build(long *cells, int first, int count)
{
    for (int index = 0; index < count; index++)
        cells[index] = mix(first + index, 1);
    work("build", 0.4 * count);
}

static long solve(long *cells, int count, long total)
{
    long sum = 0;
    for (int index = 0; index < count; index++) {
        cells[index] = mix(cells[index], total);
        sum += cells[index];
    }
    work("solve", 0.2 * count);
    return sum;
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int first = rank * CELLS / ranks;
    int count = (rank + 1) * CELLS / ranks - first;

    long mesh[CELLS];
    if (rank == 0)
        build(mesh, 0, CELLS);
    MPI_Bcast(mesh, CELLS, MPI_LONG, 0, MPI_COMM_WORLD);

    long sum = 0;
    long total = 0;
    for (int step = 0; step < STEPS; step++) {
        sum = solve(&mesh[first], count, total);
        MPI_Allreduce(&sum, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    }

    long result = 0;
    MPI_Reduce(&sum, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
