/* The communication in a Chrome trace's slices: NCCL's kernels, and the collectives that their args describe. */
#pragma once

#include "trace/formats/chrome/events.h"

/* Whether the name is that of a kernel of NCCL, or of AMD's twin of it, or Horovod's word for one. */
bool rs_chrome_is_nccl(const char *name);

/* Adds the collective that the slice begins, if it begins one. */
void rs_chrome_take_collective(rs_import *import, const rs_chrome_event *event, uint32_t lane, rs_time time,
                               uint32_t region);
