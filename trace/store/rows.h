/* What the index keeps for each location: tracks, each a run of rows in order of their first field, a time. */
#pragma once

#include "trace/model.h"
#include "trace/store/page.h"

typedef enum rs_track_kind {
    /* Intervals, which never overlap within a track. */
    RS_TRACK_STATES, /* rs_state_row: the innermost region at each moment; on a main thread, without holes */
    RS_TRACK_WAITS,  /* rs_wait_row */
    RS_TRACK_CAUSED, /* rs_interval_row: how many locations wait for this one */
    /* Instants. */
    RS_TRACK_SENT,        /* rs_message_row, at the time of sending */
    RS_TRACK_RECEIVED,    /* rs_message_row, at the time of receiving */
    RS_TRACK_COLLECTIVES, /* rs_collective_row */
    RS_TRACK_SETUPS,      /* rs_collective_row: the making of communicators, and MPI_Finalize */
    RS_TRACK_NEEDS,       /* rs_need_row */
    RS_TRACK_ACCESSES,    /* rs_access_row */
    RS_TRACK_COUNTED,     /* rs_counted_row */
    /* Intervals again. A location has one lane for each depth of its calls. */
    RS_TRACK_LANE,    /* rs_visit_row */
    RS_TRACK_DIGESTS, /* rs_digest_row, beside the states and each lane */
    /* These belong to no location. */
    RS_TRACK_SAMPLES,  /* rs_sample_row */
    RS_TRACK_TILES,    /* rs_tile_row */
    RS_TRACK_ABNORMAL, /* rs_abnormal_row, for the whole trace and by falling excess, not by time */
} rs_track_kind;

enum { RS_FIXED_TRACKS = RS_TRACK_LANE };

/* An interval adds its length to one of four buckets, and its length times an amount to a fifth sum. Every page knows
 * the sums of all pages before it, so a total over any window costs two pages.
 *
 *                  bucket        amount
 * states, lanes    rs_activity   tone
 * waits            rs_wait_kind  0
 * caused           0             locations waiting */
enum { RS_BUCKETS = 4, RS_SUM_AMOUNT = RS_BUCKETS, RS_SUMS };

typedef struct rs_interval_row {
    rs_time start;
    rs_time length;
    int64_t weight;
} rs_interval_row;

static inline int64_t rs_weight(unsigned bucket, int64_t amount)
{
    return amount * RS_BUCKETS + bucket;
}

static inline unsigned rs_weight_bucket(int64_t weight)
{
    return (unsigned)((uint64_t)weight % RS_BUCKETS);
}

static inline uint64_t rs_weight_amount(int64_t weight)
{
    return (uint64_t)weight / RS_BUCKETS;
}

static inline rs_time rs_interval_end(const rs_interval_row *row)
{
    return row->start + row->length;
}

typedef struct rs_state_row {
    rs_interval_row interval;
    int64_t region;
} rs_state_row;

typedef struct rs_visit_row {
    rs_interval_row interval;
    int64_t region;
    int64_t folded;    /* calls besides the first that the tracer folded into this visit */
    int64_t recursive; /* 1 within another visit to the same region */
    int64_t site;      /* its place in the source plus one, or 0 */
} rs_visit_row;

typedef struct rs_wait_row {
    rs_interval_row interval;
    int64_t waited_for; /* a location */
    int64_t region;     /* of the call that waits */
} rs_wait_row;

typedef struct rs_message_row {
    rs_time time;
    rs_time flight; /* received minus sent */
    int64_t peer;   /* the location at the other end */
    int64_t tag;
    int64_t bytes;
    int64_t communicator; /* its number; negative for one that the catalogue does not list */
    /* 0 unless this end is nonblocking. Of a send, how much later the call that completes it is entered; of a receive,
     * how much earlier the call that posts it was. */
    rs_time pending;
} rs_message_row;

/* One member's part in a barrier or collective transfer. */
typedef struct rs_collective_row {
    rs_time time;         /* when the last member entered */
    int64_t communicator; /* as a message's, and different for any two */
    int64_t instance;     /* counts up from 0 on each communicator */
    rs_time lead;         /* how long before the last this member entered */
    int64_t kind;         /* rs_collective_kind */
    int64_t root;         /* a rank, or -1 */
    int64_t bytes;        /* that this member sends; 0 where the format does not tell */
    int64_t region;       /* of the call that begins it */
    rs_time spent;        /* in the call that completes it, which is that one unless it is nonblocking */
    rs_time waiting;      /* the part of that before the members that this one needs have entered */
    rs_time pending;      /* from this member's entry to that of the call that completes it */
} rs_collective_row;

/* A one-sided or a file operation. */
typedef struct rs_access_row {
    rs_time time; /* when its call was entered */
    int64_t region;
    int64_t kind;   /* rs_access_kind */
    int64_t target; /* a rank, or -1 */
    int64_t bytes;
} rs_access_row;

/* As rs_counted_calls. */
typedef struct rs_counted_row {
    rs_time time;
    rs_time length;
    int64_t region;
    int64_t host;
    int64_t calls;
    rs_time inclusive;
    rs_time exclusive;
    rs_time shortest;
    rs_time longest;
} rs_counted_row;

/* MPI_Finalize needs every rank, whatever the tracer says of it. */
#define RS_FINALIZE_COMMUNICATOR UINT64_MAX

/* A rank's collective calls on a communicator are numbered in series. Not every tracer logs those that set up. */
typedef enum rs_call_series {
    RS_CALLS_TRANSFER,
    RS_CALLS_SETUP,
    RS_CALLS_NONE /* it is just a member */
} rs_call_series;

/* What the MPI call that a location ends in still lacks. Each kind names the fields that it sets. */
typedef enum rs_need_kind {
    RS_NEED_CALL,       /* region, amount (1 if recording was off): the location ends in this call */
    RS_NEED_MESSAGE,    /* peer (RS_NONE for any), tag (negative for any), communicator: none such was sent */
    RS_NEED_RECEIVE,    /* peer, tag, communicator, amount (bytes), region (of the send): no receive was posted */
    RS_NEED_PROGRESS,   /* the same, but a receive was posted and has not completed */
    RS_NEED_COLLECTIVE, /* peer (a root that all need, or RS_NONE), communicator, series, amount (calls before), members
                         */
    /* communicator, series, amount (calls): how far this rank got, on each communicator that some need names. */
    RS_NEED_ATTENDANCE,
    /* peer, tag, communicator, amount (bytes), members (1 if a receive was posted): a send that was never received,
     * though no call waits for it. Even a run that finished may have these. Only the first few to each rank are kept.
     */
    RS_NEED_DELIVERY,
    RS_NEED_RECORDING, /* no field: the location ends with recording off, so its last calls are not known */
    RS_NEED_LOCK,      /* communicator, peer, tag: as RS_EVENT_LOCK */
} rs_need_kind;

typedef struct rs_need_row {
    rs_time time; /* when the call or the operation began */
    int64_t kind;
    int64_t region;
    int64_t peer; /* a rank */
    int64_t tag;
    int64_t communicator;
    int64_t series;
    int64_t amount;
    int64_t members;
} rs_need_row;

/* A counter's sample, with sums from the first sample up to it. All but the time are the bits of doubles. */
typedef struct rs_sample_row {
    rs_time time;
    int64_t value;
    int64_t growth;
    int64_t integral; /* of the value, over seconds */
} rs_sample_row;

typedef union rs_real_field {
    double real;
    int64_t bits;
} rs_real_field;

static inline double rs_real_of(int64_t bits)
{
    return (rs_real_field){.bits = bits}.real;
}

static inline int64_t rs_bits_of(double real)
{
    return (rs_real_field){.real = real}.bits;
}

/* One region's sums over a run of visits, or of states, which have only a total. */
typedef struct rs_digest_row {
    int64_t key;
    int64_t region;
    int64_t count;
    int64_t folded;
    rs_time total;
    rs_time recursive; /* the part of the total within another visit to the region */
    rs_time shortest;
    rs_time longest;
} rs_digest_row;

/* What a mix of ranks adds up. The first measures are the time in each rs_activity. */
typedef enum rs_measure {
    RS_MEASURE_TONE = RS_SUM_AMOUNT, /* time computing, times its tone */
    RS_MEASURE_WAITING,
    RS_MEASURE_CAUSED,
    RS_MEASURE_MESSAGES,
    RS_MEASURE_COLLECTIVES,
    RS_MEASURES,
} rs_measure;

typedef struct rs_tile_row {
    rs_time start;
    int64_t sums[RS_MEASURES];
    rs_time peak;    /* the most waiting that one location caused */
    int64_t culprit; /* that location */
} rs_tile_row;

/* The index keeps this many of the most abnormal states. */
enum { RS_ABNORMAL_LIMIT = 1 << 18 };

typedef struct rs_abnormal_row {
    rs_time start;
    rs_time length;
    int64_t location;
    int64_t region;
    rs_time excess; /* of its own time, without waiting, over the typical */
    rs_time typical;
} rs_abnormal_row;

/* The fields in a row of that kind. */
static inline size_t rs_track_columns(rs_track_kind kind)
{
    static const size_t columns[] = {
        [RS_TRACK_STATES] = RS_COLUMNS_OF(rs_state_row),      [RS_TRACK_WAITS] = RS_COLUMNS_OF(rs_wait_row),
        [RS_TRACK_CAUSED] = RS_COLUMNS_OF(rs_interval_row),   [RS_TRACK_SENT] = RS_COLUMNS_OF(rs_message_row),
        [RS_TRACK_RECEIVED] = RS_COLUMNS_OF(rs_message_row),  [RS_TRACK_COLLECTIVES] = RS_COLUMNS_OF(rs_collective_row),
        [RS_TRACK_LANE] = RS_COLUMNS_OF(rs_visit_row),        [RS_TRACK_DIGESTS] = RS_COLUMNS_OF(rs_digest_row),
        [RS_TRACK_TILES] = RS_COLUMNS_OF(rs_tile_row),        [RS_TRACK_ABNORMAL] = RS_COLUMNS_OF(rs_abnormal_row),
        [RS_TRACK_NEEDS] = RS_COLUMNS_OF(rs_need_row),        [RS_TRACK_SAMPLES] = RS_COLUMNS_OF(rs_sample_row),
        [RS_TRACK_SETUPS] = RS_COLUMNS_OF(rs_collective_row), [RS_TRACK_ACCESSES] = RS_COLUMNS_OF(rs_access_row),
        [RS_TRACK_COUNTED] = RS_COLUMNS_OF(rs_counted_row),
    };
    return columns[kind];
}

static inline bool rs_track_holds_intervals(rs_track_kind kind)
{
    return kind <= RS_TRACK_CAUSED || kind == RS_TRACK_LANE;
}
