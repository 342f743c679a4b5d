/* A fire burns in a row of cells. In each step every cell reacts to the heat of the whole row, and to nothing else.
 * Each rank looks after as many cells as any other. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { CELLS = 256, STEPS = 20, FIRE_BEGINS = 80, FIRE_ENDS = 96 };

static double milliseconds_for(int cell)
{
    return cell >= FIRE_BEGINS && cell < FIRE_ENDS ? 1.75 : 0.25;
}

static int owner_of(int cell, int ranks)
{
    return cell * ranks / CELLS;
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    long cells[CELLS] = {0};
    long own_heat = 0;
    long heat = 0;
    for (int step = 0; step < STEPS; step++) {
        double milliseconds = 0;
        own_heat = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            if (owner_of(cell, ranks) != rank)
                continue;
            cells[cell] = mix(cells[cell] + cell, heat);
            own_heat += cells[cell];
            milliseconds += milliseconds_for(cell);
        }
        work("react", milliseconds);
        MPI_Allreduce(&own_heat, &heat, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    }

    long result = 0;
    MPI_Reduce(&own_heat, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
