/* A small run in which every moment is known. */
#pragma once

#include "tests/support/halo.h"

/* A second on four ranks. Rank 0 waits from 0.4 s to 0.7 s for rank 3, which sends at 0.6 s. At 0.8 s rank 0 sends what
 * nobody receives, or rank 3 hangs in a receive. */
halo exchange_open(bool hangs);
