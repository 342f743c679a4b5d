/* The list of operators. */
#pragma once

#include "reduce/flow/operator.h"

#define RS_OPERATORS(X) \
    X(source)           \
    X(sddf)             \
    X(filter)           \
    X(derive)           \
    X(bin)              \
    X(group)            \
    X(join)             \
    X(sort)             \
    X(top)              \
    X(select)           \
    X(table)            \
    X(metric)

#define X(name) extern const rs_operator rs_operator_##name;
RS_OPERATORS(X)
#undef X
