/* Records whom the calls that open and close a window's epochs may wait for, before they block. */
#pragma once

#include "capture/mpi/communicators.h"

/* Keeps the group that MPI_Win_start or MPI_Win_post names, for the call that ends the epoch. */
void rs_epoch_note_group(rs_caller *caller, MPI_Win win, rs_epoch_side side, MPI_Group group);

void rs_epoch_expect_group(rs_caller *caller, MPI_Win win, rs_epoch_side side);

/* After an MPI_Win_test that found the epoch still open. */
void rs_epoch_missed(rs_caller *caller, MPI_Win win);

/* `kind` is EXPECT before a call, and LOCK after it. `target` is a rank of the window, or MPI_ANY_SOURCE for all. */
void rs_epoch_note_target(rs_caller *caller, rs_log_record_kind kind, MPI_Win win, int target, rs_lock_mode mode);
