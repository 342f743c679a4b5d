#include "capture/mpi/members.h"

#include <stdlib.h>

enum { RANKS_A_BATCH = 256 };

static void translate(MPI_Group group, int count, int *list)
{
    /* Our own is freed by the time that MPI_Finalize calls the program back. */
    MPI_Group world = rs_library.world;
    if (rs_library.stopped)
        rs_library.Comm_group(MPI_COMM_WORLD, &world);
    for (int first = 0; first < count; first += RANKS_A_BATCH) {
        int ranks[RANKS_A_BATCH];
        for (int index = 0; index < RANKS_A_BATCH; index++)
            ranks[index] = first + index;
        rs_library.Group_translate_ranks(group, RS_MIN(count - first, RANKS_A_BATCH), ranks, world, list + first);
    }
    if (rs_library.stopped)
        rs_library.Group_free(&world);
}

bool rs_members_read(rs_members *members, rs_caller *caller, MPI_Group group)
{
    int count = 0;
    rs_library.Group_size(group, &count);
    int *list = count > 0 ? rs_caller_allocate(caller, NULL, (size_t)count * sizeof *list) : NULL;
    if (!list)
        return false;
    translate(group, count, list);
    *members = (rs_members){.count = count, .first = list[0], .stride = count > 1 ? list[1] - list[0] : 0};
    bool even = true;
    bool in_world = true;
    for (int rank = 0; rank < count; rank++) {
        even = even && (rank == 0 || list[rank] - list[rank - 1] == members->stride);
        in_world = in_world && list[rank] != MPI_UNDEFINED;
    }
    if (even)
        free(list);
    else
        members->list = list;
    return in_world;
}

void rs_members_release(rs_members *members)
{
    free(members->list);
    *members = (rs_members){0};
}

uint64_t rs_members_hash(const rs_members *members)
{
    uint64_t hash = UINT64_MAX; /* no rank cancels it */
    for (int rank = 0; rank < members->count; rank++) {
        uint32_t member = rs_members_rank(members, rank);
        hash = rs_log_hash(hash, &member, sizeof member);
    }
    return hash;
}
