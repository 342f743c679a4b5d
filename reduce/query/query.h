/* The questions that everything above reduce/ asks of a trace, and their answers.
 *
 * Both are plain values, so they can cross a pipe. An answer's size is bounded by the query and never by the trace.
 * Times count from the trace's first event. A window may reach outside the trace, where there is nothing.
 *
 * Every kind that answers with events or their sums reads `filter`, and those that pictures are made of `highlight`
 * too. Messages, collectives and oddities that fail either are left out. Visits and states stay, and are marked as
 * muted. */
#pragma once

#include <math.h>

#include "reduce/options.h"
#include "reduce/query/metric.h"
#include "reduce/query/step_grid.h"
#include "reduce/query/subject.h"
#include "reduce/ranks.h"
#include "reduce/table.h"
#include "reduce/terms.h"
#include "reduce/topology/floor_plan.h"

/* Each kind names the fields that it reads besides `window`, and the part of the answer that it fills. */
typedef enum rs_query_kind {
    /* ranks, first, count, rows, ranks_a_row, columns -> cells. Each rank shows its main thread. Row r holds the
     * positions from first + r * rs_query_ranks_a_row on. Over many ranks, ask with rs_query_align_rows. */
    RS_QUERY_GRID,
    /* location, rows, columns -> cells. Row 0 is the location as a grid shows it, and row 1 + d its calls at depth d.
     */
    RS_QUERY_LANES,
    /* ranks, first, count, shortest, limit -> spans: what each rank's main thread does, innermost call by innermost
     * call, a call's waiting being a span of its own. */
    RS_QUERY_STATES,
    /* location, rows, shortest, limit -> spans: the location's states, and its whole visits at depths below rows - 1.
     */
    RS_QUERY_CALLS,
    /* ranks, first, count, limit, ranks_a_row, columns -> messages: those in flight in the window with an end on one of
     * the ranks. If more than `limit` are, or thousands of locations would have to be searched, the answer is
     * truncated: none is listed, `total` says about how many there are, and `bundles` hold them. */
    RS_QUERY_MESSAGES,
    /* location -> spans: the visits that hold the instant window.from, outermost first, then the state at it. */
    RS_QUERY_POINT,
    /* ranks, module, option, limit -> table: the first rows of the module's table. The cost of `profile` and
     * `ranks` follows the ranks; the others read every message in the window. */
    RS_QUERY_MODULE,
    /* ranks, first, count, rows, columns, limit -> oddities: the most abnormal state of each cell of that grid that has
     * one, on any of a rank's locations, the worst first. It also reads folds_habits. */
    RS_QUERY_ABNORMAL,
    /* ranks, pipeline, output, filter, limit -> table: the first rows of one of the pipeline's nodes. */
    RS_QUERY_PIPELINE,
    /* ranks, first, count, rows, ranks_a_row, columns, metric -> values, scale: the cells of that grid. A pipeline's
     * metric is computed for all ranks within `bounds`, under the filter, and kept for later queries. */
    RS_QUERY_METRIC,
    /* columns -> spans: the legs of the critical path that are half a column long or more, in order. If that leaves
     * out much, each column has the location of its longest leg instead. Unless they are all, it is `estimated`. */
    RS_QUERY_PATH,
    /* location, limit -> spans: the location's longest wait in the window, if it waits for a fair part of that; then
     * the wait that made the other side late, and so on; and last, with no `waiting`, the cause. */
    RS_QUERY_CHAIN,
    /* ranks, placing -> plan, iteration: where all ranks of the trace stand. It costs a sample of each rank's messages.
     */
    RS_QUERY_PLAN,
    /* As RS_QUERY_MESSAGES, but its bundles keep the distances that messages go, however many ranks a row holds. A
     * bundle is what a row sends in one column, either to one row far off, or in one direction over distances that
     * are within a factor of two. Its ends are the least ranges that hold those of its messages, and its example is
     * the first of them. Rows are doubled until there are at most `limit` bundles, or one row. Bundles are in no
     * order, and hold only messages between the positions asked about. */
    RS_QUERY_CHORDS,
    /* ranks, first, count, limit -> collectives: those of the ranks whose last member enters in the window, in order.
     * If there are more than `limit`, none is listed. Of over 1,024 ranks a sample is read, and it is `estimated`. */
    RS_QUERY_COLLECTIVES,
    /* ranks, first, count, rows, ranks_a_row, columns, first_step, step_count, limit -> steps: the logical steps that
     * any of the ranks takes in the window, in at most `columns`. With a limit also -> step_messages: those with an end
     * in the grid, or none if they are more. The first such query sweeps the trace, and later ones use its result. */
    RS_QUERY_STEPS,
    /* ranks, first, count, limit -> strays: the earliest of the ranks' sends that were never received, and of the
     * receives that they hang in, which began before the window's end. */
    RS_QUERY_STRAYS,
    /* ranks, columns -> markers: the first of each column, among those of the ranks and of the whole run, in order. */
    RS_QUERY_MARKERS,
    /* ranks, first, count, ranks_a_row, columns, limit -> spans: the runs of columns in which recording was off at all,
     * on the main thread of each row's first rank. */
    RS_QUERY_GAPS,
    /* ranks, filter -> chosen: those that pass the terms about ranks, which may be none. It reads no event. */
    RS_QUERY_RANKS,

    /* The rest are about single events. Each gives a `result`, of a type of reduce/search/results.h. */

    /* ranks, sought.text -> rs_hits: what the text may mean, with the number of matches of each. */
    RS_QUERY_HITS,
    /* ranks, sought, subject, backward -> rs_match: the first match after the subject, or the last before it. */
    RS_QUERY_MATCH,
    /* ranks, sought -> rs_found: the visit with the most time in the window. */
    RS_QUERY_LONGEST,
    /* ranks -> rs_found: the wait with the most time in the window. It reads every wait there. */
    RS_QUERY_WORST_WAIT,
    /* ranks, subject -> rs_likeness: how a visit stands among those to its region. */
    RS_QUERY_LIKENESS,
    /* subject, backward -> rs_found: the next message or collective of the subject's location, or else its next state.
     */
    RS_QUERY_NEIGHBOUR,
    /* subject -> rs_details. It reads neither the window nor the filter. */
    RS_QUERY_DETAILS,
    /* place -> rs_snippet: the lines of source there. */
    RS_QUERY_SNIPPET,
} rs_query_kind;

/* The option with which `efficiency` costs only the ranks. */
#define RS_WITHOUT_REPLAY "replay=no\n"

enum { RS_QUERY_CELL_LIMIT = 1 << 24, RS_QUERY_TEXT_SIZE = 32, RS_BUNDLES_A_STEP = 80, RS_ODDITY_HABIT = 4 };

typedef struct rs_query {
    rs_query_kind kind;
    rs_window window;
    const rs_rank_set *ranks; /* must outlive the query and its answer */
    uint32_t first;           /* the positions in `ranks` that are asked about */
    uint32_t count;
    uint32_t location;
    uint32_t rows;
    uint32_t ranks_a_row; /* 0 for count / rows, rounded up */
    uint32_t columns;     /* equal parts of the window, as rs_window_edge cuts it */
    uint32_t omits;       /* RS_OMIT_ flags: the parts of a grid's cells that are not needed, and mean nothing */
    uint32_t limit;       /* the most spans, messages or rows wanted */
    rs_time shortest;     /* shorter spans are left out, which makes the cost depend on the window's length in these */
    /* A location that is abnormal in one region RS_ODDITY_HABIT times or more, by a like excess, gives only the worst
     * of those, and the order is that of rs_oddity_weight. So a slow rank does not crowd out a single delay. */
    bool folds_habits;
    bool exact; /* cells never come from tiles, however long that takes */
    char module[RS_QUERY_TEXT_SIZE];
    char option[RS_OPTIONS_SIZE];   /* as rs_options_set writes them */
    char filter[RS_FILTER_SIZE];    /* as rs_terms_add writes it */
    char highlight[RS_FILTER_SIZE]; /* further terms, which change no figure: no table, no value and none of `cells` */
    /* For a grid or lanes: terms of the form KEY=NAMES about visits, each of which gets its part of the cells. A visit
     * belongs to the first that it passes. Each costs as much as a highlight. */
    char dyes[RS_FILTER_SIZE];
    uint32_t dye_tag; /* the asker's own, which the answer's query hands back */
    rs_flow_text pipeline;
    char output[RS_NODE_NAME_SIZE]; /* empty for the pipeline's own choice */
    rs_metric metric;
    rs_placing placing;
    rs_window bounds; /* empty for the whole trace */
    uint32_t first_step;
    uint32_t step_count; /* 0 for those of the window */
    rs_subject subject;
    rs_sought sought;
    bool backward;
    uint32_t place; /* in the source */
} rs_query;

/* The most rows, up to `wanted`, that `count` ranks fill evenly. */
static inline uint32_t rs_query_rows(uint32_t count, uint32_t wanted)
{
    uint32_t ranks_a_row = (count + wanted - 1) / wanted;
    return (count + ranks_a_row - 1) / ranks_a_row;
}

static inline uint32_t rs_query_ranks_a_row(const rs_query *query)
{
    return query->ranks_a_row ? query->ranks_a_row : RS_MAX((query->count + query->rows - 1) / query->rows, 1);
}

/* Cuts a query's positions into about `wanted` rows at most, of a power of two each, and widens them to whole rows.
 * Such rows cost the same for any number of ranks, and hold the same ranks however the view is panned. */
void rs_query_align_rows(rs_query *query, uint32_t wanted);

/* The mix of a row's ranks during a column's time. It is exact unless that would take long. Then it comes from tiles,
 * which blur a column's edges by less than its own length, or twice that in a large grid, and may understate a peak.
 * Under a filter it is always exact, and costs every row in the window. */
typedef struct rs_cell {
    /* Shares of the cell, which sum to 1 less the part in which a rank had not begun or had ended. */
    float computing;
    float mpi; /* in MPI and not waiting */
    float waiting;
    float unrecorded; /* the tracer's own work, and gaps */
    float muted;      /* what the filter leaves out of those four */
    float tone;       /* the mean tone of the computing part, from 0 to 1 */
    /* Waiting caused: the mean number of locations that were waiting for the row's ranks. A wait for a rank that is
     * itself waiting at that moment is passed along the chain. Over all ranks it equals the waiting suffered. */
    float caused;
    float caused_peak; /* the largest part of `caused` that one rank has */
    uint32_t culprit;  /* that rank, or RS_NONE */
    float messages;    /* sent by the row's ranks */
    float collectives; /* collective calls that they completed: one over all ranks counts once a rank */
} rs_cell;

/* The share in which the ranks ran and the filter keeps what they did. */
static inline float rs_cell_kept(const rs_cell *cell)
{
    return cell->computing + cell->mpi + cell->waiting + cell->unrecorded;
}

/* The part of a shown cell's shares that belongs to one dye. */
typedef struct rs_dyed {
    float computing;
    float mpi;
} rs_dyed;

/* A visit, or a state: a stretch in which one thing happens. Not clipped to the window. */
typedef struct rs_span {
    rs_time start;
    rs_time end;
    uint32_t location;
    uint32_t region; /* a state's may be one of the unnamed regions of model.h */
    uint32_t depth;  /* of a visit, from 0; RS_NONE for a state */
    /* The waiting that is a state, or the first waiting within an MPI visit. `waiting` is 0 if there is none. */
    rs_wait_kind wait_kind;
    uint32_t waited_for; /* a rank, or RS_NONE */
    rs_time waiting;
    bool muted;    /* the filter or the highlight leaves it out */
    rs_time since; /* of a state that is the waiting or the working part of a call: where the first such part starts */
} rs_span;

typedef struct rs_message {
    rs_time sent;
    rs_time received;
    uint32_t sender; /* locations */
    uint32_t receiver;
    uint64_t bytes;
    int32_t tag;
    uint32_t communicator; /* for rs_source_communicator */
} rs_message;

/* One end of a message that has no other. */
typedef struct rs_stray {
    rs_time since;
    uint32_t rank;
    uint32_t peer;  /* a rank, or RS_NONE for any */
    uint64_t bytes; /* 0 for a receive */
} rs_stray;

typedef struct rs_step_message {
    rs_message message;
    uint32_t sent_at; /* steps */
    uint32_t received_at;
} rs_step_message;

typedef struct rs_bundle_end {
    uint32_t first; /* positions in the query's ranks */
    uint32_t count;
    rs_window time;  /* from the first send or receive to the last */
    rs_time example; /* that of the message nearest the step's middle: a time at which there truly is one */
} rs_bundle_end;

/* The messages from one row of ranks to another that are sent in one step of time.
 *
 * Steps and rows count from time 0 and position 0, so panning changes no bundle. A step is the least power of two that
 * is no shorter than a column. A row holds ranks_a_row positions (0 for all), doubled until no step has more than
 * RS_BUNDLES_A_STEP bundles. The positions before those asked about are one more row, as are those after; what they
 * send belongs to the step in which it is received. */
typedef struct rs_bundle {
    rs_window step;
    rs_bundle_end senders;
    rs_bundle_end receivers;
    double messages; /* whole numbers, unless they are estimates */
    double bytes;
} rs_bundle;

enum { RS_COLLECTIVE_SECTORS = 64 };

/* A collective, as far as the ranks asked about take part in it. */
typedef struct rs_collective {
    rs_time first_entered;
    rs_time last_entered; /* of all its members */
    uint32_t first_location;
    uint32_t region; /* that the first is in */
    uint32_t members;
    uint64_t sectors; /* a bit for each equal part of the positions that holds a member */
    rs_collective_kind kind;
    uint32_t root;         /* a rank, or RS_NONE */
    uint32_t communicator; /* for rs_source_communicator */
    uint64_t bytes;        /* that the members send; 0 where the trace does not tell */
} rs_collective;

/* A state whose own time, without its waiting, is far above that of its like. */
typedef struct rs_oddity {
    rs_window time;
    uint32_t location;
    uint32_t region;
    rs_time excess;
    rs_time typical;  /* to within an eighth */
    uint32_t repeats; /* the others of its habit, which it stands for */
} rs_oddity;

/* How much it stands out: what a location does again and again is less of an event each time. */
static inline rs_time rs_oddity_weight(const rs_oddity *oddity)
{
    return oddity->excess / ((rs_time)oddity->repeats + 1);
}

/* An instant that the user named. */
typedef struct rs_marker {
    rs_time time;
    uint32_t location;                   /* RS_NONE for the whole run */
    uint32_t others;                     /* in its column, which it stands for */
    char name[RS_MARKER_NAME_LIMIT + 1]; /* any bytes but zero */
} rs_marker;

typedef struct rs_answer {
    rs_query query;         /* what it answers */
    uint64_t serial;        /* differs between any two answers of one source, for caches of what is made from them */
    rs_cell *cells;         /* query.rows rows of query.columns cells */
    float *values;          /* as many, NAN where there is none */
    rs_cell *highlights;    /* as many: the shares under the highlight too. Null unless that is about visits or ranks */
    RS_ARRAY(rs_dyed) dyed; /* as many for each of the dyes in turn */
    rs_metric_scale scale;
    RS_ARRAY(rs_span) spans;
    RS_ARRAY(rs_message) messages;
    RS_ARRAY(rs_stray) strays;
    RS_ARRAY(rs_bundle) bundles; /* by step, senders and receivers */
    RS_ARRAY(rs_bundle) stubs;   /* bundles whose other end is on ranks outside `ranks`. That end has a count of 0 */
    RS_ARRAY(rs_oddity) oddities;
    RS_ARRAY(rs_collective) collectives;
    RS_ARRAY(rs_marker) markers;
    rs_step_grid steps;
    RS_ARRAY(rs_step_message) step_messages;
    rs_table table;
    rs_rank_set chosen;
    rs_floor_plan plan;
    void *result;      /* of a query about single events */
    rs_time iteration; /* the mean length of one of the main loop; 0 without a loop */
    bool truncated;    /* there is more than query.limit */
    uint64_t total;    /* messages in the window */
    uint64_t sent;     /* those of them that the ranks asked about send in it, as `counts` has it; not of chords */
    bool estimated;    /* total and bundles come from a sample, as reading every message would take long */
} rs_answer;

/* The cells that give a picture its colours. */
static inline const rs_cell *rs_answer_shown_cells(const rs_answer *answer)
{
    return answer->highlights ? answer->highlights : answer->cells;
}

/* A metric's value as it colours a picture: none where nothing passes the highlight. */
static inline float rs_answer_shown_value(const rs_answer *answer, size_t number)
{
    return answer->highlights && rs_cell_kept(&answer->highlights[number]) == 0 ? NAN : answer->values[number];
}

bool rs_query_equal(const rs_query *one, const rs_query *other);
void rs_answer_destroy(rs_answer **answer);
