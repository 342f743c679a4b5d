#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/capture/scenario.h"

const char outgoing[ROOM] = "payload";

void check(int holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, text);
    MPI_Abort(WORLD, 1);
}

void nap(int microseconds)
{
    usleep((useconds_t)microseconds);
}

void send_tag(int dest, int tag, MPI_Comm comm)
{
    MPI_Send(outgoing, tag, MPI_BYTE, dest, tag, comm);
}

void receive_tag(int source, int tag, MPI_Comm comm)
{
    char incoming[ROOM];
    MPI_Recv(incoming, ROOM, MPI_BYTE, source, tag, comm, MPI_STATUS_IGNORE);
    CHECK(incoming[0] == outgoing[0]);
}

static const scenario *find(const char *name)
{
    const scenario *lists[] = {
        callback_scenarios, collective_scenarios, deadlock_scenarios, ending_scenarios,  message_scenarios,
        mpi_4_scenarios,    payload_scenarios,    span_scenarios,     storage_scenarios, NULL};
    for (const scenario **list = lists; *list; list++)
        for (const scenario *candidate = *list; candidate->name; candidate++)
            if (strcmp(candidate->name, name) == 0)
                return candidate;
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "sessions") == 0)
        return use_sessions();
    const scenario *chosen = argc == 2 ? find(argv[1]) : NULL;
    if (!chosen)
        return 2;
    int level;
    if (strcmp(chosen->name, "threads") == 0)
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    else
        MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(WORLD, &rank);
    chosen->run(rank);
    MPI_Finalize();
    return 0;
}
