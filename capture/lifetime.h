/* Begins and ends the recording of a process with its use of MPI: from its first MPI_Init or MPI_Session_init until it
 * has finalised all of them. */
#pragma once

#include "capture/sites.h"

enum { RS_LIFETIME_ARGUMENTS = 4 };

/* Makes one of those calls, and returns its result. */
int rs_lifetime_call(uint32_t function, rs_function real, rs_origin origin, const rs_word *arguments);

/* MPI_Pcontrol: level 0 turns recording off for all threads, and 1 turns it on. */
void rs_lifetime_control(int level);
