/* What an indexed trace is, without its events. */
#pragma once

#include "trace/model.h"
#include "trace/problems.h"

/* What indexing did about receives before their sends. All is zero if it moved no time. */
typedef struct rs_clock_repair {
    uint64_t messages; /* that were backward before; those that still are stay among the problems */
    uint64_t barriers;
    rs_time largest_shift;
    int64_t largest_stretch_ppb; /* the most that an interval on one rank grew or shrank, apart from the jumps */
    uint64_t jumps;              /* rises of a rank's shift that had no room to be spread out */
    rs_time largest_jump;
} rs_clock_repair;

typedef struct rs_summary {
    char format[16];
    uint32_t rank_count;
    uint32_t location_count;
    uint32_t region_count;
    uint32_t site_count;
    rs_run_facts facts;
    rs_clock_repair repair;
    rs_time duration;
    rs_time init;      /* when the last rank left MPI_Init, or -1 */
    rs_time finalize;  /* when the last rank entered MPI_Finalize, or -1 if not all that began did */
    rs_window covered; /* the part that every rank recorded, where a limit or a full disk cut the run; else all */
    uint64_t events;
    uint64_t visits;
    uint64_t messages;
    uint64_t message_bytes;
    uint64_t collectives;
    uint64_t counted_calls; /* of which only totals were kept */
    uint64_t series;        /* of samples: one for each counter and thread or sensor */
    uint64_t problems[RS_PROBLEM_COUNT];
    rs_missing_files missing;
} rs_summary;

/* Whether events that took place are lost. */
static inline bool rs_summary_lacks_events(const rs_summary *summary)
{
    const uint64_t *problems = summary->problems;
    return problems[RS_PROBLEM_CUT_STREAMS] || problems[RS_PROBLEM_MISSING_STREAMS] || problems[RS_PROBLEM_LOST_EVENTS];
}

/* False if a rank never finished, or its end is lost. */
static inline bool rs_summary_complete(const rs_summary *summary)
{
    return !summary->problems[RS_PROBLEM_UNFINISHED_RANKS] && !rs_summary_lacks_events(summary);
}

/* The texts in these come from the trace: any bytes but zero. They last as long as it is open. */

typedef struct rs_region {
    const char *name;
    const char *group;
    rs_activity activity;
    float tone;     /* from 0 to 1 */
    bool visited;   /* tracers define many regions that a program never enters */
    uint64_t calls; /* by all ranks in the whole trace */
    uint32_t place; /* in the source, or RS_NONE */
} rs_region;

/* Communicators are numbered from 0: those that the trace defines, and then the others in order of their first use. */
typedef struct rs_communicator_facts {
    const char *name; /* "comm3" for number 3 if the trace gives none; empty if there is no such communicator */
    uint32_t size;
    uint32_t run_count;
    const rs_rank_run *runs; /* its members, rising */
} rs_communicator_facts;

typedef struct rs_location {
    const char *name;
    const char *node; /* empty if unknown */
    uint32_t rank;
    uint32_t depths;  /* how deep its calls nest */
    rs_window extent; /* its first and last event */
} rs_location;

/* A rank's locations are numbered in a row, and the first is its main thread. */
typedef struct rs_rank {
    uint32_t first_location;
    uint32_t location_count;
} rs_rank;
