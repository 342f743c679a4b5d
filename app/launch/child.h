/* Runs a command in the foreground, as if it stood in this process's place. */
#pragma once

#include <signal.h>

#include "base/error.h"

/* The exit statuses by which a shell says that a command did not start. */
enum { RS_STATUS_CANNOT_RUN = 126, RS_STATUS_NOT_FOUND = 127 };

/* From holding to releasing, the signals that would end this process wait for rs_child_run to pass them on. Those that
 * come when no command runs are dropped, so that what was begun is finished. */
typedef struct rs_held_signals {
    sigset_t held;
    sigset_t mask_before;
    struct sigaction child_action_before;
} rs_held_signals;

void rs_signals_hold(rs_held_signals *signals);
void rs_signals_release(const rs_held_signals *signals);

/* `settings` ("NAME=value", ending with null) are added to the command's environment. *status is as a shell gives it:
 * the exit status, 128 and the signal, or, with an error, 127 if there is no such command and 126 if it cannot run. */
bool rs_child_run(char *const *words, char *const *settings, const rs_held_signals *signals, int *status,
                  rs_error *error);
