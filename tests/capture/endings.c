/* Scenarios in which two ranks end badly, or treat the tracer roughly. */
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/capture/scenario.h"

static void ping_pong(int rank, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        if (rank == 0)
            send_tag(1, 1, WORLD);
        receive_tag(1 - rank, 2 - rank, WORLD);
        if (rank == 1)
            send_tag(0, 2, WORLD);
    }
}

/* Rank 1 has had its last message by the time that rank 0 has. */
static void end_rank_zero(int rank, void (*end)(void))
{
    ping_pong(rank, 100);
    if (rank == 0)
        end();
    receive_tag(0, 3, WORLD);
}

static void kill_self(void)
{
    raise(SIGKILL);
}

static void abort_job(void)
{
    MPI_Abort(WORLD, 7);
}

static void say_and_hang(void)
{
    puts("hanging");
    fflush(stdout);
    receive_tag(1, 3, WORLD);
}

static void killed(int rank)
{
    end_rank_zero(rank, kill_self);
}

static void aborted(int rank)
{
    end_rank_zero(rank, abort_job);
}

static void hangs(int rank)
{
    end_rank_zero(rank, say_and_hang);
}

static void fault(void)
{
    raise(SIGSEGV);
}

static void crashed(int rank)
{
    end_rank_zero(rank, fault);
}

/* The receive is never satisfied. */
static void spins(int rank)
{
    char incoming[ROOM];
    MPI_Request request;
    MPI_Irecv(incoming, ROOM, MPI_BYTE, 1 - rank, 3, WORLD, &request);
    puts("hanging");
    fflush(stdout);
    for (int done = 0; !done;) /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

/* Some megabytes of records. */
static void chatters(int rank)
{
    for (int poll = 0, found; poll < 200 * 1000; poll++) {
        MPI_Iprobe(MPI_PROC_NULL, 1, WORLD, &found, MPI_STATUS_IGNORE);
        MPI_Send(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 1, WORLD);
    }
    ping_pong(rank, 1);
}

/* A limit on the size of files stands in for a disk that fills. */
static void out_of_room(int rank)
{
    enum { LIMIT_BYTES = 600 * 1024 };
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT_BYTES, LIMIT_BYTES}) == 0);
    chatters(rank);
}

static void forks(int rank)
{
    pid_t child = fork();
    if (child == 0) {
        int found;
        MPI_Iprobe(MPI_PROC_NULL, 1, WORLD, &found, MPI_STATUS_IGNORE);
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    ping_pong(rank, 1);
}

const scenario ending_scenarios[] = {
    {"killed", killed},
    {"aborted", aborted},
    {"hangs", hangs},
    {"out-of-room", out_of_room},
    {"forks", forks},
    {"crashed", crashed},
    {"spins", spins},
    {"chatters", chatters},
    {0},
};
