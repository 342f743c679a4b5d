/* A bounded sample of one region's visits, lined up: the first of every rank, the second of every rank, and so on. */
#pragma once

#include "reduce/findings/diagnosis.h"

/* The share of runs in which a test of the rounds may take chance for an imbalance. */
static const double RS_FALSE_ALARMS = 0.0002;

typedef struct rs_round_visit {
    rs_window time;
    double length; /* in nanoseconds, without the incidents */
    double excess; /* over the mean of its round; negative if it was shorter */
} rs_round_visit;

typedef RS_ARRAY(rs_round_visit) rs_round_visits;

/* Appends the rank's visits among its first so many states `within`, without their excesses, and returns whether
 * they are all that it has there. A visit is a stretch without nested calls, which the tracer's own work does not end.
 */
bool rs_round_visits_read(rs_round_visits *visits, const rs_diagnosis *diagnosis, uint32_t rank, uint32_t region,
                          rs_window within, size_t states);

typedef enum rs_sampling {
    RS_SAMPLE_START,  /* unbroken rounds from the window's start */
    RS_SAMPLE_END,    /* and up to its end */
    RS_SAMPLE_SPREAD, /* a few at a time, from all over the window */
} rs_sampling;

typedef struct rs_rounds {
    rs_sampling sampling;
    RS_ARRAY(uint32_t) ranks;
    size_t count;           /* of rounds. It is 0 where the ranks do not visit the region equally often */
    rs_round_visit *visits; /* `count` for each of `ranks` */
    bool whole;             /* it leaves nothing of the window out */
    double mean_total;      /* of the ranks, in all rounds */
} rs_rounds;

/* Takes all ranks or, of very many, the first of the suspects. */
rs_rounds rs_rounds_sample(const rs_diagnosis *diagnosis, rs_sampling sampling, uint32_t region,
                           const rs_suspect *suspects, size_t count);
void rs_rounds_release(rs_rounds *rounds);

/* Null if the rank is not in the sample. */
const rs_round_visit *rs_rounds_of_rank(const rs_rounds *rounds, uint32_t rank);
