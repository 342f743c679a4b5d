/* Scenarios of collectives and communicators, for four ranks. */
#include <stddef.h>

#include "tests/capture/scenario.h"

enum { RANKS = 4, ROOT = 2 };

/* The analyser knows few nonblocking calls. NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

/* Calls a collective, then its nonblocking twin. */
#define BOTH(blocking, nonblocking, ...)       \
    do {                                       \
        MPI_Request request;                   \
        blocking(__VA_ARGS__);                 \
        nonblocking(__VA_ARGS__, &request);    \
        MPI_Wait(&request, MPI_STATUS_IGNORE); \
    } while (0)

static void collectives(int rank)
{
    const int ones[RANKS] = {1, 1, 1, 1};
    const int places[RANKS] = {0, 1, 2, 3};
    const int byte_places[RANKS] = {0, sizeof(int), 2 * sizeof(int), 3 * sizeof(int)};
    const MPI_Datatype types[RANKS] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    int out[RANKS] = {rank, rank, rank, rank};
    int in[RANKS] = {rank};
    BOTH(MPI_Barrier, MPI_Ibarrier, WORLD);
    BOTH(MPI_Bcast, MPI_Ibcast, in, 1, MPI_INT, ROOT, WORLD);
    CHECK(in[0] == ROOT);
    BOTH(MPI_Scatter, MPI_Iscatter, out, 1, MPI_INT, in, 1, MPI_INT, ROOT, WORLD);
    BOTH(MPI_Scatterv, MPI_Iscatterv, out, ones, places, MPI_INT, in, 1, MPI_INT, ROOT, WORLD);
    BOTH(MPI_Gather, MPI_Igather, out, 1, MPI_INT, in, 1, MPI_INT, ROOT, WORLD);
    BOTH(MPI_Gatherv, MPI_Igatherv, out, 1, MPI_INT, in, ones, places, MPI_INT, ROOT, WORLD);
    BOTH(MPI_Reduce, MPI_Ireduce, out, in, 1, MPI_INT, MPI_SUM, ROOT, WORLD);
    BOTH(MPI_Allreduce, MPI_Iallreduce, out, in, 1, MPI_INT, MPI_SUM, WORLD);
    CHECK(in[0] == 6);
    BOTH(MPI_Allgather, MPI_Iallgather, out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
    BOTH(MPI_Allgatherv, MPI_Iallgatherv, out, 1, MPI_INT, in, ones, places, MPI_INT, WORLD);
    BOTH(MPI_Alltoall, MPI_Ialltoall, out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
    BOTH(MPI_Alltoallv, MPI_Ialltoallv, out, ones, places, MPI_INT, in, ones, places, MPI_INT, WORLD);
    BOTH(MPI_Alltoallw, MPI_Ialltoallw, out, ones, byte_places, types, in, ones, byte_places, types, WORLD);
    CHECK(in[3] == 3);
    BOTH(MPI_Reduce_scatter, MPI_Ireduce_scatter, out, in, ones, MPI_INT, MPI_SUM, WORLD);
    BOTH(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out, in, 1, MPI_INT, MPI_SUM, WORLD);
    BOTH(MPI_Exscan, MPI_Iexscan, out, in, 1, MPI_INT, MPI_SUM, WORLD);
    BOTH(MPI_Scan, MPI_Iscan, out, in, 1, MPI_INT, MPI_SUM, WORLD);
    CHECK(in[0] == rank * (rank + 1) / 2);
}

/* The first member sends to the last. The receive names no source, and outlives the communicator. */
static void use_and_free(MPI_Comm comm, int tag)
{
    if (comm == MPI_COMM_NULL)
        return;
    int rank;
    int size;
    char incoming[ROOM];
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank == size - 1)
        MPI_Irecv(incoming, ROOM, MPI_BYTE, MPI_ANY_SOURCE, tag, comm, &request);
    MPI_Bcast(&size, 1, MPI_INT, size - 1, comm);
    if (rank == 0)
        send_tag(size - 1, tag, comm);
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void communicators(int rank)
{
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    use_and_free(comm, 1);
    MPI_Comm_split(WORLD, rank % 2, -rank, &comm);
    MPI_Comm_set_name(comm, rank % 2 ? "odd <ranks>" : "even");
    use_and_free(comm, 2);
    MPI_Request request;
    MPI_Comm_idup(WORLD, &comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    use_and_free(comm, 3);

    MPI_Group everyone;
    MPI_Group uneven;
    MPI_Comm_group(WORLD, &everyone);
    MPI_Group_incl(everyone, 3, (int[]){3, 0, 1}, &uneven);
    MPI_Comm_create(WORLD, uneven, &comm);
    use_and_free(comm, 4);
    for (int tag = 5; tag <= 6 && rank != 2; tag++) {
        MPI_Comm_create_group(WORLD, uneven, 0, &comm);
        use_and_free(comm, tag);
    }

    MPI_Comm grid;
    MPI_Cart_create(WORLD, 2, (int[]){2, 2}, (int[]){0, 0}, 0, &grid);
    int around[4];
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, around, 1, MPI_INT, grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &comm);
    use_and_free(comm, 7);
    use_and_free(grid, 8);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    use_and_free(comm, 9);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

/* Rank 0 alone is one side, and ranks 1 to 3 the other. */
static void intercommunicator(int rank)
{
    MPI_Comm side;
    MPI_Comm bridge;
    MPI_Comm copy;
    MPI_Comm merged;
    MPI_Comm_split(WORLD, rank > 0, rank, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 0 ? 1 : 0, 0, &bridge);
    MPI_Comm_dup(bridge, &copy);
    if (rank == 0) {
        send_tag(2, 1, bridge);
        receive_tag(MPI_ANY_SOURCE, 2, copy);
    } else if (rank == 2) {
        send_tag(0, 2, copy);
    } else if (rank == 3) {
        receive_tag(0, 1, bridge);
    }
    MPI_Barrier(bridge);
    int value = rank;
    MPI_Bcast(&value, 1, MPI_INT, rank == 0 ? MPI_ROOT : 0, bridge);
    CHECK(value == 0);
    MPI_Intercomm_merge(bridge, rank == 0, &merged);
    use_and_free(merged, 3);
}

static void grids(int rank)
{
    MPI_Comm grid;
    MPI_Comm row;
    MPI_Cart_create(WORLD, 2, (int[]){3, 1}, (int[]){1, 0}, 0, &grid);
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &row);
    if (rank == 0)
        send_tag(2, 1, grid);
    else if (rank == 2)
        receive_tag(0, 1, grid);
}

const scenario collective_scenarios[] = {
    {"grids", grids},
    {"collectives", collectives},
    {"communicators", communicators},
    {"intercommunicator", intercommunicator},
    {0},
};
