/* Loops whose waiting is easily mistaken. With a second argument, rank 1 has more work. They sleep for it. */
#include <mpi.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum {
    CULPRIT = 1,
    ROUNDS = 24,
    WORK_US = 16000,
    PAUSE_US = 200,
    THREADS = 3,
    NEWS_TAG = 9,
    LONG_COUNT = 100000,
    LONG_ROUND = 4
};

static int rank;
static int size;
static int next;
static int previous;
static bool uneven;

static void work(void)
{
    usleep(uneven && rank == CULPRIT ? 2 * WORK_US : WORK_US);
}

static void *listen_for_news(void *unused)
{
    for (int more = 1; more;)
        MPI_Recv(&more, 1, MPI_INT, previous, NEWS_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

static void with_listener(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, listen_for_news, NULL) != 0)
        return;
    for (int left = ROUNDS - 1; left >= 0; left--) {
        work();
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Send(&left, 1, MPI_INT, next, NEWS_TAG, MPI_COMM_WORLD);
    }
    pthread_join(thread, NULL);
}

static void *exchange(void *tag)
{
    int own = *(const int *)tag;
    for (int round = 0; round < ROUNDS; round++) {
        work();
        MPI_Sendrecv_replace(&round, 1, MPI_INT, next, own, previous, own, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return NULL;
}

static void on_threads(void)
{
    static int tags[THREADS] = {0, 1, 2};
    pthread_t threads[THREADS];
    int started = 0;
    while (started < THREADS && pthread_create(&threads[started], NULL, exchange, &tags[started]) == 0)
        started++;
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static void among_neighbours(void)
{
    MPI_Comm ring;
    int both[2];
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &ring);
    for (int round = 0; round < ROUNDS; round++) {
        work();
        MPI_Neighbor_allgather(&rank, 1, MPI_INT, both, 1, MPI_INT, ring);
    }
}

static void coupled(void)
{
    MPI_Comm half;
    int value = 0;
    MPI_Comm_split(MPI_COMM_WORLD, rank < size / 2, rank, &half);
    for (int round = 0; round < ROUNDS; round++) {
        work();
        if (rank < size / 2)
            MPI_Barrier(half);
        else
            MPI_Bcast(&value, 1, MPI_INT, 0, half);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void sleeping_polls(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request request;
        int done;
        work();
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done)
            usleep(PAUSE_US);
    }
}

static void one_rank_polls(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        work();
        if (rank == CULPRIT)
            MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int found = rank != 0; !found; usleep(PAUSE_US))
            MPI_Iprobe(CULPRIT, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        if (rank == 0)
            MPI_Recv(NULL, 0, MPI_INT, CULPRIT, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void *receive_from_culprit(void *unused)
{
    MPI_Recv(NULL, 0, MPI_INT, CULPRIT, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

/* Rank 0 is the last at each barrier, but only because its thread has waited. */
static void joining(void)
{
    for (int round = 0; round < ROUNDS / 4; round++) {
        pthread_t thread;
        if (rank == 0 && pthread_create(&thread, NULL, receive_from_culprit, NULL) == 0) {
            pthread_join(thread, NULL);
        } else if (rank == CULPRIT) {
            usleep(12 * WORK_US);
            MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void slow_start(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        usleep(round == 0 && rank == CULPRIT ? ROUNDS * WORK_US : WORK_US);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

/* A stall is told by its timing, so it must be far longer than a wait for a core. */
static void work_long(void)
{
    usleep(LONG_ROUND * (uneven && rank == CULPRIT ? 4 * WORK_US : WORK_US));
}

/* By the definitions, rank 0 needs nobody in a scan. */
static void scanning(void)
{
    for (int round = 0, sum; round < ROUNDS / LONG_ROUND; round++) {
        work_long();
        MPI_Scan(&round, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
}

/* In a binomial tree of four with the root at 2, rank 0 passes on what rank 1 gives. */
static void reducing(void)
{
    for (int round = 0, sum; round < ROUNDS / LONG_ROUND; round++) {
        work_long();
        MPI_Reduce(&round, &sum, 1, MPI_INT, MPI_SUM, 2, MPI_COMM_WORLD);
    }
}

/* With the root at 2, rank 0 cannot pass on so long a message before rank 1 joins, and is late in the next round. */
static void broadcasting(void)
{
    static int values[LONG_COUNT];
    for (int round = 0; round < ROUNDS / LONG_ROUND; round++) {
        work_long();
        MPI_Bcast(values, LONG_COUNT, MPI_INT, 2, MPI_COMM_WORLD);
    }
}

/* Rank 1 holds rank 0, and the other half waits for both at the end. */
static void scanning_in_halves(void)
{
    static int values[2][LONG_COUNT];
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank < size / 2, rank, &half);
    for (int round = 0; round < ROUNDS / LONG_ROUND; round++) {
        work_long();
        MPI_Scan(values[0], values[1], LONG_COUNT, MPI_INT, MPI_SUM, half);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } stages[] = {
        {"listener", with_listener}, {"threads", on_threads},     {"neighbours", among_neighbours},
        {"coupled", coupled},        {"polls", sleeping_polls},   {"start", slow_start},
        {"poller", one_rank_polls},  {"join", joining},           {"scan", scanning},
        {"reduce", reducing},        {"broadcast", broadcasting}, {"halves", scanning_in_halves},
    };
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    uneven = argc > 2;
    for (size_t stage = 0; argc > 1 && stage < sizeof stages / sizeof *stages; stage++)
        if (strcmp(stages[stage].name, argv[1]) == 0)
            stages[stage].run();
    return MPI_Finalize();
}
