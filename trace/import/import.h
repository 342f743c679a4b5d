/* Turns the records of a foreign file, in whatever order it has them, into the events of each location in order.
 *
 * A parser names **lanes**, which are threads or device streams, and says what happens on them. The records go through
 * a sorter, so memory holds only the definitions. Once all are in, the processes that have lanes become ranks.
 *
 * Times are nanoseconds from any origin. A record whose time is RS_NO_TIME, or years from the first, is counted as
 * unreadable and left out. */
#pragma once

#include "trace/format.h"
#include "trace/import/lines.h"
#include "trace/store/build/sorter.h"

typedef struct rs_lane {
    /* A parser may change these until the end. */
    uint64_t process; /* ranks are numbered in the order of these */
    uint64_t order;   /* among the process's lanes */
    const char *name; /* both may be null, and must last as long as the import */
    const char *node;
    rs_time shift;     /* added to its times */
    rs_time end;       /* of what was pushed and never popped; RS_NO_TIME to leave that open */
    bool main;         /* unless another of the process's lanes communicates more */
    bool bystander;    /* it makes no rank, and its counters go to the first */
    bool has_backdrop; /* set by rs_import_backdrop */

    uint64_t rows;
    uint64_t calls; /* visits and ends of messages: a lane without any is no location */
    uint64_t mpi_calls;
    uint64_t collectives; /* a sum of hashes of the collective functions that it calls */
    bool initialises;
    rs_time latest;   /* of the records that should come in order */
    rs_window extent; /* without the shift */
    rs_window span;   /* of all its process's lanes, with their shifts */
    uint32_t rank;
    uint64_t first_row;
} rs_lane;

/* One end of a message, or the start or the end of a request. */
typedef struct rs_transfer {
    uint32_t peer; /* a lane */
    int32_t tag;   /* negative if unknown */
    int64_t bytes; /* likewise */
    uint64_t communicator;
    uint64_t request; /* 0 for a blocking operation */
    uint64_t pairing; /* as in rs_event */
    int64_t turn;     /* from rs_import_turn, or 0 */
} rs_transfer;

/* Where a record stands among those of its lane that have the same time. */
typedef enum rs_moment_order {
    RS_AT_CLOSE,   /* within the call that ends then */
    RS_IN_TURN,    /* as the file has it */
    RS_AT_OPENING, /* within the call that begins then */
} rs_moment_order;

typedef struct rs_import {
    const char *path;
    const rs_read_options *options;
    rs_definitions *definitions;
    rs_arena texts;
    size_t file_count; /* of the run, and which of them is being parsed */
    size_t file_number;

    /* A parser may set these. */
    rs_time_sum epoch; /* for a parser of several files: where the first one's origin is on their common clock */
    rs_time origin;
    bool has_epoch;
    bool has_origin;          /* cleared, the next time becomes the origin */
    bool states_collectives;  /* its format has records of them; otherwise they are inferred from the calls */
    bool main_spans_rank;     /* a main lane lasts as long as all its process's lanes */
    bool keeps_idle_ranks;    /* a process is a rank even if nothing happens on it */
    bool visits_in_turn;      /* whole visits that begin together come outermost first; else the longest is */
    rs_time collectives_from; /* earlier ones, from the origin, have members outside the trace and are left out */

    RS_ARRAY(rs_lane) lanes;
    rs_map lane_numbers;
    rs_map region_numbers;
    RS_ARRAY(const struct rs_mpi_function *) functions; /* for each region; null for most */
    RS_ARRAY(struct rs_import_member) members;
    rs_map member_numbers;
    rs_map seats; /* by communicator and rank */
    rs_map sizes; /* uint32_t by communicator */
    RS_ARRAY(struct rs_import_marker) markers;
    RS_ARRAY(uint32_t) located; /* the lane of each handle */
    rs_sorter *sorter;
    rs_window extent; /* of the records that belong to no lane */
    int64_t serial;
    uint64_t transfers;
    uint64_t sized_transfers;
    uint64_t tagged_transfers;
    bool assumes_world;
    bool overflows; /* it has more lanes than a trace may */
} rs_import;

rs_import *rs_import_create(const char *path, const rs_read_options *options, rs_definitions *definitions);
void rs_import_destroy(rs_import **import);

/* False once parsing should stop: the user cancelled, a write failed or a limit is passed. Finishing says which. */
bool rs_import_goes_on(const rs_import *import);

/* Numbers the ranks and fills the definitions. After it, the import serves as a format's open trace. */
bool rs_import_finish(rs_import *import, rs_error *error);

/* These serve as a format's. */
void rs_import_close(void *trace);
void *rs_import_open_cursor(void *trace);
void rs_import_close_cursor(void *state);
bool rs_import_read(void *state, uint64_t handle, rs_event_sink *sink, rs_error *error);

static inline void rs_import_count(rs_import *import, rs_problem problem)
{
    import->definitions->problems[problem]++;
}

/* The number of the lane, which is made if it is new. Its `process` and `order` start as these. */
uint32_t rs_import_lane(rs_import *import, uint64_t process, uint64_t thread);

/* It holds until the next new lane. */
static inline rs_lane *rs_import_lane_at(const rs_import *import, uint32_t lane)
{
    return &import->lanes.items[lane];
}

/* For a file that lists its threads: the lane is a location even without calls, and the main one if its `order` is 0.
 */
static inline void rs_import_keep_lane(const rs_import *import, uint32_t number)
{
    rs_lane *lane = rs_import_lane_at(import, number);
    lane->calls++;
    lane->initialises |= lane->order == 0;
}

/* As rs_definitions_region, and quick for a name that it knows. */
uint32_t rs_import_region(rs_import *import, rs_region_definition region);

/* For the usual region, which is an MPI call if its name says so. */
uint32_t rs_import_named(rs_import *import, const char *name);

rs_time rs_import_seconds(double seconds);

/* Exits name their regions. */
void rs_import_enter(rs_import *import, uint32_t lane, rs_time time, uint32_t region);
void rs_import_leave(rs_import *import, uint32_t lane, rs_time time, uint32_t region);

/* The exit of a visit that stands for `folded` more calls. */
void rs_import_leave_folded(rs_import *import, uint32_t lane, rs_time time, uint32_t region, uint64_t folded);

/* Exits end the latest push, or with `all` every one. */
void rs_import_push(rs_import *import, uint32_t lane, rs_time time, uint32_t region);
void rs_import_pop(rs_import *import, uint32_t lane, rs_time time, bool all);

/* A whole visit, which stands for `folded` more calls. Its ENTER has its length in `count`. */
void rs_import_visit(rs_import *import, uint32_t lane, rs_window time, uint32_t region, uint64_t folded);

/* A state that is a visit only where no MPI call covers it, and is cut where another visit begins or ends. One that
 * computes shows only outside all visits, and never on a main thread. */
void rs_import_backdrop(rs_import *import, uint32_t lane, rs_window time, uint32_t region);

/* Keeps the present place in the file's order for a transfer that is added later, RS_IN_TURN. */
static inline int64_t rs_import_turn(rs_import *import)
{
    import->serial += 2;
    return import->serial - 1;
}

/* A SEND, POST, RECEIVE or COMPLETE. */
void rs_import_transfer(rs_import *import, uint32_t lane, rs_time time, rs_moment_order order, rs_event_kind kind,
                        rs_transfer transfer);

/* Both ends of a message that the file has paired; `transfer.peer` is the receiver. `posted` may be RS_NO_TIME. */
void rs_import_message(rs_import *import, uint32_t sender, rs_window flight, rs_time posted, rs_transfer transfer);

/* `transfer.peer` is the root's lane, RS_NONE for none, or RS_OTHER_RANK. It makes the lane a member. */
void rs_import_collective(rs_import *import, uint32_t lane, rs_time time, rs_moment_order order,
                          rs_collective_kind kind, rs_transfer transfer);

/* `position` is its rank in the communicator, or RS_NONE if that follows the order of the ranks. */
void rs_import_member(rs_import *import, uint64_t communicator, uint32_t lane, uint32_t position);

void rs_import_counter(rs_import *import, uint32_t lane, rs_time time, uint32_t counter, double value, uint64_t sensor);

/* An ACCESS, whose peer is a lane; or a FLUSH, OFF or ON. */
void rs_import_event(rs_import *import, uint32_t lane, rs_moment_order order, const rs_event *event);

/* With `everywhere` it belongs to the whole run. */
void rs_import_marker(rs_import *import, uint32_t lane, rs_time time, const char *name, bool everywhere);

/* A record of which only the time counts. The lane may be RS_NONE. False if it was counted as unreadable. */
bool rs_import_moment(rs_import *import, uint32_t lane, rs_time time);
