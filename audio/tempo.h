/* The speed at which a trace is best watched and heard. It needs no sound card. */
#pragma once

#include "reduce/query/source.h"

/* Seconds of the trace for each second of playing: about four iterations a second, told from the rhythm of the
 * collectives or else of the messages. The window never takes less than 4 s, and takes 20 s if it has no rhythm.
 * Always positive. It blocks for a few small queries, so call it once, on opening. */
double rs_tempo_default(rs_source *source, const rs_rank_set *ranks, rs_window window);
