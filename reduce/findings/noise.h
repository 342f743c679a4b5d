/* How much of a rank's excess in a region can be chance, judged by how its visits there vary. */
#pragma once

#include "reduce/findings/rounds.h"

/* The excess over the median rank, as a share of it, that chance gives some rank as seldom as RS_FALSE_ALARMS.
 * INFINITY where there are too few visits to tell. It reads a bounded sample of the states. */
double rs_excess_by_chance(const rs_diagnosis *diagnosis, uint32_t region, uint32_t heaviest_rank, double usual);

/* Whether the rank's visits stand higher among all visits than chance gives some rank as seldom as RS_FALSE_ALARMS.
 * Where the noise has an upper bound, that needs fewer visits than a test of their total. */
bool rs_stands_high(const rs_rounds *rounds, uint32_t rank, uint32_t rank_count);

/* Whether the visits' excesses come back after a few rounds. */
bool rs_has_rhythm(const rs_rounds *rounds);
