/* What the environment tells of the launcher, which may belong to another MPI than this program. */
#pragma once

#include "base/error.h"

/* Before MPI starts: becomes the program beside this one that was built for the launcher's MPI, if there is one. */
void rs_launcher_hand_over(char **words);

/* For a process that MPI says is alone. Fails if the launcher started more, and sets `speaks` for one of them. */
bool rs_launcher_check_alone(bool *speaks, rs_error *error);
