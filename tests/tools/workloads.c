/* Three small programs for checking predictions. They compute by fixed amounts of work, never by the clock.
 *
 *   mpiexec -n 2 workloads halo|collectives|bulk [linger]
 *
 * Prints "seconds S": the longest that a rank took from the end of MPI_Init to the start of MPI_Finalize.
 * With `linger` it then pauses, without which MPICH 4.0 over TCP may hang in MPI_Finalize. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LINGER_NS = 50 * 1000 * 1000 };

static int rank;
static int ranks;

static double *numbers(size_t count)
{
    double *all = malloc(count * sizeof *all);
    if (!all)
        exit(1);
    for (size_t index = 0; index < count; index++)
        all[index] = (double)(index % 17 + 1);
    return all;
}

/* Each element waits for the one before, so the time is the processor's and not the memory's. */
static double smooth(double *values, size_t count)
{
    double carried = 1;
    for (size_t index = 0; index < count; index++)
        values[index] = carried = (values[index] + carried) / 2 + 1e-3;
    return carried;
}

/* A periodic strip, whose edge rows of 4 KiB go to both neighbours in each step. */
static void halo(int steps)
{
    enum { ROWS = 48, COLUMNS = 512 };
    double(*strip)[COLUMNS] = (double(*)[COLUMNS])numbers((size_t)(ROWS + 2) * COLUMNS);
    int above = (rank + ranks - 1) % ranks;
    int below = (rank + 1) % ranks;
    for (int step = 0; step < steps; step++) {
        MPI_Request requests[4];
        MPI_Irecv(strip[0], COLUMNS, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(strip[ROWS + 1], COLUMNS, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(strip[ROWS], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(strip[1], COLUMNS, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &requests[3]);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        for (int row = 1; row <= ROWS; row++) {
            for (int column = 0; column < COLUMNS; column++)
                strip[row][column] = (strip[row - 1][column] + strip[row + 1][column]) / 2;
            smooth(strip[row], COLUMNS);
        }
    }
    free(strip);
}

/* The rhythm of a spectral solver: sums, a transpose, a gathered vector and a broadcast, with little work between. */
static void collectives(int steps)
{
    enum { WORK = 12000, BLOCK = 300, VECTOR = 100, ORDERS = 20 };
    double *field = numbers(WORK + (size_t)ranks * BLOCK);
    double *turned = numbers((size_t)ranks * BLOCK);
    for (int step = 0; step < steps; step++) {
        double sums[3] = {smooth(field, WORK)};
        MPI_Allreduce(sums, turned, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        smooth(field, WORK);
        MPI_Alltoall(field, BLOCK, MPI_DOUBLE, turned, BLOCK, MPI_DOUBLE, MPI_COMM_WORLD);
        smooth(turned, (size_t)ranks * BLOCK);
        smooth(field, WORK);
        MPI_Allgather(field, VECTOR, MPI_DOUBLE, turned, VECTOR, MPI_DOUBLE, MPI_COMM_WORLD);
        sums[1] = smooth(field, WORK);
        MPI_Bcast(field, ORDERS, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        sums[2] = smooth(field, WORK);
        MPI_Allreduce(sums, turned, 3, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    free(turned);
    free(field);
}

/* Blocks of 1.5 MB go round a ring, and every fourth step rank 0 collects a third of each. */
static void bulk(int steps)
{
    enum { COUNT = 187500, COLLECTING_PERIOD = 4 };
    double *own = numbers(COUNT);
    double *passed = numbers(COUNT);
    for (int step = 0; step < steps; step++) {
        MPI_Sendrecv(own, COUNT, MPI_DOUBLE, (rank + 1) % ranks, 0, passed, COUNT, MPI_DOUBLE,
                     (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (size_t index = 0; index < COUNT; index++)
            own[index] = (own[index] + passed[index]) / 2;
        smooth(own, COUNT);
        if (step % COLLECTING_PERIOD != 0)
            continue;
        if (rank != 0)
            MPI_Send(own, COUNT / 3, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
        for (int sender = 1; rank == 0 && sender < ranks; sender++)
            MPI_Recv(passed, COUNT / 3, MPI_DOUBLE, sender, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    free(passed);
    free(own);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(int steps);
        int steps;
    } programs[] = {{"halo", halo, 4500}, {"collectives", collectives, 2200}, {"bulk", bulk, 360}};
    for (size_t index = 0; argc > 1 && index < sizeof programs / sizeof *programs; index++) {
        if (strcmp(argv[1], programs[index].name) != 0)
            continue;
        MPI_Init(&argc, &argv);
        double start = MPI_Wtime();
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        programs[index].run(programs[index].steps);
        double own = MPI_Wtime() - start;
        double longest;
        MPI_Allreduce(&own, &longest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (rank == 0)
            printf("seconds %.6f\n", longest);
        if (argc > 2)
            nanosleep(&(struct timespec){.tv_nsec = LINGER_NS}, NULL);
        MPI_Finalize();
        return 0;
    }
    fputs("usage: workloads halo|collectives|bulk [linger]\n", stderr);
    return 2;
}
