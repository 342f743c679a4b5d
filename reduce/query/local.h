/* Answers queries from an index on this machine: a function for each kind. The query has been checked. */
#pragma once

#include "base/progress.h"
#include "reduce/module.h"
#include "reduce/query/query.h"
#include "trace/store/track.h"

typedef struct rs_local_query {
    rs_index *index;
    const char *path;        /* of the trace */
    const char *code_folder; /* may be null */
    const rs_query *query;
    rs_answer *answer;
    unsigned threads;
    rs_progress *progress;
    uint64_t exact_budget; /* a grid that costs more rows than this is read from tiles */
    uint64_t memory;       /* bytes that a pipeline may hold */
    struct rs_dataset_cache *datasets;
    struct rs_step_shelf *steps;
    struct rs_script_loan *loan; /* may be null */
    const rs_filter *filter;     /* the query's, compiled */
    const rs_filter *shown;      /* the same with its highlight */
} rs_local_query;

/* Some tens of milliseconds. */
enum { RS_EXACT_BUDGET = 6 * 1000 * 1000 };

typedef bool rs_answerer(const rs_local_query *job, rs_error *error);

/* grid.c */
rs_answerer rs_answer_grid;
rs_answerer rs_answer_highlights; /* that part of a grid alone */
rs_answerer rs_answer_lanes;

/* spans.c */
rs_answerer rs_answer_states;
rs_answerer rs_answer_calls;
rs_answerer rs_answer_point;

/* abnormal.c */
rs_answerer rs_answer_abnormal;

/* messages.c */
rs_answerer rs_answer_messages;

/* collectives.c */
rs_answerer rs_answer_collectives;

/* markers.c */
rs_answerer rs_answer_markers;

/* gaps.c */
rs_answerer rs_answer_gaps;

/* routes.c */
rs_answerer rs_answer_path;
rs_answerer rs_answer_chain;

/* measure.c */
rs_answerer rs_answer_metric;

/* plan.c */
rs_answerer rs_answer_plan;

/* steps.c */
rs_answerer rs_answer_steps;

/* strays.c */
rs_answerer rs_answer_strays;

/* tables.c */
rs_answerer rs_answer_table;
rs_answerer rs_answer_ranks;
bool rs_stream_table(const rs_local_query *job, rs_rows_sink *sink, void *context, rs_error *error);

/* The query as a job for modules, with its filter compiled. */
bool rs_local_reduction(rs_reduction *run, const rs_local_query *job, rs_rows_sink *sink, void *context,
                        rs_error *error);
void rs_local_reduction_release(rs_reduction *run);

/* Whether the filter has a term about these RS_FILTER_ subjects, or drops a rank that is asked about. */
bool rs_local_sifts(const rs_local_query *job, const rs_filter *filter, unsigned subjects);

/* A row's communicator, as answers give it. */
static inline uint32_t rs_local_communicator(int64_t stored)
{
    return stored < 0 ? RS_NONE : (uint32_t)stored;
}

/* A row of the location's sends, or of its receives. */
static inline rs_message rs_local_message(rs_track_kind kind, uint32_t location, const rs_message_row *row)
{
    bool sent = kind == RS_TRACK_SENT;
    return (rs_message){
        .sent = sent ? row->time : row->time - row->flight,
        .received = sent ? row->time + row->flight : row->time,
        .sender = sent ? location : (uint32_t)row->peer,
        .receiver = sent ? (uint32_t)row->peer : location,
        .bytes = (uint64_t)row->bytes,
        .tag = (int32_t)row->tag,
        .communicator = rs_local_communicator(row->communicator),
    };
}

static inline bool rs_local_shows_message(const rs_local_query *job, rs_track_kind kind, uint32_t location,
                                          const rs_message_row *row)
{
    return !job->shown ||
           (kind == RS_TRACK_SENT ? rs_filter_keeps_message : rs_filter_keeps_received)(job->shown, location, row);
}

/* The rank at a position that counts from the query's first. */
static inline rs_rank rs_local_rank(const rs_local_query *job, uint32_t offset)
{
    return job->index->ranks[rs_rank_set_at(job->query->ranks, job->query->first + offset)];
}
