/* The events of one location, as every reader delivers them: in the order in which they happened.
 *
 * Message and collective events stand between the ENTER and the LEAVE of the call that made them. Ranks are those of
 * MPI_COMM_WORLD. Operations that failed, or whose peer is MPI_PROC_NULL, give no event. */
#pragma once

#include "trace/model.h"
#include "trace/problems.h"

/* The request of a blocking operation. Any other value is unique among its location's pending requests. */
#define RS_BLOCKING UINT64_MAX

/* The communicator of a POST of which the trace tells nothing but the request. */
#define RS_UNKNOWN_COMMUNICATOR (UINT64_MAX - 1)

/* Each kind names the fields that it sets besides `time`. Where a format has paired the messages itself, both ends of
 * one have a `count` that no other between those ranks has. */
typedef enum rs_event_kind {
    RS_EVENT_ENTER, /* region, site */
    /* region; count: the further calls folded into this visit; position: the later visits to the region that stay open.
     * Both are usually 0. */
    RS_EVENT_LEAVE,
    RS_EVENT_SEND, /* peer, communicator, tag, bytes, request */
    /* peer, communicator, tag, request: a nonblocking receive, or a collective that is described when it ends, begins.
     * The peer is RS_NONE, and the tag negative, for any; see also RS_UNKNOWN_COMMUNICATOR. */
    RS_EVENT_POST,
    RS_EVENT_RECEIVE,    /* peer, communicator, tag, bytes, request: a receive completed */
    RS_EVENT_PROBE,      /* peer, communicator, tag: this call found the message that a later receive takes */
    RS_EVENT_COLLECTIVE, /* collective, communicator, peer (the root, or RS_NONE), position, count (members), request,
                          * bytes (that it sends, or 0) */
    RS_EVENT_COMPLETE,   /* request: a nonblocking send or collective completed */
    RS_EVENT_CANCEL,     /* request: it was cancelled, and never happened; if RS_BLOCKING, that of this call */
    RS_EVENT_FLUSH,      /* count: the tracer works for this many nanoseconds */
    RS_EVENT_OFF,        /* recording stops; count: 1 if that ends the recorded part of the run */
    RS_EVENT_ON,         /* recording goes on; count: 1 if that begins it */
    RS_EVENT_OTHER,      /* anything else: only its time counts */
    RS_EVENT_PROBLEM,    /* problem, count; no time */
    RS_EVENT_EXPECT,     /* as POST: what the receive, probe or call on a window that the location ends in waits for */
    RS_EVENT_MEMBER,     /* communicator: the rank belongs to this new one */
    RS_EVENT_GRID,       /* communicator, grid, position: the rank has this cell in a Cartesian communicator */
    RS_EVENT_COUNTER,    /* counter, value, peer (the rank that it measures), request (which of several like sensors) */
    RS_EVENT_MARKER,     /* name, of at most RS_MARKER_NAME_LIMIT bytes */
    RS_EVENT_ACCESS,     /* access, peer (the target, or RS_NONE for a file), bytes */
    RS_EVENT_NEIGHBOUR,  /* communicator, peer: the rank's neighbourhood collectives there receive from that one */
    RS_EVENT_SKIPPED,    /* skip, communicator, count; for messages also peer and tag */
    RS_EVENT_COUNTED,    /* counted; no time */
    RS_EVENT_LOCK,       /* communicator (a window), peer (RS_NONE for all), tag (an rs_lock_mode): held at the end */
} rs_event_kind;

/* Calls of which only totals were kept. */
typedef struct rs_counted_calls {
    rs_window span;
    uint32_t region;
    uint32_t host; /* the region whose exclusive time holds theirs */
    uint64_t calls;
    rs_time inclusive;
    rs_time exclusive;
    rs_time shortest;
    rs_time longest;
} rs_counted_calls;

typedef struct rs_event {
    rs_event_kind kind;
    uint32_t region; /* from rs_definitions_region */
    rs_time time;    /* on a clock that all locations share, from any origin */
    uint32_t peer;
    int32_t tag;
    uint64_t communicator; /* equal on all its members, and different for every other communicator */
    union {
        uint64_t bytes;
        double value;              /* in the counter's unit */
        const rs_grid_shape *grid; /* valid while the event is taken, */
        const char *name;          /* as these are */
        const rs_counted_calls *counted;
    };
    uint64_t request;
    uint64_t count;
    union {
        uint32_t position; /* the caller's rank in the communicator */
        uint32_t counter;  /* from rs_definitions_counter */
        uint32_t site;     /* from rs_definitions_site, or 0 */
        rs_access_kind access;
        rs_skip_kind skip;
    };
    rs_collective_kind collective;
    rs_problem problem;
} rs_event;

typedef struct rs_event_sink {
    /* False asks the reader to stop, and to return as if the location ended there. */
    bool (*take)(struct rs_event_sink *sink, const rs_event *event);
} rs_event_sink;
