/* A metric: a quantity by rank and time, to which a height, a colour or a sound can be bound. RS_QUERY_METRIC measures
 * one. */
#pragma once

#include "reduce/flow/flow.h"

typedef enum rs_metric_kind {
    RS_METRIC_CELLS, /* one that the cells of a grid hold */
    RS_METRIC_COUNTER,
    RS_METRIC_PIPELINE,
} rs_metric_kind;

enum { RS_METRIC_TEXT_SIZE = 128 };

typedef struct rs_metric {
    rs_metric_kind kind;
    char name[RS_METRIC_TEXT_SIZE]; /* its own, the counter's, or the node's */
    rs_flow_text pipeline;
} rs_metric;

/* Reads "waiting", "counter:NAME", "FILE.ini:NAME" or "SHIPPED:NAME". A pipeline with one metric needs no ":NAME". It
 * is read and checked now, and its text is put in the arena, which must outlive the metric. Whether the trace has a
 * counter shows only when it is asked for. */
bool rs_metric_resolve(rs_metric *metric, const char *name, rs_arena *arena, rs_error *error);

bool rs_metric_equal(const rs_metric *one, const rs_metric *other);

/* The names of the RS_METRIC_CELLS, and their titles. Null after the last. */
const char *rs_metric_built_in(size_t index);
const char *rs_metric_built_in_title(size_t index);

/* What a legend needs. The texts may come from a trace or a user's file: any bytes but zero. */
typedef struct rs_metric_scale {
    char title[RS_METRIC_TEXT_SIZE];
    char unit[RS_METRIC_TEXT_SIZE]; /* "s", "B/s", or empty */
    /* Low is below high. Shares and a pipeline's means and extremes have the same range in every window; for the rest
     * it is that of the answer. */
    double low;
    double high;
    rs_column_type type; /* one that is held in `number` */
    bool adds_ranks;     /* a cell holds the sum over its ranks, and not what is typical of one, */
    bool adds_time;      /* and the sum over its time */
} rs_metric_scale;
