/* Heat spreads over a plate that is cut into strips, one a rank. Each step swaps the edge rows with both neighbours,
 * relaxes the strip, and sums up how much changed. One strip costs three times as much as the others, so in every step
 * all the other ranks wait for it.
 *
 *   mpiexec -n 16 ./imbalance
 *   mpiexec -n 16 ./imbalance --balanced     (the cure: the same work, shared evenly)
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ROWS = 16, COLUMNS = 128, STEPS = 48 };
enum { USUAL_COST_NS = 14 * 1000 * 1000, SLOW_COST_NS = 3 * USUAL_COST_NS };

/* Rows 0 and ROWS + 1 are copies of the neighbours' edges, or the plate's own fixed ones. */
typedef double strip[ROWS + 2][COLUMNS];

static void swap_edges(strip heat, int rank, int ranks)
{
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Request requests[4];
    MPI_Irecv(heat[0], COLUMNS, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(heat[ROWS + 1], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(heat[1], COLUMNS, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(heat[ROWS], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

/* Returns the sum of the squared changes. */
static double relax(strip heat)
{
    strip old;
    memcpy(old, heat, sizeof old);
    double change = 0;
    for (int row = 1; row <= ROWS; row++) {
        for (int column = 1; column < COLUMNS - 1; column++) {
            heat[row][column] =
                (old[row - 1][column] + old[row + 1][column] + old[row][column - 1] + old[row][column + 1]) / 4;
            change += pow(heat[row][column] - old[row][column], 2);
        }
    }
    return change;
}

/* Stands in for a costly model of the material. It sleeps rather than computes, so that it takes the same time whether
 * each rank has a core or all share two: real work on shared cores would show the scheduler, and not the imbalance. */
static void update_material(long cost_ns)
{
    nanosleep(&(struct timespec){.tv_nsec = cost_ns}, NULL);
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long cost_ns = rank == ranks / 3 ? SLOW_COST_NS : USUAL_COST_NS;
    if (argc > 1 && strcmp(argv[1], "--balanced") == 0)
        cost_ns = USUAL_COST_NS + (SLOW_COST_NS - USUAL_COST_NS) / ranks;

    strip heat = {0};
    for (int column = 0; rank == 0 && column < COLUMNS; column++)
        heat[0][column] = 100;

    double change = 0;
    for (int step = 0; step < STEPS; step++) {
        swap_edges(heat, rank, ranks);
        change = relax(heat);
        update_material(cost_ns);
        MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("Heat on %d ranks: after %d steps the residual is %.3f.\n", ranks, STEPS, sqrt(change));
    MPI_Finalize();
    return 0;
}
