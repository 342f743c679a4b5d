/* Which process does what. Each has one range of every kind of key, so most rows between neighbours stay where they
 * are.
 */
#pragma once

#include "trace/definitions.h"

typedef enum rs_sharing {
    RS_BY_READER,   /* locations, with those that have no rank */
    RS_BY_LOCATION, /* about equal in size */
    RS_BY_RANK,     /* as their first locations */
    RS_BY_SHARD,    /* of collectives: equally many */
    RS_BY_LEADER,   /* one key, for work that cannot be shared */
    RS_BY_BAND,     /* every process has them all, and passes over those that begin at another's rank */
    RS_SHARINGS,
} rs_sharing;

typedef struct rs_shares {
    unsigned count;                /* of processes */
    uint64_t *firsts[RS_SHARINGS]; /* each process's first key, and then the number of keys */
} rs_shares;

/* `location_count` is of those with a rank. */
rs_shares rs_shares_divide(const rs_definitions *definitions, uint32_t location_count, unsigned count,
                           bool leader_reads);
void rs_shares_release(rs_shares *shares);

typedef struct rs_share {
    uint64_t first;
    uint64_t end;
} rs_share;

rs_share rs_share_of(const rs_shares *shares, rs_sharing sharing, unsigned process);

/* How much there is to read in these locations, in the format's unit. Each counts for something. */
uint64_t rs_share_size(const rs_definitions *definitions, rs_share locations);

/* The process that has the key. One beyond all goes to the last. */
unsigned rs_share_owner(const uint64_t *firsts, unsigned count, int64_t key);
