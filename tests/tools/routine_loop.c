/* Times an instrumented routine beside two calls of clock_gettime, in turns. Prints "routine_ns N clocks_ns N", the
 * medians of its rounds. Build it with -finstrument-functions. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define UNSEEN __attribute__((no_instrument_function))

enum { ROUNDS = 21, CALLS = 200 * 1000 };

UNSEEN static double now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

__attribute__((noinline)) static void routine(void)
{
    __asm__ volatile("");
}

UNSEEN __attribute__((noinline)) static void read_clock_twice(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    clock_gettime(CLOCK_MONOTONIC, &time);
}

UNSEEN static double time_calls(void (*work)(void))
{
    double began = now_ns();
    for (int call = 0; call < CALLS; call++)
        work();
    return (now_ns() - began) / CALLS;
}

UNSEEN static int compare(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

int main(int argc, char **argv)
{
    double routines[ROUNDS];
    double clocks[ROUNDS];
    MPI_Init(&argc, &argv);
    for (int round = 0; round < ROUNDS; round++) {
        routines[round] = time_calls(routine);
        clocks[round] = time_calls(read_clock_twice);
    }
    qsort(routines, ROUNDS, sizeof *routines, compare);
    qsort(clocks, ROUNDS, sizeof *clocks, compare);
    printf("routine_ns %.2f clocks_ns %.2f calls %d\n", routines[ROUNDS / 2], clocks[ROUNDS / 2], ROUNDS * CALLS);
    return MPI_Finalize();
}
