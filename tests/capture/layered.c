/* With LIBRARY, a library that calls MPI from frames of changing size. Without, a program that calls it from two
 * places. */
#include <alloca.h>
#include <mpi.h>
#include <string.h>

int library_sum(int value);

#ifdef LIBRARY

static __attribute__((noinline)) int reduce(int value)
{
    size_t size = 16 + 64 * (size_t)(value / 8);
    int *sum = memset(alloca(size), 0, size);
    MPI_Allreduce(&value, sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return *sum;
}

int library_sum(int value)
{
    return reduce(value) + 1;
}

#else

int main(int argc, char **argv)
{
    int total = 0;
    MPI_Init(&argc, &argv);
    for (int step = 0; step < 30; step++) {
        total += library_sum(step); /* first */
        if (step % 3 == 0)
            total -= library_sum(step); /* second */
    }
    MPI_Finalize();
    return total == 0;
}

#endif
