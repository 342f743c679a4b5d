/* The list of modules, in the order of `reduce --list`. */
#pragma once

#include "reduce/module.h"

#define RS_MODULES(X) \
    X(profile)        \
    X(calltree)       \
    X(sites)          \
    X(counted)        \
    X(histogram)      \
    X(activity)       \
    X(ranks)          \
    X(breakdown)      \
    X(efficiency)     \
    X(factors)        \
    X(waits)          \
    X(causes)         \
    X(critical_path)  \
    X(logical)        \
    X(findings)       \
    X(outliers)       \
    X(threads)        \
    X(hang)           \
    X(counters)       \
    X(counter_spread) \
    X(topology)       \
    X(phases)         \
    X(clusters)       \
    X(matrix)         \
    X(messages)       \
    X(collectives)    \
    X(accesses)       \
    X(communicators)  \
    X(counts)

#define X(name) extern const rs_module rs_module_##name;
RS_MODULES(X)
#undef X

/* Of `efficiency`, and of the module that builds on it. */
extern const rs_option rs_efficiency_options[];
