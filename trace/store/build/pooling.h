/* What threads have in common memory, the processes of a crew must tell each other: the leader learns all that the
 * catalogue holds, and the others what their stages need. All call each of these. Without a crew nothing moves. */
#pragma once

#include "trace/store/build/builder.h"

/* Gives the shape of the trace to those that have not opened it. Fails for one that has, and saw another. */
bool rs_pool_definitions(rs_builder *builder, rs_error *error);

/* Returns the sum of all tallies, which from then on is the leader's. */
rs_tally rs_pool_tallies(rs_builder *builder);

/* Once all locations are read; and then once the leader has concluded the census and the neighbours. */
void rs_pool_reading(rs_builder *builder);
void rs_pool_communicators(rs_builder *builder);

/* Before each of the two catalogues. */
void rs_pool_tracks(rs_builder *builder);
void rs_pool_overview(rs_builder *builder);
