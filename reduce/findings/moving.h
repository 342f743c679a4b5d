/* Findings about ranks that compute longer than others for a while, or one after another. */
#pragma once

#include "reduce/findings/load.h"

/* Comes before the steady imbalances, and leaves them nothing of a load that is handed over (handover.h). */
void rs_find_handover(rs_diagnosis *diagnosis, rs_load *load);

/* Comes after them, and judges the uneven costs that are left. */
void rs_find_uneven(rs_diagnosis *diagnosis, const rs_load *load);
