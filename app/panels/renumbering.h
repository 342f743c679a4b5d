/* A recording that is indexed again keeps its ranks and times, but new threads and regions shift the numbers of the
 * others. These carry what holds such numbers from one source to the next. */
#pragma once

#include "scenes/view.h"

typedef struct rs_renumbering {
    const rs_source *from;
    const rs_source *to; /* has as many ranks */
} rs_renumbering;

/* A pick of something that is no longer there becomes nothing. */
void rs_renumber_pick(rs_renumbering change, rs_pick *pick);

/* A region that is no longer there is sought by its text. */
void rs_renumber_sought(rs_renumbering change, rs_sought *sought);
