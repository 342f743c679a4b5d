/* The quantities that can drive a sound, measured from grids of the trace around the playhead. */
#pragma once

#include "audio/cue.h"
#include "audio/follower.h"
#include "reduce/query/source.h"

typedef enum rs_sound_metric {
    RS_HEARD_NOTHING,
    /* Trends: means over the RS_TREND_REACH_S of playing on either side, so they are smooth and yet not late. */
    RS_HEARD_EFFICIENCY,      /* the share of the chosen ranks that compute */
    RS_HEARD_IMBALANCE,       /* the share of them that wait, placed at the ranks that the run waits for */
    RS_HEARD_COLLECTIVE_RATE, /* a second of playing */
    RS_HEARD_MESSAGE_RATE,
    RS_HEARD_TRAVEL, /* from 0, where the same ranks stay at fault, to 1, where the fault passes from rank to rank */
    /* Counts within the passage itself. */
    RS_HEARD_COLLECTIVES, /* one that only half of the chosen ranks complete is a half */
    RS_HEARD_MESSAGES,    /* placed at their senders */
    /* The strength, from 0 to 1, of a cue that begins within the passage, placed at its rank. */
    RS_HEARD_BURSTS,
    RS_HEARD_OUTLIERS,
    RS_HEARD_MARKERS,
    RS_HEARD_HANG, /* 1 from the point where the run hangs on, placed at the rank most waited for; 0 before */
    RS_HEARD_METRIC_COUNT,
} rs_sound_metric;

#define RS_TREND_REACH_S 0.6

/* Where a measure comes from. The zones of the imbalance are its hot spots, the worst first, and a cue has one zone.
 * For the rest they are equal parts of the line of ranks. */
enum { RS_ZONES = RS_CULPRIT_LIMIT };

typedef struct rs_zone {
    double share;  /* of the measure; the shares sum to 1 at most */
    double place;  /* the middle of that share, from 0 at the first rank to 1 at the last */
    bool at_rank;  /* the place is that of one rank, */
    uint32_t rank; /* this one */
} rs_zone;

/* A rank that is not among them stands where its number would put it. */
rs_zone rs_zone_of_rank(const rs_rank_set *ranks, uint32_t rank, double share);

typedef struct rs_sound_value {
    double value;
    rs_zone zones[RS_ZONES];
    rs_cue cue; /* what it sounds for, unless the strength is 0 */
} rs_sound_value;

enum { RS_EXCERPT_GRID_LIMIT = 6 };

/* Answers to RS_QUERY_GRID. Where two cover the same time, the earlier one counts. */
typedef struct rs_excerpt {
    const rs_answer *grids[RS_EXCERPT_GRID_LIMIT];
    size_t count;
    /* The same for all the run's ranks, if only some are chosen: whom those wait for need not be among them. */
    const struct rs_excerpt *whole_run;
    const struct rs_supplies *supplies; /* what the map needs besides; may be null */
    /* The single events, as far as they are known. The source and the ranks are needed only with them. */
    const rs_source *source;
    const rs_rank_set *ranks;
    const rs_answer *marker_lists[RS_EXCERPT_GRID_LIMIT];
    size_t marker_list_count;
    const rs_answer *oddities; /* may be null */
    rs_cue hang;
    bool growing; /* the run goes on */
} rs_excerpt;

bool rs_sound_metric_is_trend(rs_sound_metric metric);

/* False, leaving the measure as it is, for a trend of which the excerpt holds nothing. */
bool rs_sound_metric_measure(rs_sound_metric metric, const rs_excerpt *excerpt, const rs_passage *passage,
                             rs_sound_value *measure);
