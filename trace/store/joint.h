/* An index that a crew builds: the leader opens the trace as any process does, and calls the others in if it must
 * build.
 *
 * Other nodes cannot open a file without a name, so this one has a temporary name from the start. */
#pragma once

#include "trace/store/build/build.h"

/* For the leader. Returns the index, mapped and named `file`. */
rs_index *rs_joint_build(rs_build_parameters *build, const char *file, rs_error *error);

/* For the others: takes part in each build until the leader dismisses them. The leader reports all failures. */
void rs_joint_assist(const char *path, const rs_store_options *options, rs_progress *progress);
void rs_joint_dismiss(rs_crew *crew);

/* Removes what killed crews left in the folder: whatever nobody has written to for a day, and, if the caller holds the
 * lock of the index `locked`, all that was to become that. `locked` may be null. */
void rs_joint_sweep(const char *folder, const char *locked);
