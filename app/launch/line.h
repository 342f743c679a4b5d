/* What a launch line shows before it runs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The ranks that an mpiexec line starts on this machine. 0 if it does not say, or if they may go to other machines. */
uint64_t rs_launch_local_ranks(char *const *words);

/* Whether the command is one that starts ranks, and whether it is Open MPI's. */
bool rs_launch_is_launcher(char *const *words);
bool rs_launch_is_open_mpi(char *const *words);
