/* What a launch line shows before it runs. */
#pragma once

#include <stdint.h>

/* The ranks that an mpiexec line starts on this machine. 0 if it does not say, or if they may go to other machines. */
uint64_t rs_launch_local_ranks(char *const *words);
