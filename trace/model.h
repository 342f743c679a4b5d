/* The vocabulary of a trace, shared by the readers, the store and everything above them. */
#pragma once

#include <string.h>

#include "base/units.h"

/* No rank, location or region. */
#define RS_NONE UINT32_MAX

/* As the root of a collective: a rank other than this one, which says so itself. */
#define RS_OTHER_RANK (UINT32_MAX - 1)

/* Input beyond these is refused. */
enum {
    RS_RANK_LIMIT = 1 << 22,
    RS_LOCATION_LIMIT = 1 << 22,
    RS_REGION_LIMIT = 1 << 21,
    RS_DEPTH_LIMIT = 1 << 16,
    RS_NAME_LIMIT = 1 << 16, /* bytes */
};

/* A marker is a named instant. Longer names are cut, and the markers beyond the limit are left out and counted. */
enum { RS_MARKER_NAME_LIMIT = 95, RS_MARKER_LIMIT = 1 << 18 };

/* A reader's times lie within this of zero, 36 years, so that their sums and differences fit. */
#define RS_TIME_LIMIT (INT64_C(1) << 60)

/* What time in a region is spent on. Waiting is the part of an MPI call that matching explains. */
typedef enum rs_activity {
    RS_ACTIVITY_COMPUTING,
    RS_ACTIVITY_MPI,
    RS_ACTIVITY_TRACER, /* the tracer's own work */
    RS_ACTIVITY_GAP,    /* recording was off */
} rs_activity;

/* Every trace has these regions, for the time that no visit explains. They are never visited. */
enum { RS_REGION_UNNAMED, RS_REGION_TRACER, RS_REGION_GAP, RS_FIRST_NAMED_REGION };

/* A computing region's tone, from 0 to RS_TONES - 1, follows from its name, and so is the same in every trace. */
enum { RS_TONES = 8 };

/* Where something stands in the program's source. */
typedef struct rs_code_place {
    const char *file;     /* as the trace names it: any bytes but zero */
    uint32_t first_line;  /* from 1 */
    uint32_t last_line;   /* 0 if unknown */
    const char *function; /* of a call site; otherwise null or empty */
} rs_code_place;

/* Whom the members of a collective need. */
typedef enum rs_collective_kind {
    RS_COLLECTIVE_NONE,
    RS_COLLECTIVE_BARRIER,    /* everyone */
    RS_COLLECTIVE_ALL_TO_ALL, /* everyone */
    RS_COLLECTIVE_ONE_TO_ALL, /* the root */
    RS_COLLECTIVE_ALL_TO_ONE, /* the root needs the others */
    RS_COLLECTIVE_SCAN,       /* the lower ranks */
    RS_COLLECTIVE_SETUP,      /* everyone; communicator creation and MPI_Finalize, which are not counted */
    RS_COLLECTIVE_NEIGHBOURS, /* its in-neighbours in the communicator's topology */
} rs_collective_kind;

enum { RS_COLLECTIVE_KINDS = RS_COLLECTIVE_NEIGHBOURS + 1 };

/* As a filter names it: "barrier", "all-to-all". Null for the kinds that the index does not list. */
static inline const char *rs_collective_kind_name(rs_collective_kind kind)
{
    static const char *const names[RS_COLLECTIVE_KINDS] = {NULL,         "barrier", "all-to-all", "one-to-all",
                                                           "all-to-one", "scan",    NULL,         "neighbours"};
    return names[kind];
}

/* What a one-sided or a file operation does with its bytes. */
typedef enum rs_access_kind {
    RS_ACCESS_PUT,
    RS_ACCESS_GET,
    RS_ACCESS_ACCUMULATE,
    RS_ACCESS_WRITE,
    RS_ACCESS_READ,
} rs_access_kind;

enum { RS_ACCESS_KINDS = RS_ACCESS_READ + 1 };

static inline const char *rs_access_kind_name(rs_access_kind kind)
{
    static const char *const names[RS_ACCESS_KINDS] = {"put", "get", "accumulate", "write", "read"};
    return names[kind];
}

/* What went by while recording was off. */
typedef enum rs_skip_kind { RS_SKIP_SENDS, RS_SKIP_RECEIVES, RS_SKIP_COLLECTIVES, RS_SKIP_SETUPS } rs_skip_kind;

/* Of a lock on a window. A release that a location ends with is of a lock that another one took. */
typedef enum rs_lock_mode { RS_LOCK_RELEASED, RS_LOCK_SHARED, RS_LOCK_EXCLUSIVE } rs_lock_mode;

/* The group of the regions that stand for the computation before a call site. */
#define RS_COMPUTATION_GROUP "computation"

static inline bool rs_leads_to_call(const char *group)
{
    return strcmp(group, RS_COMPUTATION_GROUP) == 0;
}

/* The group of the regions that stand for a thread's state outside any call, as Paraver has them. */
#define RS_STATE_GROUP "state"

/* Neighbouring ranks. */
typedef struct rs_rank_run {
    uint32_t first;
    uint32_t count;
} rs_rank_run;

/* In order of precedence, where one call waits for several things. */
typedef enum rs_wait_kind {
    RS_WAIT_LATE_SENDER,
    RS_WAIT_LATE_RECEIVER,
    RS_WAIT_COLLECTIVE,
    RS_WAIT_KINDS,
} rs_wait_kind;

/* What the samples of a counter say. */
typedef enum rs_counter_kind {
    RS_COUNTER_TOTAL,     /* how much so far, as of cycles */
    RS_COUNTER_INCREMENT, /* how much more */
    RS_COUNTER_LEVEL,     /* how high it stands, as of a temperature */
} rs_counter_kind;

static inline const char *rs_counter_kind_name(rs_counter_kind kind)
{
    return kind == RS_COUNTER_TOTAL ? "total" : kind == RS_COUNTER_INCREMENT ? "increment" : "level";
}

/* When an increment or a level holds. Between two points a level is taken to move evenly. */
typedef enum rs_counter_timing { RS_TIMING_POINT, RS_TIMING_SINCE_LAST, RS_TIMING_UNTIL_NEXT } rs_counter_timing;

enum { RS_GRID_DIMENSIONS = 3 };

/* A Cartesian grid of processes. Its cells are numbered as MPI does, with the last dimension running fastest. */
typedef struct rs_grid_shape {
    uint32_t dimensions; /* 0 for no grid */
    uint32_t periodic;   /* a bit for each dimension */
    uint32_t sizes[RS_GRID_DIMENSIONS];
} rs_grid_shape;

/* 0 for no grid, and for one with more cells than there can be ranks. */
static inline uint32_t rs_grid_cell_count(const rs_grid_shape *shape)
{
    uint64_t cells = shape->dimensions > 0;
    for (uint32_t dimension = 0; dimension < shape->dimensions && cells <= RS_RANK_LIMIT; dimension++)
        cells *= shape->sizes[dimension];
    return cells <= RS_RANK_LIMIT ? (uint32_t)cells : 0;
}

/* The parts of a mix of ranks that can be left out, which saves reading them. */
enum { RS_OMIT_CAUSED = 1, RS_OMIT_TRAFFIC = 2 };
/* The tone, the culprit and its part. It saves no reading, but half of what a grid takes to send. */
enum { RS_OMIT_NUANCES = 4 };

/* What a trace does not tell, though it has the calls. Recordings store these bits. */
enum {
    RS_LACKS_SIZES = 1,        /* of messages */
    RS_LACKS_TAGS = 2,         /* likewise */
    RS_LACKS_POSTINGS = 4,     /* when nonblocking receives were posted, and nonblocking sends completed */
    RS_LACKS_MEMBERS = 8,      /* of collectives, which are taken to be all ranks */
    RS_LACKS_ROOTS = 16,       /* of collectives */
    RS_LACKS_COLLECTIVES = 32, /* their members, and they cannot be all ranks */
    RS_LACKS_MESSAGES = 64,    /* of some function that sends */
    RS_LACKS_THREADS = 128,    /* that never communicate, which a prediction leaves out */
};

/* Those that bear on who waited for whom. */
#define RS_LACKS_FOR_WAITS \
    (RS_LACKS_POSTINGS | RS_LACKS_MEMBERS | RS_LACKS_ROOTS | RS_LACKS_COLLECTIVES | RS_LACKS_MESSAGES)

/* What is known about a run apart from its events. */
typedef struct rs_run_facts {
    /* Where ranks outnumbered the cores that they could run on: the worst such node. Otherwise both are zero. */
    uint32_t sharing_ranks;
    uint32_t shared_cores;
    uint32_t simulated;      /* 1 if no program ran */
    uint32_t totals_only;    /* 1 if calls were counted from the start, and never traced */
    uint32_t unseen_threads; /* ranks with OpenMP threads that the tracer could not follow */
    uint32_t event_cost_ps;  /* what the tracer measured for writing an entry or an exit; 0 if unknown */
    /* How the clocks of several nodes or time namespaces were laid against that of rank 0. */
    uint32_t clocks;          /* 0 if there is only one */
    uint32_t measured_clocks; /* of the others, those whose offset was measured and corrected */
    rs_time largest_offset;
    rs_time offset_uncertainty;
    int64_t largest_drift_ppb;
    rs_time guessed_unit; /* of the file's times, if it states none and the user gave none */
    uint32_t lacks;
    uint32_t by_thread; /* 1 if each rank stands for one thread of the run */
    /* In an index, these two count from its first event. */
    rs_time time_of_day; /* of a recording that is still a folder: at its time 0, since 1970. Otherwise 0 */
    rs_time stopped;     /* when the launcher of an unfinished run ended; or 0 */
} rs_run_facts;
