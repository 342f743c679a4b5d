/* A statistic. Each is one constant descriptor in the table of modules/modules.h.
 *
 * Most modules merge. The host cuts the chosen ranks into shards, gives each shard a state of its own, feeds it the
 * inputs that the module needs, and merges the states in order of rank. The others follow what ranks do to each other,
 * or take several passes, and read the index themselves. No result may depend on the number of threads. */
#pragma once

#include "base/map.h"
#include "base/option.h"
#include "base/progress.h"
#include "reduce/filter.h"
#include "reduce/options.h"
#include "reduce/ranks.h"
#include "reduce/table.h"
#include "trace/store/index.h"

/* The rows that a module can be fed. Intervals are clipped to the window. A filter drops visits together with their own
 * states and waits, and totals hold what is left. */
typedef enum rs_feed {
    RS_FEED_TOTALS,      /* one rs_totals_row for each rank's main thread, at a cost that the events do not change */
    RS_FEED_VISITS,      /* rs_visit_row */
    RS_FEED_STATES,      /* rs_state_row */
    RS_FEED_MESSAGES,    /* rs_message_row, as sent */
    RS_FEED_COLLECTIVES, /* rs_collective_row */
    /* rs_digest_row. A module that needs these gets them in place of most of its visits and states, so that its cost
     * hardly grows with the events. */
    RS_FEED_VISIT_DIGESTS,
    RS_FEED_STATE_DIGESTS,
    RS_FEED_WAITS,       /* rs_wait_row */
    RS_FEED_WAIT_TOTALS, /* one rs_wait_totals_row for each location, as cheap as the totals */
    RS_FEED_ACCESSES,    /* rs_access_row */
    RS_FEED_COUNTED,     /* rs_counted_row: those whose calls all lie in the window, since totals cannot be clipped */
    RS_FEED_LOCATIONS, /* a batch without rows for each location: the module reads its tracks and applies the filter */
} rs_feed;

#define RS_NEEDS(input) (1U << RS_FEED_##input)

typedef struct rs_totals_row {
    rs_time useful; /* outside MPI and the tracer's own work */
    rs_time mpi;
} rs_totals_row;

typedef struct rs_wait_totals_row {
    rs_time waiting[RS_WAIT_KINDS];
} rs_wait_totals_row;

/* Rows of one location. A rank's batches come together, and the ranks in rising order. */
typedef struct rs_batch {
    rs_feed input;
    uint32_t rank;
    size_t count;
    const void *rows;
    uint32_t location;
    rs_time cut_from_first; /* what clipping to the window took off the first interval, and off the last */
    rs_time cut_from_last;
} rs_batch;

typedef struct rs_reduction {
    rs_index *index;
    rs_window window;
    const rs_rank_set *ranks;
    const char *option;      /* read it with rs_option_is and its kin */
    const rs_filter *filter; /* null for none. What the host feeds has passed it, and `ranks` has too */
    unsigned threads;
    rs_progress *progress;
    rs_rows_sink *sink;
    void *context;               /* the sink's */
    struct rs_script_loan *loan; /* may be null */
} rs_reduction;

/* The parts into which a series cuts its window, unless it is told otherwise. */
enum { RS_DEFAULT_BINS = 20 };

/* How a merging module is to be run. */
typedef struct rs_plan {
    unsigned needs;
    /* For a table with many rows a rank: the host finishes so many ranks at a time, each round with new states, and
     * passes their rows on. 0 for all at once. */
    uint32_t ranks_a_round;
} rs_plan;

typedef struct rs_module {
    const char *name;
    const char *help;
    const rs_option *options; /* may be null */
    /* The RS_FILTER_ subjects that it honours. 0 stands for those of its needs, and for regions if it has `run`. The
     * host always applies RS_FILTER_RANKS, so that flag alone says that no other term has an effect. */
    unsigned filters;
    unsigned needs;
    rs_plan (*plan)(const char *option); /* in place of `needs`, where the options decide */
    size_t state_size;                   /* a state begins as zero bytes */

    /* May be null. What a trace is without, to follow "has no", if that leaves the table without meaning; or null. */
    const char *(*lacks)(const rs_summary *summary);
    uint32_t misses;      /* the RS_LACKS_ flags that its table is the poorer for */
    const char *if_empty; /* may be null: a sentence that says what it means that there is no row */

    /* Adds the table's columns. It may read only the job's options: there may be no trace yet. */
    void (*describe)(const rs_reduction *job, rs_table *table);

    /* A module that has `finish` sums into its state, and gets a null table here. One without it adds rows to the table
     * as it goes; they are passed on in parts, and it runs as one shard. */
    void (*consume)(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table);
    void (*merge)(void *state, const void *later);
    void (*finish)(void *state, const rs_reduction *job, rs_table *table);
    void (*release)(void *state); /* may be null */

    /* In place of `needs` and the four above. A table that grows with the trace calls rs_reduction_pass_on as it goes.
     */
    bool (*run)(const rs_reduction *job, rs_table *table, rs_error *error);
} rs_module;

/* The `release` of a module whose state is one map. */
static inline void rs_module_release_map(void *state)
{
    rs_map_release(state);
}

static inline rs_value rs_time_value(rs_time_sum time)
{
    return (rs_value){.number = (double)time / (double)RS_SECOND};
}

/* Null after the last. */
const rs_module *rs_module_at(size_t index);

/* Null, with a suggestion, if there is none of that name. */
const rs_module *rs_module_find(const char *name, rs_error *error);
