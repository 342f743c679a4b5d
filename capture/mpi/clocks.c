#include "capture/mpi/clocks.h"

enum { FEWEST_TRIPS = 6, MOST_TRIPS = 64, LONGEST_NS = 20 * RS_MILLISECOND };

/* The first rank of each domain. Its messages cannot meet the program's. */
static MPI_Comm leaders;
static bool leads;

static bool is_first_of(uint64_t domain)
{
    int rank;
    int size;
    rs_library.Comm_rank(MPI_COMM_WORLD, &rank);
    rs_library.Comm_size(MPI_COMM_WORLD, &size);
    uint64_t *domains = malloc((size_t)size * sizeof *domains);
    unsigned char has_room = domains != NULL;
    unsigned char all_have = 0;
    rs_library.Allreduce(&has_room, &all_have, 1, MPI_BYTE, MPI_BAND, MPI_COMM_WORLD);
    bool first = domains && all_have;
    if (first)
        rs_library.Allgather(&domain, sizeof domain, MPI_BYTE, domains, sizeof domain, MPI_BYTE, MPI_COMM_WORLD);
    for (int lower = 0; first && lower < rank; lower++)
        first = domains[lower] != domain;
    free(domains);
    return first;
}

static void answer(const rs_pen *pen, int leader)
{
    for (;;) {
        unsigned char more = 0;
        rs_library.Recv(&more, 1, MPI_BYTE, leader, 0, leaders, MPI_STATUS_IGNORE);
        if (!more)
            return;
        uint64_t ticks = rs_ticks(pen->uses_tsc);
        rs_library.Send(&ticks, sizeof ticks, MPI_BYTE, leader, 0, leaders);
    }
}

static rs_log_comparison ask(const rs_pen *pen)
{
    rs_log_comparison best = {.round_trip = UINT64_MAX};
    uint64_t deadline = UINT64_MAX;
    for (int trip = 0; trip < FEWEST_TRIPS || (trip < MOST_TRIPS && rs_nanoseconds(CLOCK_MONOTONIC) < deadline);
         trip++) {
        uint64_t reference = 0;
        uint64_t sent = rs_ticks(pen->uses_tsc);
        rs_library.Send(&(unsigned char){1}, 1, MPI_BYTE, 0, 0, leaders);
        rs_library.Recv(&reference, sizeof reference, MPI_BYTE, 0, 0, leaders, MPI_STATUS_IGNORE);
        uint64_t took = rs_ticks(pen->uses_tsc) - sent;
        if (took < best.round_trip)
            best = (rs_log_comparison){sent + took / 2, reference, took};
        /* The first trip waits for its turn. */
        if (trip == 0)
            deadline = rs_nanoseconds(CLOCK_MONOTONIC) + LONGEST_NS;
    }
    rs_library.Send(&(unsigned char){0}, 1, MPI_BYTE, 0, 0, leaders);
    return best;
}

static void compare(const rs_pen *pen, rs_log_comparison *comparison)
{
    int rank;
    int size;
    rs_library.Comm_rank(leaders, &rank);
    rs_library.Comm_size(leaders, &size);
    for (int leader = 1; rank == 0 && leader < size; leader++)
        answer(pen, leader);
    if (rank > 0)
        *comparison = ask(pen);
}

void rs_clocks_compare(rs_caller *caller, uint64_t domain, bool last, rs_log_comparison *comparison)
{
    if (!last) {
        leads = is_first_of(domain);
        rs_library.Comm_split(MPI_COMM_WORLD, leads ? 0 : MPI_UNDEFINED, 0, &leaders);
    }
    if (leads)
        compare(&caller->pen, comparison);
    /* Or the leaders would seem to begin their work late. */
    if (!last)
        rs_library.Barrier(MPI_COMM_WORLD);
    else if (leads)
        rs_library.Comm_free(&leaders);
}
