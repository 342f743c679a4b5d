/* The operators, functions and aggregates of formulas. Each is a row of one table. */
#pragma once

#include "reduce/flow/formula.h"

typedef enum rs_aggregate {
    RS_AGGREGATE_NONE,
    RS_AGGREGATE_COUNT,
    RS_AGGREGATE_SUM,
    RS_AGGREGATE_MEAN,
    RS_AGGREGATE_MIN,
    RS_AGGREGATE_MAX,
    RS_AGGREGATE_STDDEV,
    RS_AGGREGATE_PERCENTILE,
} rs_aggregate;

typedef struct rs_callable {
    const char *name;
    /* A letter for each argument: a number, a condition, either (q), text, a list of ranks, or anything. */
    const char *takes;
    /* Sets the call's quantity. False if its last two arguments do not go together. */
    bool (*type)(rs_formula *call);
    /* One of these four. */
    double (*unary)(double);
    double (*binary)(double, double);
    rs_value (*general)(const rs_formula *call, const rs_value *arguments);
    rs_aggregate aggregate;
} rs_callable;

/* Gives a call that has its arguments the function of that name which takes them, and its quantity. */
bool rs_callable_bind(rs_formula *call, const char *name, rs_file_line place, rs_error *error);

/* True if there is such a function that is no aggregate. */
bool rs_callable_is_scalar(const char *name, size_t argument_count);
