/* Scenarios for two ranks, which are recorded in part. A message's size tells its round, and all have one tag. */
#include <signal.h>
#include <sys/resource.h>

#include "tests/capture/scenario.h"

static void do_round(int rank, int round)
{
    char incoming[ROOM];
    MPI_Request request;
    MPI_Irecv(incoming, ROOM, MPI_BYTE, 1 - rank, 1, WORLD, &request);
    MPI_Send(outgoing, 1 + round % 200, MPI_BYTE, 1 - rank, 1, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
}

/* Of ten rounds, rank 0 leaves out 2 to 4, and rank 1 leaves out 3 to 6. */
static void paused(int rank)
{
    for (int round = 0; round < 10; round++) {
        if (round == 2 + rank || round == 5 + 2 * rank)
            MPI_Pcontrol(round >= 5);
        do_round(rank, round);
    }
}

/* At least 1.2 s, in which rank 1 computes three times as long. */
static void steady(int rank)
{
    for (int round = 0; round < 200; round++) {
        nap(2000 + 4000 * rank);
        do_round(rank, round);
    }
}

static void hurried(int rank)
{
    for (int round = 0; round < 20 * 1000; round++)
        do_round(rank, round);
}

static void cut_off(int rank)
{
    /* Rank 0 fills its share of a size first. */
    for (int round = 0; round < 20 * 1000; round++) {
        for (int extra = 0; extra < 4 * (rank == 0); extra++)
            MPI_Barrier(MPI_COMM_SELF);
        do_round(rank, round);
    }
    if (rank == 0)
        raise(SIGKILL);
    MPI_Barrier(WORLD);
}

/* Rank 0 waits from the start. Rank 1 comes after 400 ms. */
static void late_send(int rank)
{
    nap(400 * 1000 * rank);
    if (rank == 0)
        receive_tag(1, 1, WORLD);
    else
        send_tag(0, 1, WORLD);
}

static void late_receive(int rank)
{
    nap(400 * 1000 * rank);
    if (rank == 0)
        MPI_Ssend(outgoing, 1, MPI_BYTE, 1, 1, WORLD);
    else
        receive_tag(0, 1, WORLD);
}

static void late_barrier(int rank)
{
    nap(400 * 1000 * rank);
    MPI_Barrier(WORLD);
}

static void late_root(int rank)
{
    nap(400 * 1000 * rank);
    MPI_Bcast(&(char){0}, 1, MPI_BYTE, 1, WORLD);
}

static void posted_unseen(int rank)
{
    char incoming[ROOM];
    MPI_Request request;
    MPI_Pcontrol(0);
    MPI_Irecv(incoming, ROOM, MPI_BYTE, 1 - rank, 1, WORLD, &request);
    MPI_Pcontrol(1);
    nap(400 * 1000 * rank);
    send_tag(1 - rank, 1, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Only rank 1 runs out of room, and the run goes on for 200 ms. */
static void half_full(int rank)
{
    enum { LIMIT_BYTES = 600 * 1024 };
    if (rank == 1)
        CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT_BYTES, LIMIT_BYTES}) == 0);
    hurried(rank);
    nap(200 * 1000);
}

const scenario span_scenarios[] = {
    {"late-send", late_send},
    {"late-receive", late_receive},
    {"late-barrier", late_barrier},
    {"late-root", late_root},
    {"posted-unseen", posted_unseen},
    {"half-full", half_full},
    {"paused", paused},
    {"steady", steady},
    {"hurried", hurried},
    {"cut-off", cut_off},
    {0},
};
