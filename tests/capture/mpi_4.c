/* Scenarios for two ranks, of what MPI 4.0 added. */
#include "tests/capture/scenario.h"

#if MPI_VERSION >= 4

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static void large_counts(int rank)
{
    char incoming[ROOM];
    MPI_Request request;
    if (rank == 0) {
        MPI_Send_c(outgoing, 1, MPI_BYTE, 1, 1, WORLD);
        MPI_Isend_c(outgoing, 2, MPI_BYTE, 1, 2, WORLD, &request);
    } else {
        MPI_Recv_c(incoming, ROOM, MPI_BYTE, 0, 1, WORLD, MPI_STATUS_IGNORE);
        MPI_Irecv_c(incoming, ROOM, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Count counts[][2] = {{3, 5}, {5, 7}};
    MPI_Aint places[] = {0, 16};
    MPI_Alltoallv_c(outgoing, counts[rank], places, MPI_BYTE, incoming, counts[rank], places, MPI_BYTE, WORLD);
    /* No memory is touched, so a count beyond 32 bits costs nothing. */
    MPI_Datatype nothing;
    MPI_Type_contiguous(0, MPI_BYTE, &nothing);
    MPI_Type_commit(&nothing);
    CHECK(MPI_Bcast_c(incoming, (MPI_Count)1 << 33, nothing, 0, WORLD) == MPI_SUCCESS);
}

static void started_exchanges(int rank)
{
    char incoming[ROOM] = "payload";
    MPI_Request request;
    MPI_Isendrecv(outgoing, 1 + rank, MPI_BYTE, 1 - rank, 1 + rank, incoming, 2 - rank, MPI_BYTE, 1 - rank, 2 - rank,
                  WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Isendrecv_replace(incoming, 3, MPI_BYTE, 1 - rank, 3, 1 - rank, 3, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* The sender is 60 ms late with its last partition, twice. */
static void partitioned(int rank)
{
    char buffer[ROOM] = "payload";
    MPI_Request request;
    if (rank == 0)
        MPI_Psend_init(buffer, 4, 3, MPI_BYTE, 1, 12, WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(buffer, 4, 3, MPI_BYTE, 0, 12, WORLD, MPI_INFO_NULL, &request);
    for (int round = 0, arrived; round < 2; round++) {
        MPI_Start(&request);
        if (rank == 0) {
            MPI_Pready_range(0, 1, request);
            MPI_Pready_list(1, (int[]){2}, request);
            nap(60 * 1000);
            MPI_Pready(3, request);
        } else {
            MPI_Parrived(request, 3, &arrived);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Barrier(WORLD);
    }
    MPI_Request_free(&request);
}

/* The ranks start the two in opposite orders. */
static void persistent_collectives(int rank)
{
    int one = 1;
    int sum = 0;
    double word = rank;
    MPI_Request requests[2];
    MPI_Allreduce_init(&one, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Bcast_init(&word, 1, MPI_DOUBLE, 1, WORLD, MPI_INFO_NULL, &requests[1]);
    for (int round = 0; round < 3; round++) {
        MPI_Start(&requests[rank]);
        MPI_Start(&requests[1 - rank]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        CHECK(sum == 2 && word == 1);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

const scenario mpi_4_scenarios[] = {
    {"large-counts", large_counts},
    {"started-exchanges", started_exchanges},
    {"partitioned", partitioned},
    {"persistent-collectives", persistent_collectives},
    {0},
};

int use_sessions(void)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    int rank;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "ring", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_rank(comm, &rank);
    if (rank == 0)
        send_tag(1, 1, comm);
    else
        receive_tag(0, 1, comm);
    MPI_Barrier(comm);
    MPI_Group_free(&group);
    MPI_Comm_free(&comm);
    return MPI_Session_finalize(&session);
}

#else

const scenario mpi_4_scenarios[] = {{0}};

int use_sessions(void)
{
    return 2;
}

#endif
