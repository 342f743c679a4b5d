/* The point where a run hangs: when the last of the ranks that never go on is blocked. */
#pragma once

#include "audio/cue.h"
#include "reduce/query/source.h"

/* How long a hang is heard at least, even at the trace's very end. */
#define RS_HANG_HEARD_S 3.0

rs_query rs_hang_query(const rs_source *source, const rs_rank_set *ranks);

/* From the answer to that query. Its rank is the one most waited for. Its strength is 0 if the run does not hang. */
rs_cue rs_hang_cue(const rs_source *source, const rs_answer *answer);

/* A window that is to play in `seconds`, drawn out past the trace's end if a hang there would be too short to hear.
 * It blocks for a query. */
rs_window rs_hang_make_room(rs_source *source, const rs_rank_set *ranks, rs_window window, double seconds);
