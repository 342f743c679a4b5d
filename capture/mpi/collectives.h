/* Records collective operations. */
#pragma once

#include "capture/mpi/communicators.h"

/* For a collective that has no root. */
enum { RS_NO_ROOT = MPI_UNDEFINED };

/* This rank's part in one. All is zero on a communicator that is not known. */
typedef struct rs_meeting {
    rs_log_collective record;
    int rank;
    int local_count;
    int peer_count; /* that it can send to */
    uint64_t null_peers;
    bool is_root;
    bool faces_root; /* it is not in the root's group of an intercommunicator */
} rs_meeting;

rs_meeting rs_meeting_of(rs_caller *caller, rs_collective_kind kind, int root, rs_scope scope);

/* A persistent collective gets an identity of its own, since ranks may start several in different orders. */
rs_meeting rs_meeting_on(rs_caller *caller, rs_collective_kind kind, int root, MPI_Comm comm, bool persistent);

/* A blocking one. Before the call, so that a run that hangs or dies in it shows who had arrived. */
void rs_meeting_announce(rs_caller *caller, rs_meeting meeting);

/* After the call that started a nonblocking one, or made a persistent one. */
void rs_meeting_started(rs_caller *caller, rs_meeting meeting, MPI_Request request);
void rs_meeting_prepared(rs_caller *caller, rs_meeting meeting, MPI_Request request);
