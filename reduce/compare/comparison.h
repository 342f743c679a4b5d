/* Sets runs side by side. The first is the base, and a change is that of the last against it.
 *
 * Times are means over a run's ranks, so that runs of any size can be compared. */
#pragma once

#include "reduce/query/source.h"

/* The row of the waits that runs with OpenMP threads add. */
#define RS_IDLE_THREAD "idle thread"

/* What is kept of a run, so that only one trace is open at a time. */
typedef struct rs_compared_run {
    const char *name;
    rs_window window;
    uint32_t ranks;
    uint64_t threads; /* OpenMP's, over all ranks; as many as the ranks if the trace shows none */
    double openmp;    /* their efficiency, or NAN */
    double idle;      /* their idle seconds, while their main threads are outside MPI */
    bool simulated;
    bool complete; /* otherwise its runtime is that of a part, and says nothing of its speed */
    rs_table efficiency;
    rs_table profile;
    double waiting[RS_WAIT_KINDS]; /* seconds over all ranks; NAN if the trace cannot tell */
} rs_compared_run;

typedef enum rs_compared_table {
    RS_COMPARED_RUNS,
    RS_COMPARED_REGIONS, /* by falling size of the change, as is the next */
    RS_COMPARED_WAITS,
    RS_COMPARED_TABLES,
} rs_compared_table;

typedef struct rs_comparison {
    bool weak;          /* the work grows with the ranks and their threads. Set it before finishing */
    bool hides_threads; /* a run had OpenMP threads that were not measured, so no run's are counted */
    RS_ARRAY(rs_compared_run) runs;
    rs_table tables[RS_COMPARED_TABLES];
    rs_arena headings;
} rs_comparison;

/* The modules that measure a run. */
typedef enum rs_compared_part {
    RS_PART_EFFICIENCY,
    RS_PART_PROFILE,
    RS_PART_WAITS,
    RS_PART_THREADS,
    RS_COMPARED_PARTS
} rs_compared_part;

/* The query for one, within the window, ranks and filter of `scope`. */
rs_query rs_comparison_query(const rs_query *scope, rs_compared_part part);

/* Adds a run from the answers to those queries, which it copies. `name` must outlive the comparison. */
void rs_comparison_take(rs_comparison *comparison, const char *name, const rs_summary *summary,
                        const rs_answer *const answers[RS_COMPARED_PARTS]);

/* Asks those queries, and adds the run. */
bool rs_comparison_add(rs_comparison *comparison, const char *name, rs_source *source, const rs_query *scope,
                       rs_error *error);

/* Fills the tables. There must be a run. */
void rs_comparison_finish(rs_comparison *comparison);
void rs_comparison_release(rs_comparison *comparison);

/* Whether any run shows OpenMP threads. */
bool rs_comparison_has_threads(const rs_comparison *comparison);

/* What perfect scaling does to a rank's time, from the base to that run. */
double rs_comparison_ideal_factor(const rs_comparison *comparison, size_t run);
