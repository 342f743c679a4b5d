/* What the detectors of findings share. Each looks at the evidence, and adds what it finds. No cost is in two findings.
 */
#pragma once

#include "base/text.h"
#include "reduce/findings/evidence.h"
#include "reduce/findings/kinds.h"
#include "reduce/findings/survey.h"
#include "reduce/replay/replay.h"
#include "reduce/replay/stalls.h"

typedef struct rs_remedy {
    const char *condition; /* "If its extra work were spread evenly"; null where no replay can tell */
    rs_question question;
} rs_remedy;

/* The texts and the ranks are constants, or in the diagnosis's arena. */
typedef struct rs_finding {
    rs_finding_kind kind;
    rs_rank_list ranks; /* at fault, the worst first */
    uint32_t region;    /* or RS_NONE */
    rs_window time;
    rs_window show; /* a short stretch that shows it well */
    double cost;    /* nanoseconds of rank time */
    const char *title;
    const char *text;
    const char *advice;
    rs_remedy remedy;
    double gain;            /* nanoseconds of runtime, or NAN */
    const char *prediction; /* the gain in a sentence; may be empty */
} rs_finding;

/* A main thread's time between the polls of its loops. */
typedef struct rs_pauses {
    rs_time time;
    uint32_t poll; /* the region */
} rs_pauses;

typedef struct rs_diagnosis {
    const rs_reduction *job;
    double rank_time;  /* the window's length times the job's ranks */
    rs_stalls stalls;  /* of all ranks */
    rs_time *credited; /* for each stall, the part that is an incident's cost */
    rs_pauses *pauses; /* for each rank of the trace */
    rs_evidence evidence;
    rs_survey survey;
    uint32_t worst_minor_region; /* stands for the minor regions where one must be named */
    RS_ARRAY(rs_finding) findings;
    rs_arena arena;
} rs_diagnosis;

/* Leaves the findings in order of falling cost. */
bool rs_diagnose(rs_diagnosis *diagnosis, const rs_reduction *job, rs_error *error);
void rs_diagnosis_release(rs_diagnosis *diagnosis);

/* The detectors, in the order in which they run. The first three run before there is evidence. */
typedef bool rs_detector(rs_diagnosis *diagnosis, rs_error *error);
rs_detector rs_gather_stalls;     /* stalled.c */
rs_detector rs_measure_pauses;    /* polling.c */
rs_detector rs_choose_incidents;  /* incidents.c */
rs_detector rs_find_outliers;     /* incidents.c */
rs_detector rs_find_imbalance;    /* imbalance.c */
rs_detector rs_find_stalls;       /* stalled.c */
rs_detector rs_find_turns;        /* turns.c */
rs_detector rs_find_traffic;      /* traffic.c */
rs_detector rs_find_idle_threads; /* threads.c */
rs_detector rs_find_hang;         /* hang.c */
rs_detector rs_find_polling;      /* polling.c */
rs_detector rs_find_damage;       /* damage.c */
rs_detector rs_predict_gains;     /* gains.c: it adds no finding, but what mending each would gain */

/* Drops the incidents that only take their turn: in most other rounds another rank is as late, and in theirs none.
 * Returns whether there were any, and so whether the evidence must be gathered again. */
bool rs_dismiss_turns(rs_diagnosis *diagnosis);

/* The rank time without the incidents and the waiting for them. */
double rs_ordinary_time(const rs_diagnosis *diagnosis);

/* Whether some of the trace's events are lost. No finding can then be made of the time in MPI itself. */
bool rs_lacks_events(const rs_diagnosis *diagnosis);

/* A cost, and the ranks that share in it. */
typedef struct rs_share {
    uint32_t rank;
    double cost;
} rs_share;

typedef struct rs_pool {
    rs_cost cost;
    RS_ARRAY(rs_share) shares;
} rs_pool;

void rs_pool_add(rs_pool *pool, uint32_t rank, const rs_cost *cost);
void rs_pool_release(rs_pool *pool);

/* Leaves one share a rank, the largest first, and returns the ranks that have over a tenth of the largest. */
rs_rank_list rs_pool_ranks(rs_diagnosis *diagnosis, rs_pool *pool);

/* A finding with the pool's cost, ranks and times, and without words. */
rs_finding rs_pool_finding(rs_diagnosis *diagnosis, rs_pool *pool, rs_finding_kind kind, uint32_t region);

/* RS_NONE if the trace has none of that name. */
uint32_t rs_region_named(const rs_index *index, const char *name);

/* The stretch with so many times its length on each side, within the window. */
rs_window rs_with_margin(const rs_diagnosis *diagnosis, rs_window time, double margin);
