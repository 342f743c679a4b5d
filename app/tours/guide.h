/* The tour that is made from a run's findings. */
#pragma once

#include "scenes/tour/file.h"

/* Adds an opening with the efficiency, two stops for each of the costliest findings, and an end. The tables are those
 * of the modules of these names, for the ground's bounds and ranks. */
void rs_guide_make(rs_tour *tour, const rs_tour_ground *ground, const rs_table *efficiency, const rs_table *findings);
