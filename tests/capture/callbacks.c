/* Scenarios for two ranks, in which MPI calls the program back and that calls MPI. */
#include <stddef.h>

#include "tests/capture/scenario.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static int own_rank;

static void pass_tag(int tag, MPI_Comm comm)
{
    if (own_rank == 0)
        send_tag(1, tag, comm);
    else
        receive_tag(0, tag, comm);
}

static int copy_inner(MPI_Comm comm, int key, void *state, void *value, void *copy, int *copied)
{
    static MPI_Comm inner;
    pass_tag(1, comm);
    MPI_Comm_dup(WORLD, &inner);
    *(MPI_Comm **)copy = &inner;
    *copied = 1;
    return MPI_SUCCESS;
}

static int free_inner(MPI_Comm comm, int key, void *value, void *state)
{
    pass_tag(2, comm);
    if (value) {
        pass_tag(3, *(MPI_Comm *)value);
        MPI_Comm_free(value);
    }
    return MPI_SUCCESS;
}

/* With optimisation its last call is a jump. */
static int say_farewell(MPI_Comm comm, int key, void *value, void *state)
{
    static MPI_Comm late;
    MPI_Comm_split(WORLD, 0, own_rank, &late);
    pass_tag(4, late);
    MPI_Comm_free(&late);
    return MPI_Barrier(WORLD);
}

static void attributes(int rank)
{
    int key;
    MPI_Comm outer;
    MPI_Comm copy;
    own_rank = rank;
    MPI_Comm_create_keyval(copy_inner, free_inner, &key, NULL);
    MPI_Comm_dup(WORLD, &outer);
    MPI_Comm_set_attr(outer, key, NULL);
    MPI_Comm_dup(outer, &copy);
    MPI_Comm_free(&copy);
    MPI_Comm_delete_attr(outer, key);
    MPI_Comm_free(&outer);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_farewell, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static void complain(MPI_Comm *comm, int *code, ...)
{
    MPI_Sendrecv_replace(&(char){0}, 1, MPI_BYTE, 1 - own_rank, 1, 1 - own_rank, 1, *comm, MPI_STATUS_IGNORE);
}

/* The send that fails is no message, and the one that is truncated keeps its own tag. */
static void handlers(int rank)
{
    MPI_Errhandler handler;
    own_rank = rank;
    MPI_Comm_create_errhandler(complain, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    CHECK(MPI_Send(outgoing, -1, MPI_BYTE, 1 - rank, 2, WORLD) != MPI_SUCCESS);
    send_tag(1 - rank, 2, WORLD);
    CHECK(MPI_Recv(&(char){0}, 1, MPI_BYTE, 1 - rank, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    MPI_Errhandler_free(&handler);
}

static int query_nothing(void *state, MPI_Status *status)
{
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int cancel_nothing(void *state, int complete)
{
    return MPI_SUCCESS;
}

static int exchange(void *state)
{
    char incoming[ROOM];
    MPI_Request requests[2];
    MPI_Isend(outgoing, 2, MPI_BYTE, 1 - own_rank, 2, WORLD, &requests[0]);
    MPI_Irecv(incoming, ROOM, MPI_BYTE, 1 - own_rank, 2, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    return MPI_SUCCESS;
}

static void generalized(int rank)
{
    char incoming[ROOM];
    MPI_Request requests[3];
    own_rank = rank;
    MPI_Irecv(incoming, ROOM, MPI_BYTE, 1 - rank, 1, WORLD, &requests[0]);
    MPI_Grequest_start(query_nothing, exchange, cancel_nothing, NULL, &requests[1]);
    MPI_Grequest_complete(requests[1]);
    MPI_Isend(outgoing, 1, MPI_BYTE, 1 - rank, 1, WORLD, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);

    MPI_Grequest_start(query_nothing, exchange, cancel_nothing, NULL, &requests[0]);
    for (int poll = 1, done = 0; !done; poll++) {
        if (poll == 100)
            MPI_Grequest_complete(requests[0]);
        MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
    }
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

const scenario callback_scenarios[] = {
    {"attributes", attributes}, {"handlers", handlers}, {"generalized", generalized}, {0}};
