/* Point-to-point scenarios, for two ranks. */
#include <errno.h>
#include <pthread.h>
#include <stddef.h>

#include "tests/capture/scenario.h"

/* The analyser knows only MPI_Wait and MPI_Waitall. NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static void post(int source, int tag, MPI_Request *request)
{
    static _Thread_local char incoming[ROOM][ROOM];
    MPI_Irecv(incoming[tag < 0 ? 0 : tag], ROOM, MPI_BYTE, source, tag, WORLD, request);
}

static void send_modes(int rank)
{
    MPI_Request requests[8];
    for (int tag = 1; rank == 1 && tag <= 8; tag++)
        post(0, tag, &requests[tag - 1]);
    MPI_Barrier(WORLD);
    if (rank == 1) {
        MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
        return;
    }
    static char buffer[2 * (ROOM + MPI_BSEND_OVERHEAD)];
    int size = sizeof buffer;
    void *detached;
    MPI_Buffer_attach(buffer, size);
    MPI_Send(outgoing, 1, MPI_BYTE, 1, 1, WORLD);
    MPI_Bsend(outgoing, 1, MPI_SHORT, 1, 2, WORLD);
    MPI_Ssend(outgoing, 3, MPI_BYTE, 1, 3, WORLD);
    MPI_Rsend(outgoing, 1, MPI_INT, 1, 4, WORLD);
    MPI_Datatype sparse;
    MPI_Type_vector(5, 1, 3, MPI_BYTE, &sparse);
    MPI_Type_commit(&sparse);
    MPI_Isend(outgoing, 1, sparse, 1, 5, WORLD, &requests[0]);
    MPI_Type_free(&sparse);
    MPI_Ibsend(outgoing, 6, MPI_BYTE, 1, 6, WORLD, &requests[1]);
    MPI_Issend(outgoing, 7, MPI_BYTE, 1, 7, WORLD, &requests[2]);
    MPI_Irsend(outgoing, 8, MPI_BYTE, 1, 8, WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    MPI_Buffer_detach(&detached, &size);
}

static void exchanges(int rank)
{
    char incoming[ROOM] = "";
    MPI_Status status;
    MPI_Sendrecv(outgoing, 1 + rank, MPI_BYTE, 1 - rank, 1 + rank, incoming, ROOM, MPI_BYTE, MPI_ANY_SOURCE,
                 MPI_ANY_TAG, WORLD, &status);
    CHECK(status.MPI_SOURCE == 1 - rank && status.MPI_TAG == 2 - rank);
    MPI_Sendrecv_replace(incoming, 3, MPI_BYTE, 1 - rank, 3, 1 - rank, 3, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(outgoing, 4, MPI_BYTE, rank == 0 ? 1 : MPI_PROC_NULL, 4, incoming, ROOM, MPI_BYTE,
                 rank == 1 ? 0 : MPI_PROC_NULL, 4, WORLD, MPI_STATUS_IGNORE);
    MPI_Request requests[3];
    post(MPI_PROC_NULL, 5, &requests[0]);
    MPI_Isend(outgoing, 5, MPI_BYTE, MPI_PROC_NULL, 5, WORLD, &requests[1]);
    requests[2] = MPI_REQUEST_NULL;
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

/* Completes two requests in one of the eight ways. */
static void complete_pair(int way, MPI_Request *requests)
{
    int flag;
    int count;
    int indices[2];
    while (requests[0] != MPI_REQUEST_NULL || requests[1] != MPI_REQUEST_NULL) {
        MPI_Request *one = &requests[requests[1] != MPI_REQUEST_NULL];
        if (way == 0)
            MPI_Wait(one, MPI_STATUS_IGNORE);
        else if (way == 1)
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        else if (way == 2)
            MPI_Waitany(2, requests, indices, MPI_STATUS_IGNORE);
        else if (way == 3)
            MPI_Waitsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
        else if (way == 4)
            MPI_Test(one, &flag, MPI_STATUS_IGNORE);
        else if (way == 5)
            MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
        else if (way == 6)
            MPI_Testany(2, requests, indices, &flag, MPI_STATUS_IGNORE);
        else
            MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
    }
    MPI_Waitany(2, requests, indices, MPI_STATUS_IGNORE);
    MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
    CHECK(indices[0] == MPI_UNDEFINED && count == MPI_UNDEFINED);
}

static void completions(int rank)
{
    for (int way = 0; way < 8; way++) {
        MPI_Request requests[2];
        for (int index = 0; index < 2; index++) {
            int tag = 1 + 2 * way + index;
            if (rank == 0)
                MPI_Isend(outgoing, tag, MPI_BYTE, 1, tag, WORLD, &requests[index]);
            else
                post(MPI_ANY_SOURCE, tag, &requests[index]);
        }
        complete_pair(way, requests);
    }
}

static void persistent(int rank)
{
    char incoming[ROOM];
    MPI_Request requests[2];
    MPI_Recv_init(incoming, ROOM, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[0]);
    MPI_Ssend_init(outgoing, 1 + rank, MPI_BYTE, 1 - rank, 1 + rank, WORLD, &requests[1]);
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Start(&requests[0]);
    MPI_Start(&requests[1]);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void cancel(int rank)
{
    MPI_Request request;
    if (rank == 1) {
        MPI_Status status;
        int cancelled;
        post(0, 1, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        CHECK(cancelled);
    }
    MPI_Barrier(WORLD);
    if (rank == 0) {
        MPI_Isend(outgoing, 1, MPI_BYTE, 1, 1, WORLD, &request);
        MPI_Request_free(&request);
    } else {
        receive_tag(0, 1, WORLD);
    }
}

static void probes(int rank)
{
    for (int tag = 1; rank == 0 && tag <= 4; tag++)
        send_tag(1, tag, WORLD);
    if (rank == 0)
        return;
    char incoming[ROOM];
    MPI_Status status;
    MPI_Message messages[2];
    MPI_Request request;
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    receive_tag(status.MPI_SOURCE, status.MPI_TAG, WORLD);
    for (int found = 0; !found;)
        MPI_Iprobe(0, 2, WORLD, &found, MPI_STATUS_IGNORE);
    receive_tag(0, 2, WORLD);
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &messages[0], MPI_STATUS_IGNORE);
    for (int found = 0; !found;)
        MPI_Improbe(0, MPI_ANY_TAG, WORLD, &found, &messages[1], MPI_STATUS_IGNORE);
    MPI_Imrecv(incoming, ROOM, MPI_BYTE, &messages[1], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Mrecv(incoming, ROOM, MPI_BYTE, &messages[0], MPI_STATUS_IGNORE);
    MPI_Mprobe(MPI_PROC_NULL, 5, WORLD, &messages[0], MPI_STATUS_IGNORE);
    MPI_Mrecv(incoming, ROOM, MPI_BYTE, &messages[0], MPI_STATUS_IGNORE);
}

/* Only the duplicate returns errors. If the tracer's own calls raised one on the world, the program would die. */
static void failures(int rank)
{
    MPI_Comm lenient;
    MPI_Request request;
    char incoming[ROOM];
    MPI_Comm_dup(WORLD, &lenient);
    MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
    CHECK(MPI_Send(outgoing, 1, MPI_DATATYPE_NULL, 1 - rank, 1, lenient) != MPI_SUCCESS);
    CHECK(MPI_Send(outgoing, 1, MPI_BYTE, 7, 1, lenient) != MPI_SUCCESS);
    CHECK(MPI_Isend(outgoing, -1, MPI_BYTE, 1 - rank, 1, lenient, &request) != MPI_SUCCESS);
    CHECK(MPI_Recv(incoming, -1, MPI_BYTE, 1 - rank, 1, lenient, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    CHECK(MPI_Bcast(incoming, -1, MPI_BYTE, 0, lenient) != MPI_SUCCESS);
    if (rank == 0)
        send_tag(1, 1, lenient);
    else
        receive_tag(0, 1, lenient);
}

/* Enough for many chunks, with thousands of requests pending at once and completed by one call. */
static void flood(int rank)
{
    enum { ROUNDS = 8, PENDING = 5000 };
    static MPI_Request requests[PENDING];
    static char incoming[PENDING];
    for (int round = 0; round < ROUNDS; round++) {
        for (int index = 0; index < PENDING; index++) {
            if (rank == 0)
                MPI_Isend(outgoing, 1, MPI_BYTE, 1, 1, WORLD, &requests[index]);
            else
                MPI_Irecv(&incoming[index], 1, MPI_BYTE, 0, 1, WORLD, &requests[index]);
        }
        MPI_Waitall(PENDING, requests, MPI_STATUSES_IGNORE);
    }
    /* A poll that finds nothing leaves errno alone, also when it fills a chunk. */
    errno = EDOM;
    for (int poll = 0, found; poll < ROUNDS * PENDING; poll++)
        MPI_Iprobe(MPI_PROC_NULL, 2, WORLD, &found, MPI_STATUS_IGNORE);
    CHECK(errno == EDOM);
}

typedef struct worker {
    pthread_t thread;
    int rank;
    int tag;
} worker;

static void *exchange_on_thread(void *argument)
{
    const worker *self = argument;
    for (int round = 0; round < 50; round++) {
        MPI_Request requests[2];
        post(1 - self->rank, self->tag, &requests[0]);
        MPI_Isend(outgoing, self->tag, MPI_BYTE, 1 - self->rank, self->tag, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return NULL;
}

static void threads(int rank)
{
    worker workers[3];
    for (int index = 0; index < 3; index++) {
        workers[index] = (worker){.rank = rank, .tag = index + 1};
        pthread_create(&workers[index].thread, NULL, exchange_on_thread, &workers[index]);
    }
    for (int index = 0; index < 3; index++)
        pthread_join(workers[index].thread, NULL);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

/* As another profiling tool, or a Fortran binding, would call. */
static void profiling_names(int rank)
{
    char incoming[ROOM];
    if (rank == 0)
        PMPI_Send(outgoing, 1, MPI_BYTE, 1, 1, WORLD);
    else
        PMPI_Recv(incoming, ROOM, MPI_BYTE, 0, 1, WORLD, MPI_STATUS_IGNORE);
}

const scenario message_scenarios[] = {
    {"send-modes", send_modes},
    {"exchanges", exchanges},
    {"completions", completions},
    {"persistent", persistent},
    {"cancel", cancel},
    {"probes", probes},
    {"failures", failures},
    {"flood", flood},
    {"threads", threads},
    {"profiling-names", profiling_names},
    {0},
};
