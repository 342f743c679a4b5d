/* Follows a load that passes from rank to rank, as the hidden state of a Markov chain over the rounds. */
#pragma once

#include "reduce/findings/rounds.h"

/* Both arrays have a row for each round, with a probability for each of the sample's ranks. */
typedef struct rs_trail {
    double *slow;     /* that it is the slow one then */
    double *foreseen; /* the same from the other rounds alone, so that a visit's own noise has no part in it */
} rs_trail;

/* Returns false, and leaves nothing to release, if chance explains the rounds as well, or ranks that are always slow.
 */
bool rs_trail_find(rs_trail *trail, const rs_rounds *rounds);
void rs_trail_release(rs_trail *trail);
