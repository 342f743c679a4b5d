/* The program's communicators. Every member works out the same identity for one, without any message of ours. */
#pragma once

#include "capture/handles.h"
#include "capture/members.h"

typedef struct rs_communicator {
    rs_handle handle;
    uint64_t identity;
    uint64_t children; /* made from it so far, which all members count alike */
    uint32_t holders;
    uint32_t rank; /* ours, in the local group */
    rs_members local;
    rs_members remote; /* empty but for an intercommunicator */
} rs_communicator;

/* Learns MPI_COMM_WORLD and MPI_COMM_SELF. */
void rs_communicators_start(rs_thread *thread);

/* Keeps the communicator alive until it is dropped, even if the program frees it. Null for one that we do not know,
 * which the thread's stream counts as a problem. Dropping and sharing accept null. */
rs_communicator *rs_communicator_hold(rs_thread *thread, MPI_Comm comm);
void rs_communicator_drop(rs_communicator *communicator);

/* One more holder. The caller has rs_process_lock. */
void rs_communicator_share(rs_communicator *communicator);

/* After a call that all of `parent` made. `child` is MPI_COMM_NULL on those left out, and `model` has its groups: it is
 * the child itself unless that is not ready for use yet. */
void rs_communicator_derive(rs_thread *thread, MPI_Comm parent, MPI_Comm child, MPI_Comm model);

/* After MPI_Cart_create has made `comm`, and it is derived. A grid of more than RS_GRID_DIMENSIONS is not recorded. */
void rs_communicator_declare_grid(rs_thread *thread, MPI_Comm comm, int dimensions, const int *sizes,
                                  const int *periodic);

/* After a call that just the members of `comm` made, so that its identity can only come from who they are. */
void rs_communicator_found(rs_thread *thread, MPI_Comm comm, int tag);

void rs_communicator_forget(MPI_Comm comm);

/* The world rank of a source or destination, or RS_NONE. */
static inline uint32_t rs_communicator_peer(const rs_communicator *communicator, int rank)
{
    return rs_members_rank(communicator->remote.count ? &communicator->remote : &communicator->local, rank);
}
