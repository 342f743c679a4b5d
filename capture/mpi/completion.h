/* Records the end of requests: the wait and test families, and MPI_Request_free. */
#pragma once

#include "capture/mpi/library.h"

/* Before the call, which clears the handles that it completes. Returns the statuses to hand to MPI: the program's, or
 * ours if it ignores them. */
MPI_Status *rs_completion_prepare(rs_caller *caller, int count, const MPI_Request *requests, MPI_Status *statuses);

/* Whether the call's outputs say which requests it completed. */
static inline bool rs_completion_reported(int result)
{
    return result == MPI_SUCCESS || rs_library_error_class(result) == MPI_ERR_IN_STATUS;
}

/* The call completed `count` requests: those at `indices`, or without indices the first so many. */
void rs_completion_record(rs_caller *caller, int result, int count, const int *indices, const MPI_Status *statuses);

/* The call failed outright, and only a cleared handle shows that a request ended with it. */
void rs_completion_salvage(rs_caller *caller, int result, const MPI_Request *requests, const MPI_Status *status);

/* Before MPI_Request_free. */
void rs_completion_abandon(rs_caller *caller, MPI_Request request);
