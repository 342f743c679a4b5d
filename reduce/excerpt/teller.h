/* What the parts of an excerpt share. Only they and reduce/query/source.c include this. */
#pragma once

#include "reduce/excerpt/excerpt.h"
#include "reduce/filter.h"
#include "trace/import/import.h"
#include "trace/store/options.h"
#include "trace/store/track.h"

/* The request of a blocking collective that belongs to none of the excerpt's calls. */
#define RS_OUTSIDE_CALLS (RS_BLOCKING - 1)

/* What a region's name says of its calls. */
enum {
    RS_CALL_IS_MPI = 1,
    RS_CALL_SENDS = 2,
    RS_CALL_RECEIVES = 4,
    RS_CALL_COMPLETES = 8,
    RS_CALL_RETURNS_AT_ONCE = 16,
    RS_CALL_PROBES = 32,
    RS_CALL_IS_COLLECTIVE = 64,
};

struct rs_excerpt {
    rs_index *index;
    rs_window window;
    char *scratch_folder;
    rs_read_options options;
    rs_definitions definitions;
    rs_import *import; /* the first lanes are the ranks' main threads */
    void *cursor;
    RS_ARRAY(uint32_t) origins; /* for each lane: its location in the index */
    RS_ARRAY(uint8_t) habits;   /* for each of the excerpt's regions: RS_CALL_ flags */
    uint64_t requests;
    uint64_t severed_messages;
};

/* What is needed only while the tracks are read. */
typedef struct rs_teller {
    rs_excerpt *excerpt;
    const rs_rank_set *ranks;
    const rs_filter *filter;
    uint32_t *regions; /* the excerpt's number for each of the index's; 0 until it is used */
    uint32_t world;    /* in the index, or RS_NONE */
    rs_map communicators;
    rs_map links; /* the members and neighbours that have been told of */
    bool has_probes;

    /* The location that is being told. */
    uint32_t location;
    uint32_t lane;
    uint32_t rank;
} rs_teller;

/* The index must outlive it. */
rs_excerpt *rs_excerpt_create(rs_index *index, const char *path, const rs_store_options *options,
                              const rs_excerpt_request *request, rs_error *error);

/* A window that ends with the trace holds its last instant. */
static inline bool rs_excerpt_holds(const rs_excerpt *excerpt, rs_time time)
{
    rs_window window = excerpt->window;
    return time >= window.from && time < window.to + (window.to == rs_index_summary(excerpt->index)->duration);
}

/* The excerpt's rank of a location of the index, or RS_NONE. It is also the lane of that rank's main thread. */
static inline uint32_t rs_teller_rank_of(const rs_teller *teller, int64_t location)
{
    return rs_rank_set_position(teller->ranks, teller->excerpt->index->locations[location].rank);
}

/* traffic.c */
void rs_teller_define_world(rs_teller *teller);
void rs_teller_tell_traffic(rs_teller *teller);

/* placing.c */
unsigned rs_call_habits(const char *name, rs_activity activity);
