/* Where a command may write a recording. */
#pragma once

#include "base/error.h"

/* Only a finished recording is replaced, and only with `force`. */
bool rs_recording_may_go_to(const char *path, bool force, rs_error *error);
