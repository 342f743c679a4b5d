/* Ranks of two OpenMP threads that meet after each round. They sleep for their work, so few cores will do. */
#include <mpi.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { CULPRIT = 1, ROUNDS = 20, TASKS = 6, WORK_US = 12000, SPIKE_ROUND = 11 };

static void tied_tasks(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int task = 0; task < TASKS; task++) {
#pragma omp task
        usleep(WORK_US / 3);
    }
}

static void untied_tasks(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int task = 0; task < TASKS; task++) {
#pragma omp task untied
        {
#pragma omp task
            usleep(WORK_US / 6);
#pragma omp taskyield
            usleep(WORK_US / 6);
#pragma omp taskwait
        }
    }
}

static void one_task(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task
    usleep(WORK_US);
}

static void share_work(int worker_factor)
{
#pragma omp parallel for num_threads(2) schedule(static)
    for (int thread = 0; thread < 2; thread++)
        usleep(WORK_US * (thread == 1 ? worker_factor : 1));
}

/* Each odd rank's second thread sends to that of the rank before it. */
static void workers_communicate(int rank)
{
#pragma omp parallel for num_threads(2) schedule(static)
    for (int thread = 0; thread < 2; thread++) {
        usleep(WORK_US * (thread == 1 && rank == CULPRIT ? 3 : 1));
        if (thread == 1 && rank % 2 == 1)
            MPI_Send(NULL, 0, MPI_INT, rank - 1, 0, MPI_COMM_WORLD);
        else if (thread == 1)
            MPI_Recv(NULL, 0, MPI_INT, rank + 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void main_thread_works_alone(void)
{
#pragma omp parallel for num_threads(2) schedule(static)
    for (int thread = 0; thread < 2; thread++)
        usleep(WORK_US * (thread == 0 ? 2 * ROUNDS : 1));
}

int main(int argc, char **argv)
{
    int level;
    int rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0; round < ROUNDS && argc == 2; round++) {
        bool slow = rank == CULPRIT && (strcmp(argv[1], "spike") != 0 || round == SPIKE_ROUND);
        if (strcmp(argv[1], "tasks") == 0)
            tied_tasks();
        else if (strcmp(argv[1], "untied") == 0)
            untied_tasks();
        else if (strcmp(argv[1], "one-task") == 0)
            one_task();
        else if (strcmp(argv[1], "messages") == 0)
            workers_communicate(rank);
        else
            share_work(!slow ? 1 : strcmp(argv[1], "spike") == 0 ? 20 : 6);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (argc == 1)
        main_thread_works_alone();
    return MPI_Finalize();
}
