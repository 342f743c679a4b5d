/* The charges of a window, summed for each rank and region, and sorted by how the delays came about. */
#pragma once

#include "base/map.h"
#include "reduce/findings/cost.h"

/* How a delay compares with the time that the waiting location spent in the same region. */
typedef enum rs_manner {
    RS_MANNER_SLIGHT, /* up to a tenth more: no two ranks ever take quite the same time */
    RS_MANNER_UNEVEN,
    RS_MANNER_ALONE, /* the waiting location did next to none of it */
    RS_MANNERS,
} rs_manner;

typedef struct rs_spell {
    rs_window time;
    double cost;
} rs_spell;

typedef struct rs_suspect {
    uint32_t rank;
    uint32_t region;
    rs_cost costs[RS_MANNERS]; /* a finding clears those that it takes */
    double on_threads;         /* the part of all costs that is not the main thread's */
    uint64_t rounds;           /* charges whose times do not overlap */
    rs_time last_round;
    /* The region is a named one without nested calls, which the waiting ranks visit too. That is only examined where
     * they spend next to no time in it. */
    bool in_kernel;
    bool examined;
    /* Of the uneven charges: */
    double delay;
    double spent;
    uint64_t slices;  /* a bit for each 64th of the window in which there is one */
    rs_spell longest; /* the earliest unbroken run of them that is nearly the costliest */
    rs_spell present;
    double costliest_spell;
} rs_suspect;

rs_cost rs_suspect_cost(const rs_suspect *suspect);

/* A single delay, whose charges are kept apart from those of its rank. */
typedef struct rs_incident {
    uint32_t location;
    uint32_t region;
    rs_window time;
    rs_time excess;
    rs_time typical;
    uint64_t visits; /* of its like, on its location */
    /* From the charges: */
    double caused;
    uint32_t felt_in;     /* the region that others wait for: its own, or a barrier in which its rank waits for it */
    uint64_t like_rounds; /* in which another location is about as late in that region */
    double like_delays;   /* their sum */
    rs_time last_round;
} rs_incident;

/* How much of its excess falls in that time. The excess is taken to come last. */
rs_time rs_incident_within(const rs_incident *incident, rs_window time);

/* The most waiting that it can cause: it holds up each other location once. */
double rs_incident_reach(const rs_incident *incident, const rs_index *index);

bool rs_delays_are_alike(rs_time one, rs_time other);

typedef struct rs_evidence {
    RS_ARRAY(rs_incident) incidents; /* set these first */
    RS_ARRAY(rs_suspect) suspects;   /* by region, and then the costliest first */
} rs_evidence;

/* Counts the waiting of the job's ranks, whoever causes it, in place of what was counted before. */
bool rs_evidence_gather(rs_evidence *evidence, const rs_reduction *job, rs_error *error);

/* If the window begins within the location's stretch in that region, and the next rank worked there too: the part that
 * it cuts off. Without that, the rest of a round makes any small delay look large. */
rs_time rs_shared_before_window(const rs_reduction *job, uint32_t location, uint32_t region);

/* Makes one region, RS_NONE, of all those that are set in `minor`. */
void rs_evidence_fold(rs_evidence *evidence, const bool *minor);

void rs_evidence_release(rs_evidence *evidence);
