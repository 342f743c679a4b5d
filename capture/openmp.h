/* Records OpenMP's parallel regions and barriers, through the runtime's tool interface (OMPT). */
#pragma once

#include <stdbool.h>

/* Whether the program may have OpenMP threads that the runtime does not tell us of. */
bool rs_openmp_is_unseen(void);
