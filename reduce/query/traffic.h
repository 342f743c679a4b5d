/* What the parts of a query for messages share: the tracks that may hold some, and a choice among them. */
#pragma once

#include "reduce/query/local.h"

/* A location's sends, or its receives. */
typedef struct rs_mailbox {
    uint32_t location;
    uint32_t position;
    uint64_t rows; /* in the whole trace */
} rs_mailbox;

typedef struct rs_mailboxes {
    rs_track_kind kind;
    RS_ARRAY(rs_mailbox) all; /* by position, and none that is empty */
} rs_mailboxes;

typedef struct rs_traffic {
    const rs_local_query *job;
    rs_mailboxes sends;
    rs_mailboxes receives;
    bool sifted; /* by a filter, whose few messages a sample would miss */
} rs_traffic;

/* The fixed parts into which bundles cut time and ranks. */
typedef struct rs_lattice {
    rs_time step;
    rs_window window; /* whole steps */
    uint32_t ranks_a_row;
} rs_lattice;

typedef struct rs_sampled_track {
    rs_track track;
    rs_mailbox mailbox;
    double weight; /* the messages that each of its own stands for */
} rs_sampled_track;

/* In a thinned sample, a step of a track that fills more than this many pages is read by its middle one. */
enum { RS_PAGES_A_STEP = 3 };

typedef struct rs_sample {
    RS_ARRAY(rs_sampled_track) tracks;
    bool partial; /* some tracks stand for others */
    bool thinned;
} rs_sample;

/* sample.c: all tracks if the job's budget allows or they are sifted, and otherwise some from each row of the lattice.
 * Receives count only if the query leaves out ranks that could have sent them. Release the tracks. */
rs_sample rs_traffic_sample(const rs_traffic *traffic, const rs_lattice *lattice);

/* bundles.c: fills the answer's bundles, total and estimated. */
void rs_traffic_bundle(const rs_traffic *traffic);

/* chords.c: the same for RS_QUERY_CHORDS. */
void rs_traffic_bundle_by_distance(const rs_traffic *traffic);

/* RS_NONE if the location's rank is not in the query's set. */
static inline uint32_t rs_traffic_position(const rs_local_query *job, int64_t location)
{
    return rs_rank_set_position(job->query->ranks, job->index->locations[location].rank);
}

static inline bool rs_query_asks_about(const rs_query *query, uint32_t position)
{
    return position != RS_NONE && position - query->first < query->count;
}
