/* The members of a group, as ranks of MPI_COMM_WORLD. They stay in memory: records hold only translated ranks. */
#pragma once

#include "capture/mpi/library.h"

typedef struct rs_members {
    int count;
    /* Most groups are evenly spaced, and need no list. */
    int first;
    int stride;
    int *list;
} rs_members;

/* False for an empty group, if a member is no rank of this job, or without memory. */
bool rs_members_read(rs_members *members, rs_caller *caller, MPI_Group group);
void rs_members_release(rs_members *members);

uint64_t rs_members_hash(const rs_members *members);

/* RS_NONE for anything but a member's rank. */
static inline uint32_t rs_members_rank(const rs_members *members, int rank)
{
    if (rank < 0 || rank >= members->count)
        return RS_NONE;
    return (uint32_t)(members->list ? members->list[rank] : members->first + rank * members->stride);
}
