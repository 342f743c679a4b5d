/* Records one-sided and file operations, after a call that succeeded. */
#pragma once

#include "capture/mpi/communicators.h"

static inline void rs_access_window(rs_caller *caller, rs_access_kind kind, MPI_Win win, int target, MPI_Count count,
                                    MPI_Datatype datatype)
{
    rs_communicator *window = target == MPI_PROC_NULL ? NULL : rs_communicator_hold(caller, RS_SCOPE(WINDOWS, win));
    if (window)
        rs_pen_access(&caller->pen, kind, rs_communicator_peer(window, target), rs_library_bytes(count, datatype));
    rs_communicator_drop(window);
}

/* Not every MPI fills in the status of a call that asks for nothing. */
static inline void rs_access_file(rs_caller *caller, rs_access_kind kind, uint64_t asked, const MPI_Status *status)
{
    uint64_t moved = asked > 0 ? rs_library_status_bytes(status) : 0;
    rs_pen_access(&caller->pen, kind, RS_NONE, RS_MIN(moved, asked));
}
