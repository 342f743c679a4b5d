#include "capture/mpi/epochs.h"

#include "capture/mpi/spin.h"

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

void rs_epoch_missed(rs_caller *caller, MPI_Win win)
{
    uint64_t key = rs_spin_key(RS_HANDLE_KEY(win), MPI_PROC_NULL, 0);
    if (rs_spin_has(&caller->pen, key))
        return;
    rs_communicator *window = rs_communicator_hold(caller, RS_SCOPE(WINDOWS, win));
    const rs_members *origins = window ? &window->partners[RS_EPOCH_ORIGINS] : NULL;
    if (!origins || origins->count == 0)
        rs_spin_add(&caller->pen, key, NULL, RS_NONE, 0);
    for (int origin = 0; origins && origin < origins->count; origin++)
        rs_spin_add(&caller->pen, key, window, rs_members_rank(origins, origin), 0);
    rs_communicator_drop(window);
}

void rs_epoch_note_target(rs_caller *caller, rs_log_record_kind kind, MPI_Win win, int target, rs_lock_mode mode)
{
    rs_communicator *window = target == MPI_PROC_NULL ? NULL : rs_communicator_hold(caller, RS_SCOPE(WINDOWS, win));
    if (window)
        rs_pen_transfer(&caller->pen, kind,
                        &(rs_log_transfer){.communicator = window->identity,
                                           .request = RS_BLOCKING,
                                           .peer = rs_communicator_peer(window, target),
                                           .tag = (int32_t)mode});
    rs_communicator_drop(window);
}
