/* An MPI job that runs for as long as a test wants. Its argument is a file, whose first letter it reads in every step:
 *
 *   s  stall: rank 1 stays away from the next collective until the letter changes
 *   e  end
 *
 * Rank 1 is slow. The last rank takes no part, and waits in one receive from the start to the end.
 */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum { SLOW_RANK = 1, STEP_NS = 20 * 1000 * 1000, SLOW_STEP_NS = 3 * STEP_NS };

static int read_letter(const char *path)
{
    FILE *file = fopen(path, "r");
    int letter = file ? fgetc(file) : EOF;
    if (file)
        fclose(file);
    return letter;
}

static void work(MPI_Comm workers, int rank, int count, const char *path)
{
    for (int ends = 0; !ends;) {
        int letter;
        do {
            nanosleep(&(struct timespec){.tv_nsec = rank == SLOW_RANK ? SLOW_STEP_NS : STEP_NS}, NULL);
            letter = read_letter(path);
        } while (rank == SLOW_RANK && letter == 's');
        ends = letter == 'e';
        MPI_Allreduce(MPI_IN_PLACE, &ends, 1, MPI_INT, MPI_MAX, workers);
        MPI_Sendrecv_replace(&letter, 1, MPI_INT, (rank + 1) % count, 0, (rank + count - 1) % count, 0, workers,
                             MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Comm workers;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int idler = ranks - 1;
    MPI_Comm_split(MPI_COMM_WORLD, rank == idler, rank, &workers);
    if (rank == idler)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else
        work(workers, rank, idler, argv[1]);
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, idler, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
