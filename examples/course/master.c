/* In each round every rank drafts an answer. The master collects the polished answers, and sends each rank its next
 * question. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { ROUNDS = 12 };

static long polish(long answer)
{
    work("polish", 15);
    return mix(answer, 1);
}

/* The master's part of a round. Returns its own next question. */
static long serve(long own_answer, int master, int ranks)
{
    long sum = polish(own_answer);
    for (int worker = 0; worker < ranks; worker++) {
        if (worker == master)
            continue;
        long answer;
        MPI_Recv(&answer, 1, MPI_LONG, worker, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        sum += polish(answer);
        MPI_Send(&sum, 1, MPI_LONG, worker, 0, MPI_COMM_WORLD);
    }
    return sum;
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int master = 3 * ranks / 8;

    long question = rank;
    for (int round = 0; round < ROUNDS; round++) {
        work("draft", 20);
        long answer = mix(question, rank);
        if (rank == master) {
            question = serve(answer, master, ranks);
        } else {
            MPI_Send(&answer, 1, MPI_LONG, master, 0, MPI_COMM_WORLD);
            MPI_Recv(&question, 1, MPI_LONG, master, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }

    long result = 0;
    MPI_Reduce(&question, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
