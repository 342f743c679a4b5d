/* Scenarios for four ranks, of what collectives send and whom they need. */
#include <stdint.h>

#include "tests/capture/scenario.h"

/* Whoever follows one of these, or asks about it, ends the job. */
static void *volatile wild = (void *)(uintptr_t)8;   /* NOLINT(performance-no-int-to-ptr) */
#define NO_TYPE ((MPI_Datatype)(uintptr_t)0x7654321) /* NOLINT(performance-no-int-to-ptr) */

static void ignored_arguments(int rank)
{
    int all[16] = {0};
    int own[4] = {0};
    const int ones[] = {1, 1, 1, 1};
    const int places[] = {0, 1, 2, 3};
    const int bytes[] = {0, 4, 8, 12};
    const MPI_Datatype ints[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    if (rank == 0) {
        MPI_Scatterv(all, ones, places, MPI_INT, MPI_IN_PLACE, 9, NO_TYPE, 0, WORLD);
        MPI_Gatherv(MPI_IN_PLACE, 9, NO_TYPE, all, ones, places, MPI_INT, 0, WORLD);
        MPI_Scatter(all, 2, MPI_INT, own, 2, MPI_INT, 0, WORLD);
    } else {
        MPI_Scatterv(wild, wild, wild, NO_TYPE, own, 1, MPI_INT, 0, WORLD);
        MPI_Gatherv(own, 1, MPI_INT, wild, wild, wild, NO_TYPE, 0, WORLD);
        MPI_Scatter(wild, 9, NO_TYPE, own, 2, MPI_INT, 0, WORLD);
    }
    MPI_Allgather(MPI_IN_PLACE, 9, NO_TYPE, all, 3, MPI_INT, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 9, NO_TYPE, all, ones, places, MPI_INT, WORLD);
    MPI_Alltoallv(MPI_IN_PLACE, wild, wild, NO_TYPE, all, ones, places, MPI_INT, WORLD);
    MPI_Alltoallw(MPI_IN_PLACE, wild, wild, wild, all, ones, bytes, ints, WORLD);
}

/* Rank 3 comes 150 ms late to each. On the line only rank 2 receives from it, and on the directed ring only rank 0. */
static void neighbours(int rank)
{
    MPI_Comm line;
    MPI_Comm ring;
    int around[2];
    MPI_Cart_create(WORLD, 1, (int[]){4}, (int[]){0}, 0, &line);
    MPI_Dist_graph_create_adjacent(WORLD, 1, (int[]){(rank + 3) % 4}, (int[]){1}, 1, (int[]){(rank + 1) % 4},
                                   (int[]){1}, MPI_INFO_NULL, 0, &ring);
    nap(rank == 3 ? 150 * 1000 : 0);
    MPI_Neighbor_alltoall((int[]){rank, rank}, 1, MPI_INT, around, 1, MPI_INT, line);
    MPI_Barrier(WORLD);
    nap(rank == 3 ? 150 * 1000 : 0);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, around, 1, MPI_INT, ring);
    CHECK(around[0] == (rank + 3) % 4);
}

/* Rank 1 is the root, and 150 ms late. Ranks 2 and 3 are the other group. */
static void rooted_between_groups(int rank)
{
    MPI_Comm half;
    MPI_Comm between;
    int word = rank;
    MPI_Comm_split(WORLD, rank / 2, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 5, &between);
    nap(rank == 1 ? 150 * 1000 : 0);
    MPI_Bcast(&word, 1, MPI_INT, rank == 1 ? MPI_ROOT : rank == 0 ? MPI_PROC_NULL : 1, between);
    CHECK(word == (rank > 0));
}

const scenario payload_scenarios[] = {
    {"ignored-arguments", ignored_arguments},
    {"neighbours", neighbours},
    {"rooted-between-groups", rooted_between_groups},
    {0},
};
