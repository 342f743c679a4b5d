/* Three parallel regions of two threads, in which one sleeps for 30 ms, with 60 ms between them. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    for (int step = 0; step < 3; step++) {
#pragma omp parallel num_threads(2)
        {
#pragma omp master
            usleep(30 * 1000);
#pragma omp barrier
        }
        usleep(60 * 1000);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
