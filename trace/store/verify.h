/* Checks every page of an index now, and not when it is first read. */
#pragma once

#include "base/progress.h"
#include "trace/store/index.h"

/* Fails as rs_index_sound does. */
bool rs_index_verify(rs_index *index, rs_progress *progress, rs_error *error);
