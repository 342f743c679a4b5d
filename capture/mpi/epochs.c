#include "capture/mpi/epochs.h"

static void expect(rs_caller *caller, const rs_communicator *window, uint32_t peer)
{
    rs_pen_transfer(&caller->pen, RS_LOG_EXPECT,
                    &(rs_log_transfer){.communicator = window->identity, .request = RS_BLOCKING, .peer = peer});
}

void rs_epoch_note_group(rs_caller *caller, MPI_Win win, rs_epoch_side side, MPI_Group group)
{
    rs_communicator *window = rs_communicator_hold(caller, RS_SCOPE(WINDOWS, win));
    if (!window)
        return;
    rs_members *partners = &window->partners[side];
    rs_members_release(partners);
    /* Asking about a null group would call an error handler that the program's call would not. */
    if (group != MPI_GROUP_NULL && group != 0 && !rs_members_read(partners, caller, group))
        rs_members_release(partners);
    rs_communicator_drop(window);
}

void rs_epoch_expect_group(rs_caller *caller, MPI_Win win, rs_epoch_side side)
{
    rs_communicator *window = rs_communicator_hold(caller, RS_SCOPE(WINDOWS, win));
    if (!window)
        return;
    const rs_members *partners = &window->partners[side];
    if (partners->count > RS_LOG_MOST_AWAITED)
        expect(caller, window, RS_NONE);
    else
        for (int partner = 0; partner < partners->count; partner++)
            expect(caller, window, rs_members_rank(partners, partner));
    rs_communicator_drop(window);
}

void rs_epoch_expect_target(rs_caller *caller, MPI_Win win, int target)
{
    rs_communicator *window = target == MPI_PROC_NULL ? NULL : rs_communicator_hold(caller, RS_SCOPE(WINDOWS, win));
    if (window)
        expect(caller, window, rs_communicator_peer(window, target));
    rs_communicator_drop(window);
}
