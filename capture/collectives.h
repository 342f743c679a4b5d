/* Records collective operations. */
#pragma once

#include "capture/process.h"

/* For a collective that has no root. */
enum { RS_NO_ROOT = MPI_UNDEFINED };

/* A blocking one. Before the call, so that a run that hangs or dies in it shows who had arrived. */
void rs_collective_announce(rs_thread *thread, rs_collective_kind kind, int root, MPI_Comm comm);

/* After the call that started a nonblocking one. */
void rs_collective_started(rs_thread *thread, rs_collective_kind kind, int root, MPI_Comm comm, MPI_Request request);
