/* Records one-sided operations, after a call that succeeded. */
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
