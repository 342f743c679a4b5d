/* Scenarios in which four ranks never finish, each for another reason. */
#include <unistd.h>

#include "tests/capture/scenario.h"

enum { RANKS = 4, LARGE = 1 << 20, TAG = 5 };

static const char large_message[LARGE];

static void both_receive(int rank)
{
    receive_tag(rank ^ 1, TAG, WORLD);
}

static void all_send(int rank)
{
    MPI_Send(large_message, LARGE, MPI_BYTE, (rank + 1) % RANKS, TAG, WORLD);
}

static void barrier_against_receive(int rank)
{
    if (rank == 2)
        receive_tag(0, TAG, WORLD);
    MPI_Barrier(WORLD);
}

/* Of rank 0's requests only the receive from rank 2 is never met. Rank 3 never takes the small message. */
static void waits_for_all(int rank)
{
    static char incoming[LARGE];
    char small[2][ROOM];
    MPI_Request requests[4];
    if (rank == 0) {
        MPI_Irecv(small[0], ROOM, MPI_BYTE, 1, MPI_ANY_TAG, WORLD, &requests[0]);
        MPI_Irecv(small[1], ROOM, MPI_BYTE, 2, TAG, WORLD, &requests[1]);
        MPI_Isend(large_message, LARGE, MPI_BYTE, 1, TAG, WORLD, &requests[2]);
        MPI_Isend(outgoing, TAG, MPI_BYTE, 3, TAG, WORLD, &requests[3]);
        MPI_Status statuses[4];
        MPI_Waitall(4, requests, statuses);
    } else if (rank == 1) {
        MPI_Irecv(incoming, LARGE, MPI_BYTE, MPI_ANY_SOURCE, TAG, WORLD, &requests[0]);
        send_tag(0, TAG, WORLD);
    }
    if (rank != 3)
        receive_tag(0, TAG + 1, WORLD);
}

static void in_halves(int rank)
{
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    if (rank == 0)
        MPI_Barrier(half);
    else if (rank == 1)
        MPI_Probe(MPI_ANY_SOURCE, TAG, half, MPI_STATUS_IGNORE);
    else
        receive_tag(rank - 2, TAG, WORLD);
}

/* Rank 1 would be freed by rank 3, and then free rank 2: no cycle. */
static void one_computes(int rank)
{
    char value = 0;
    if (rank == 0)
        MPI_Bcast(&value, 1, MPI_BYTE, 3, WORLD);
    else if (rank < 3)
        receive_tag(rank == 1 ? MPI_ANY_SOURCE : 1, TAG, WORLD);
    pause();
}

/* Only after a slice has ended, and a small size is used up. Rank 0 has had its message from rank 1 by then, but the
 * recording cannot know that. */
static void late(int rank)
{
    char incoming[2][ROOM];
    MPI_Request requests[2];
    for (int round = 0; round < 3000; round++)
        MPI_Sendrecv_replace(&(char){0}, 1, MPI_BYTE, rank ^ 1, TAG, rank ^ 1, TAG, WORLD, MPI_STATUS_IGNORE);
    nap(100 * 1000);
    /* However quick the machine is, each rank makes a call after a short slice has ended. */
    MPI_Sendrecv_replace(&(char){0}, 1, MPI_BYTE, rank ^ 1, TAG, rank ^ 1, TAG, WORLD, MPI_STATUS_IGNORE);
    if (rank == 0) {
        MPI_Irecv(incoming[0], ROOM, MPI_BYTE, 1, TAG, WORLD, &requests[0]);
        MPI_Irecv(incoming[1], ROOM, MPI_BYTE, 3, TAG, WORLD, &requests[1]);
        MPI_Waitall(2, requests, (MPI_Status[2]){0});
    } else if (rank == 1) {
        send_tag(0, TAG, WORLD);
        receive_tag(0, TAG, WORLD);
    } else if (rank == 2) {
        MPI_Barrier(WORLD);
    }
    pause();
}

static MPI_Win make_window(void)
{
    MPI_Win win;
    char *memory;
    MPI_Win_allocate(ROOM, 1, MPI_INFO_NULL, WORLD, &memory, &win);
    return win;
}

/* Ranks 0 and 1 each wait for the end of an access that the other has yet to begin. Rank 2 waits for both. */
static void exposed_first(int rank)
{
    static const int origins[RANKS][2] = {{1}, {0}, {0, 1}};
    static const int counts[RANKS] = {1, 1, 2, 0};
    MPI_Win win = make_window();
    MPI_Group world;
    MPI_Group group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, counts[rank], origins[rank], &group);
    MPI_Win_post(group, 0, win);
    MPI_Win_wait(win);
    pause();
}

/* Rank 3 keeps a lock that rank 0 asks for. */
static void lock_kept(int rank)
{
    MPI_Win win = make_window();
    if (rank == 3) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
        MPI_Put(outgoing, 1, MPI_BYTE, 1, 0, 1, MPI_BYTE, win);
        MPI_Win_flush(1, win);
    }
    MPI_Barrier(WORLD);
    if (rank == 3)
        pause();
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    receive_tag(0, TAG, WORLD);
}

const scenario deadlock_scenarios[] = {
    {"late", late},
    {"both-receive", both_receive},
    {"all-send", all_send},
    {"barrier-against-receive", barrier_against_receive},
    {"waits-for-all", waits_for_all},
    {"in-halves", in_halves},
    {"one-computes", one_computes},
    {"exposed-first", exposed_first},
    {"lock-kept", lock_kept},
    {0},
};
