/* Tells the calls that the program makes from within a call to MPI, in an attribute callback, an error handler or the
 * like, from those that MPI or another tool makes on its way. */
#pragma once

#include "capture/thread.h"

/* For a call that begins while the thread is inside another. `public_name` unless it came by its PMPI_ name. It keeps
 * errno. */
bool rs_callback_is_calling(rs_thread *thread, rs_origin origin, bool public_name);
