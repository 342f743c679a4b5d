/* Each rank works, passes a parcel to the next one on a ring, and joins a sum. Half way through, one rank expects the
 * parcel of the wrong step. It waits for ever, and so do all the others: end the program with Ctrl-C or `timeout`.
 *
 *   timeout 10 mpiexec -n 8 ./deadlock
 */
#include <mpi.h>
#include <time.h>

enum { STEPS = 48, FATAL_STEP = STEPS / 2, STEP_COST_NS = 250 * 1000 * 1000 };

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int next = (rank + 1) % ranks;
    int previous = (rank + ranks - 1) % ranks;
    int mistaken_rank = 3 * ranks / 4;

    double parcel = rank;
    for (int step = 0; step < STEPS; step++) {
        /* Sleeping stands in for work, and takes the same time however many ranks share a core. */
        nanosleep(&(struct timespec){.tv_nsec = STEP_COST_NS}, NULL);
        int expected = rank == mistaken_rank && step == FATAL_STEP ? step + 1 : step;
        MPI_Sendrecv_replace(&parcel, 1, MPI_DOUBLE, next, step, previous, expected, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        double sum;
        MPI_Allreduce(&parcel, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
