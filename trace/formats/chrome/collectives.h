/* The communication in a Chrome trace's slices: NCCL's kernels, and the collectives that their args describe. */
#pragma once

#include "trace/formats/chrome/events.h"

/* Adds the collective that the slice begins, if it begins one. */
void rs_chrome_take_collective(rs_import *import, const rs_chrome_event *event, uint32_t lane, rs_time time,
                               uint32_t region);
