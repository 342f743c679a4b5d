/* The running state of one aggregate in one group. Rows in which its argument has no value do not count. */
#pragma once

#include "reduce/flow/functions.h"
#include "reduce/flow/quantiles.h"

/* Zero is empty. */
typedef struct rs_accumulator {
    uint64_t count;
    double least;
    double most;
    union {
        struct {
            double sum;
            double lost; /* to rounding, so far */
        };
        struct {
            double mean;
            double squares; /* of the distances from the mean */
        };
        rs_quantiles quantiles;
    };
} rs_accumulator;

/* `call` is an aggregate. Returns the bytes by which the accumulator grew. */
size_t rs_accumulator_add(rs_accumulator *accumulator, const rs_formula *call, const rs_value *row);

/* NAN if no row counted, except for counts and sums. */
double rs_accumulator_result(rs_accumulator *accumulator, const rs_formula *call);

void rs_accumulator_release(rs_accumulator *accumulator, const rs_formula *call);
