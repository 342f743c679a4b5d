/* The rows that travel between the stages of indexing, each kind through its own sorter.
 * The fields above the blank line in a row are its key. Times are on the reader's clock. */
#pragma once

#include "trace/store/rows.h"

typedef enum rs_stream {
    RS_STREAM_SENDS,       /* rs_message_end */
    RS_STREAM_RECEIVES,    /* rs_message_end */
    RS_STREAM_ENTRIES,     /* rs_collective_entry */
    RS_STREAM_MEMBERS,     /* rs_collective_member */
    RS_STREAM_SENT,        /* rs_placed_message */
    RS_STREAM_RECEIVED,    /* rs_placed_message */
    RS_STREAM_COLLECTIVES, /* rs_placed_collective */
    RS_STREAM_SETUPS,      /* rs_placed_collective */
    RS_STREAM_OPEN_ENDS,   /* rs_open_end */
    RS_STREAM_NEEDS,       /* rs_placed_need */
    RS_STREAM_DELAYS,      /* rs_delay */
    RS_STREAM_WAITS,       /* rs_placed_wait */
    RS_STREAM_ENDED,       /* rs_ended_wait */
    RS_STREAM_ARRIVING,    /* rs_blame_step: waiting that has reached a location */
    RS_STREAM_PASSED_ON,   /* rs_blame_step: what arrives in the next round */
    RS_STREAM_SETTLED,     /* rs_blame_step: what stays */
    RS_STREAM_ABNORMAL,    /* rs_ranked_abnormal */
    RS_STREAMS,
} rs_stream;

/* The call that waited for an operation to complete. */
typedef struct rs_blocked_call {
    rs_time from;
    rs_time to;
    int64_t region;
} rs_blocked_call;

/* A send or a receive. The first four fields are its channel, on which MPI keeps messages in order. */
typedef struct rs_message_end {
    int64_t receiver; /* ranks */
    int64_t sender;
    int64_t tag;
    int64_t communicator;
    rs_time posted; /* the entry of the call that began it */
    int64_t location;
    int64_t serial; /* counts up on the location */

    rs_time time; /* sent, or received */
    int64_t bytes;
    rs_blocked_call blocked;
} rs_message_end;

enum { RS_CHANNEL_FIELDS = 4 };

/* Gives a message that its format has paired a channel of its own. The low half is the tag. */
static inline int64_t rs_paired_tag(int32_t tag, uint64_t pairing)
{
    return pairing ? (int64_t)((pairing % INT32_MAX + 1) << 32 | (uint32_t)tag) : tag;
}

/* As the region of an end's call, it makes the end stand for `bytes` ends that went by while recording was off. */
enum { RS_SKIPPED_ENDS = -1 };

/* A send or receive that its location never saw complete. */
typedef struct rs_open_end {
    int64_t receiver; /* a rank */
    int64_t location;
    int64_t serial;

    int64_t is_send;
    int64_t awaited; /* by the call that the location ends in */
    rs_time posted;
    int64_t sender; /* these three as in RS_EVENT_POST */
    int64_t tag;
    int64_t communicator;
} rs_open_end;

/* What one rank does in a collective. */
typedef struct rs_collective_part {
    int64_t location;
    rs_time entered;
    int64_t kind;
    int64_t root; /* a rank */
    int64_t position;
    int64_t members;
    int64_t bytes;
    int64_t region; /* of the call that begins it */
    rs_blocked_call blocked;
    int64_t awaited; /* by the call that the location ends in */
} rs_collective_part;

/* One of kind RS_COLLECTIVE_NONE stands for `members` calls that went by while recording was off. */
typedef struct rs_collective_entry {
    int64_t rank;
    int64_t communicator;
    int64_t series; /* rs_call_series */
    rs_time entered;
    int64_t serial;

    rs_collective_part part;
} rs_collective_entry;

typedef struct rs_collective_member {
    int64_t shard; /* below the number of ranks, and the same for all members */
    int64_t communicator;
    int64_t setup;
    int64_t instance;
    int64_t position;

    rs_collective_part part;
} rs_collective_member;

/* In these three the whole row is the key. */
typedef struct rs_placed_message {
    int64_t location;
    rs_message_row row;
} rs_placed_message;

typedef struct rs_placed_collective {
    int64_t location;
    rs_collective_row row;
} rs_placed_collective;

typedef struct rs_placed_need {
    int64_t location;
    rs_need_row row;
} rs_placed_need;

/* One reason why a call could not return yet. */
typedef struct rs_delay {
    int64_t location;
    rs_time entered;
    int64_t kind;
    rs_time lead; /* the call's entry minus when the other side was ready, so that the latest comes first */
    int64_t waited_for;

    rs_time length; /* clipped to the call */
    int64_t region;
} rs_delay;

typedef struct rs_placed_wait {
    int64_t location;
    rs_time start;

    rs_time length;
    int64_t waited_for;
} rs_placed_wait;

typedef struct rs_ended_wait {
    int64_t shard; /* 0 */
    rs_time end;
    int64_t location;

    rs_time start;
    int64_t waited_for;
} rs_ended_wait;

/* At this time, so many more locations wait for this one. */
typedef struct rs_blame_step {
    int64_t location;
    rs_time time;

    int64_t change;
} rs_blame_step;

/* The whole row is the key. */
typedef struct rs_ranked_abnormal {
    int64_t shard; /* 0 */
    rs_time negative_excess;
    rs_abnormal_row row;
} rs_ranked_abnormal;
