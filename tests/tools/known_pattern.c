/* An MPI program for other tools to trace, on four ranks. Each phase has a tag and a size of its own, and the last
 * rank keeps the first waiting for LATE_MICROSECONDS. */
#include <mpi.h>
#include <unistd.h>

enum { ROUNDS = 3, LATE_MICROSECONDS = 300000, LARGEST = 400 };
enum { LATE_TAG = 1, RING_TAG, SHIFT_TAG };
enum { LATE_BYTES = 100, RING_BYTES = 200, SHIFT_BYTES = LARGEST };

int main(int argc, char **argv)
{
    char sent[LARGEST] = {0};
    char received[LARGEST];
    int rank;
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int next = (rank + 1) % size;
    int previous = (rank + size - 1) % size;

    if (rank == size - 1) {
        usleep(LATE_MICROSECONDS);
        MPI_Send(sent, LATE_BYTES, MPI_BYTE, 0, LATE_TAG, MPI_COMM_WORLD);
    } else if (rank == 0) {
        MPI_Recv(received, LATE_BYTES, MPI_BYTE, size - 1, LATE_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);

    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request requests[2];
        MPI_Status statuses[2];
        MPI_Irecv(received, RING_BYTES, MPI_BYTE, previous, RING_TAG, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(sent, RING_BYTES, MPI_BYTE, next, RING_TAG, MPI_COMM_WORLD, &requests[1]);
        if (round > 0) {
            MPI_Waitall(2, requests, statuses);
        } else {
            MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
            MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        }
    }
    MPI_Sendrecv(sent, SHIFT_BYTES, MPI_BYTE, previous, SHIFT_TAG, received, SHIFT_BYTES, MPI_BYTE, next, SHIFT_TAG,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    int sum;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
