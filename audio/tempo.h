/* The speed at which a trace is best watched and heard. It needs no sound card. */
#pragma once

#include "reduce/query/source.h"

/* How long an overview plays a window. */
enum { RS_OVERVIEW_SECONDS = 20 };

/* Seconds of the trace for each second of playing: about four iterations a second, told from the rhythm of the
 * collectives or else of the messages. The window never takes less than 4 s, and is an overview without a rhythm.
 * Always positive. It blocks for a few small queries, so call it once, on opening. */
double rs_tempo_default(rs_source *source, const rs_rank_set *ranks, rs_window window);
