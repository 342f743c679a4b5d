/* The program's communicators, windows and files, each of which has members and collectives of its own. Every member
 * works out the same identity for one, without any message of ours. */
#pragma once

#include "capture/mpi/handles.h"
#include "capture/mpi/members.h"

/* The targets of a window's access epoch, and the origins of its exposure epoch. */
typedef enum rs_epoch_side { RS_EPOCH_TARGETS, RS_EPOCH_ORIGINS, RS_EPOCH_SIDES } rs_epoch_side;

typedef struct rs_communicator {
    rs_handle handle;
    uint64_t identity;
    uint64_t children; /* made from it so far, which all members count alike */
    uint32_t holders;
    uint32_t rank; /* ours, in the local group */
    rs_members local;
    rs_members remote;                   /* empty but for an intercommunicator */
    rs_members partners[RS_EPOCH_SIDES]; /* of a window, in its latest epochs */
    /* Learnt at its first neighbourhood collective. */
    bool knows_neighbours;
    int destination_count;
    uint64_t null_destinations; /* a bit for each edge of a grid that leads nowhere */
} rs_communicator;

/* Their handles are numbered apart. */
typedef enum rs_scope_kind { RS_COMMUNICATORS, RS_WINDOWS, RS_FILES, RS_SCOPE_KINDS } rs_scope_kind;

typedef struct rs_scope {
    rs_scope_kind kind;
    uint64_t key;
} rs_scope;

#define RS_SCOPE(kind, handle) ((rs_scope){RS_##kind, RS_HANDLE_KEY(handle)})

void rs_communicators_start(const rs_world *ranks);
void rs_communicators_meet_self(rs_caller *caller);

/* Keeps the communicator alive until it is dropped, even if the program frees it. Null for one that we do not know,
 * which the thread's stream counts as a problem. Dropping and sharing accept null. */
rs_communicator *rs_communicator_hold(rs_caller *caller, rs_scope scope);
void rs_communicator_drop(rs_communicator *communicator);

/* One more holder. The caller has rs_library_lock. */
void rs_communicator_share(rs_communicator *communicator);

/* After a call that all of `parent` made. `model` has the groups of `child`, or is MPI_COMM_NULL on those left out. */
void rs_communicator_derive(rs_caller *caller, MPI_Comm parent, rs_scope child, MPI_Comm model);

/* A further identity that all members of the communicator draw alike, and that this rank is a member of. */
uint64_t rs_communicator_branch(rs_caller *caller, rs_communicator *communicator);

/* After MPI_Cart_create has made `comm`, and it is derived. A grid of more than RS_GRID_DIMENSIONS is not recorded. */
void rs_communicator_declare_grid(rs_caller *caller, MPI_Comm comm, int dimensions, const int *sizes,
                                  const int *periodic);

/* After MPI_Comm_set_name. The world keeps its own name. */
void rs_communicator_name(rs_caller *caller, MPI_Comm comm, const char *name);

/* After a call that just the members of `comm` made, so that its identity can only come from who they are. */
void rs_communicator_found(rs_caller *caller, MPI_Comm comm, uint64_t tag);

void rs_communicator_forget(rs_scope scope);

/* Around the call that frees one, which its attributes' callbacks may still use. Both accept null. */
rs_communicator *rs_communicator_begin_freeing(const MPI_Comm *comm);
void rs_communicator_end_freeing(rs_communicator *communicator, bool freed);

/* The world rank of a source or destination, or RS_NONE. */
static inline uint32_t rs_communicator_peer(const rs_communicator *communicator, int rank)
{
    return rs_members_rank(communicator->remote.count ? &communicator->remote : &communicator->local, rank);
}
