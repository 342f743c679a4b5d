/* What the matched messages and collectives say about the ranks' clocks. Times are as recorded. */
#pragma once

#include "trace/store/clocks/reel.h"

typedef enum rs_bound_kind {
    RS_BOUND_MESSAGE,
    RS_BOUND_DOUBTFUL, /* a message on a channel that lost sends, so that it may have been given a later one */
    RS_BOUND_BARRIER,  /* one member's entry and another's exit */
    RS_BOUND_EXCHANGE, /* the same of an all-to-all collective, which is likely to synchronise but need not */
    RS_BOUND_RELEASE,  /* two exits from either, which are likely to be nearer than its quickest call is long */
} rs_bound_kind;

/* Something on one rank came before something on another. The whole row is the key, and the bounds that share its
 * first three fields are a link. */
typedef struct rs_bound {
    int64_t low; /* ranks */
    int64_t high;
    int64_t hint; /* 0, or the kind of an exchange or a release, which help to estimate a clock and bind nothing */
    rs_time low_time;
    rs_time high_time;
    int64_t downward; /* 1 if it goes from the high rank to the low one */
    int64_t kind;
    rs_time blocked; /* how long the call that it ends in had lasted */
} rs_bound;

static inline bool rs_bound_shares_link(const rs_bound *bound, const rs_bound *other)
{
    return bound && bound->low == other->low && bound->high == other->high && bound->hint == other->hint;
}

typedef struct rs_barrier_member {
    uint32_t rank;
    uint32_t leaves; /* 0 if its exit is not known */
    rs_time entered;
    rs_window blocked;
} rs_barrier_member;

/* The last three fields are the causal sweep's. */
typedef struct rs_barrier {
    uint64_t first_member;
    uint64_t end_member;
    uint64_t awaited_member;
    rs_time last_entry;
    rs_time first_exit;
} rs_barrier;

typedef struct rs_testimony {
    rs_builder *builder;
    rs_sorter *bounds;
    rs_reel barriers;
    rs_reel members;
} rs_testimony;

/* From the builder's sends, receives and members, which must be sealed. */
rs_testimony rs_testimony_gather(rs_builder *builder);
void rs_testimony_release(rs_testimony *testimony);

/* For one thread, and rows that are all key. Destroying it hands a failure to the builder. */
rs_sorter *rs_testimony_sorter_create(const rs_testimony *testimony, size_t columns);
void rs_testimony_sorter_destroy(const rs_testimony *testimony, rs_sorter **sorter);
