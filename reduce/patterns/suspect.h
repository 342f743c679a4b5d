/* The two tests that make a stretch an outlier: against its like on its own location, and against other ranks. */
#pragma once

#include "reduce/patterns/stretches.h"

/* No smaller excess counts: it is within what interrupts and caches do to any call. */
#define RS_LEAST_EXCESS (15 * RS_MICROSECOND)

/* A neighbourhood reaches this many like stretches to each side. */
enum { RS_NEIGHBOURHOOD_REACH = 16 };

/* What the stretch's own location says about it. */
typedef enum rs_evidence {
    RS_EVIDENCE_NONE,  /* it is the only one of its like */
    RS_EVIDENCE_PAIR,  /* there is one other */
    RS_EVIDENCE_FEW,   /* too few to tell how much they vary */
    RS_EVIDENCE_TREND, /* they rise or fall steeply */
    RS_EVIDENCE_AMPLE,
} rs_evidence;

typedef struct rs_suspect {
    rs_stretch stretch;
    uint32_t location;
    bool whole;     /* a visit without nested calls, whose like are all such visits to the region */
    bool outermost; /* the first or the last of its like */
    rs_evidence evidence;
    rs_time typical;
    rs_time ceiling;     /* in a trend: the most that the trend could explain */
    rs_window reference; /* the like stretch beside it that it was measured from */
    rs_time reference_own;
    uint64_t visits;
} rs_suspect;

static inline rs_time rs_suspect_excess(const rs_suspect *suspect)
{
    return suspect->stretch.own - suspect->typical;
}

/* Whether two excesses could be the same extra work. */
static inline bool rs_excess_is_alike(rs_time one, rs_time other)
{
    return llabs(one - other) <= RS_MAX(RS_LEAST_EXCESS, one / 16);
}

/* Equal for stretches that are alike: visits to one region, or parts of its visits that the same region follows. */
static inline uint64_t rs_stretch_kind(const rs_stretch *stretch, bool whole)
{
    return (uint64_t)stretch->region << 32 | (whole ? RS_REGION_LIMIT : stretch->next);
}

/* Whether `like[place]` stands out among the others, which are in order of time and within the reach. If so, this
 * fills in all of the suspect but its location, `whole` and `visits`. */
bool rs_suspect_stands_out(rs_suspect *suspect, const rs_stretch *like, size_t count, size_t place);

/* Whether it still does when a few other ranks show what was usual at that moment. Corrects `typical` by them. */
bool rs_suspect_confirm(rs_suspect *suspect, rs_index *index);
