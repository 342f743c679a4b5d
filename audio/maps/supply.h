/* Fetches what a map needs besides the grids: its metrics and its messages. It asks for the same stretches as the feed,
 * and so as far ahead. One thread uses it. */
#pragma once

#include "audio/sound_map.h"
#include "reduce/query/source.h"

/* Answers for stretches of time that do not overlap. */
typedef struct rs_stretches {
    const rs_answer *items[RS_EXCERPT_GRID_LIMIT];
    size_t count;
} rs_stretches;

typedef struct rs_supplies {
    const rs_source *source;
    const rs_rank_set *ranks;
    rs_stretches metrics[RS_GAUGE_LIMIT]; /* RS_QUERY_METRIC, for each gauge that is one */
    rs_stretches messages;                /* RS_QUERY_CHORDS */
    const rs_answer *strays;              /* may be null */
} rs_supplies;

typedef struct rs_supply rs_supply;

/* Null if the choice needs nothing. The choice's map must outlive it. */
rs_supply *rs_supply_create(rs_source *source, const rs_rank_set *ranks, rs_sound_choice choice, bool blocking);
void rs_supply_destroy(rs_supply **supply);

/* Sets the excerpt's supplies, which are valid until the next call. Fails if a query did. Accepts a null supply. */
bool rs_supply_read(rs_supply *supply, rs_excerpt *excerpt, rs_error *error);

/* True if the last supplies lacked nothing. Accepts a null supply. */
bool rs_supply_settled(const rs_supply *supply);

/* Finds the one mistake that only a trace can show, a counter that it lacks, and tells its line. It is quick. */
bool rs_supply_check(rs_sound_choice choice, rs_source *source, rs_error *error);
