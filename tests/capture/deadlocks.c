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
    MPI_Comm_set_name(half, rank % 2 ? "`odd`" : "even");
    if (rank == 0)
        MPI_Barrier(half);
    else if (rank == 1)
        MPI_Probe(MPI_ANY_SOURCE, TAG, half, MPI_STATUS_IGNORE);
    else
        receive_tag(rank - 2, TAG, WORLD);
}

/* Pairs in rows and in columns. Each rank takes the one first that its partner there takes second. */
static void rows_and_columns(int rank)
{
    MPI_Comm row;
    MPI_Comm column;
    MPI_Comm_split(WORLD, rank / 2, rank, &row);
    MPI_Comm_split(WORLD, rank % 2, rank, &column);
    MPI_Comm_set_name(row, "row");
    MPI_Comm_set_name(column, "column");
    MPI_Barrier(rank == 0 || rank == 3 ? column : row);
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

/* The access makes sure that the lock is granted. */
static void take_lock(int mode, int target, MPI_Win win)
{
    static char incoming;
    MPI_Win_lock(mode, target, 0, win);
    MPI_Get(&incoming, 1, MPI_BYTE, target, 0, 1, MPI_BYTE, win);
    MPI_Win_flush(target, win);
}

/* Rank 3 keeps a lock that rank 0 asks for. Rank 2 has had it, and rank 1 keeps another. */
static void lock_kept(int rank)
{
    MPI_Win win = make_window();
    if (rank == 2) {
        take_lock(MPI_LOCK_EXCLUSIVE, 1, win);
        MPI_Win_unlock(1, win);
    }
    MPI_Barrier(WORLD);
    if (rank % 2 == 1)
        take_lock(MPI_LOCK_EXCLUSIVE, rank == 3 ? 1 : 2, win);
    MPI_Barrier(WORLD);
    if (rank == 3)
        pause();
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
    receive_tag(0, TAG, WORLD);
}

/* Ranks 0 and 1 each ask for the lock that the other holds. Rank 3 shares that of rank 1, which stands in nobody's way
 * but that of rank 0. */
static void locks_crossed(int rank)
{
    MPI_Win win = make_window();
    if (rank != 2)
        take_lock(rank == 0 ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, rank == 0 ? 2 : 3, win);
    MPI_Barrier(WORLD);
    if (rank < 2)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank == 0 ? 3 : 2, 0, win);
    receive_tag(0, TAG, WORLD);
}

/* Each rank polls in its own way: rank 0 for rank 1 or 2, rank 1 for rank 0, rank 2 for rank 3 and rank 3 for rank 0.
 */
static void poll_for_ever(int rank, int pause_microseconds)
{
    MPI_Win win = make_window();
    MPI_Group world;
    MPI_Group origin;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, rank == 2, (int[]){3}, &origin);
    MPI_Win_post(origin, 0, win);
    int found = 0;
    /* What an earlier loop asked for does not count. */
    MPI_Iprobe(3, TAG, WORLD, &found, MPI_STATUS_IGNORE);
    char incoming[ROOM];
    MPI_Request request;
    MPI_Irecv(incoming, ROOM, MPI_BYTE, rank == 3 ? 0 : MPI_PROC_NULL, TAG, WORLD, &request);
    for (int poll = 0; !found; poll = !poll) {
        if (rank == 0)
            MPI_Iprobe(1 + poll, TAG, WORLD, &found, MPI_STATUS_IGNORE);
        else if (rank == 1)
            MPI_Improbe(0, TAG, WORLD, &found, &(MPI_Message){0}, MPI_STATUS_IGNORE);
        else if (rank == 2)
            MPI_Win_test(win, &found);
        else
            MPI_Test(&request, &found, MPI_STATUS_IGNORE);
        if (pause_microseconds > 0)
            nap(pause_microseconds);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void spinning(int rank)
{
    poll_for_ever(rank, 0);
}

static void napping(int rank)
{
    poll_for_ever(rank, 5000);
}

/* After some work, rank 0 polls for a message that nobody sends, and so never joins the barrier. */
static void unanswered(int rank)
{
    nap(200 * 1000);
    for (int found = 0; rank == 0 && !found;)
        MPI_Iprobe(1, TAG, WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
}

/* Rank 3 polls for a while, finds its message, and then stays out of MPI. */
static void polled_before(int rank)
{
    if (rank == 0) {
        nap(400 * 1000);
        send_tag(3, TAG, WORLD);
    }
    for (int found = 0; rank == 3 && !found; nap(1000))
        MPI_Iprobe(0, TAG, WORLD, &found, MPI_STATUS_IGNORE);
    if (rank == 3)
        pause();
    receive_tag(3, TAG, WORLD);
}

/* Rank 0 tests a request for rank 1, which stays out of MPI, and probes for rank 2. Rank 3 has polled only briefly. */
static void tests_and_probes(int rank)
{
    char incoming[ROOM];
    int found = 0;
    MPI_Request request;
    MPI_Irecv(incoming, ROOM, MPI_BYTE, rank == 0 ? 1 : MPI_PROC_NULL, TAG, WORLD, &request);
    for (; rank == 0 && !found; nap(1000)) {
        MPI_Test(&request, &found, MPI_STATUS_IGNORE);
        MPI_Test(&(MPI_Request){MPI_REQUEST_NULL}, &(int){0}, MPI_STATUS_IGNORE);
        MPI_Iprobe(2, TAG, WORLD, &(int){0}, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int poll = 0; poll < 20 && rank == 3; poll++)
        MPI_Iprobe(0, TAG, WORLD, &found, MPI_STATUS_IGNORE);
    if (rank == 2)
        receive_tag(0, TAG, WORLD);
    pause();
}

const scenario deadlock_scenarios[] = {
    {"late", late},
    {"both-receive", both_receive},
    {"all-send", all_send},
    {"barrier-against-receive", barrier_against_receive},
    {"waits-for-all", waits_for_all},
    {"in-halves", in_halves},
    {"rows-and-columns", rows_and_columns},
    {"one-computes", one_computes},
    {"exposed-first", exposed_first},
    {"lock-kept", lock_kept},
    {"locks-crossed", locks_crossed},
    {"spinning", spinning},
    {"napping", napping},
    {"tests-and-probes", tests_and_probes},
    {"polled-before", polled_before},
    {"unanswered", unanswered},
    {0},
};
