/* In each round every rank improves its guess, passes it to the next rank on a ring, and agrees on the best one. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { ROUNDS = 6 };

static long improve(long guess, long best)
{
    work("improve", 60);
    return mix(guess, best);
}

static long merge(long guess, long other)
{
    work("merge", 30);
    return mix(guess, other);
}

static void debug_dump(long guess)
{
    work("debug_dump", 300);
    fprintf(stderr, "debug: the guess is %ld\n", guess);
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

    long guess = rank;
    long best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        guess = improve(guess, best);
        if (rank == ranks / 2 && round == 3)
            debug_dump(guess);
        long other;
        MPI_Sendrecv(&guess, 1, MPI_LONG, next, 0, &other, 1, MPI_LONG, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        guess = merge(guess, other);
        MPI_Allreduce(&guess, &best, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    }

    long result = 0;
    MPI_Reduce(&guess, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
