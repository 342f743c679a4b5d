/* How an MPI library breaks a collective into rounds of messages. */
#pragma once

#include "reduce/replay/machine.h"

/* X(constant, name in a machine file, the algorithms that it may have besides `logarithmic`) */
#define RS_OPERATIONS(X)                                               \
    X(BARRIER, "barrier", "dissemination")                             \
    X(BCAST, "bcast", "binomial|linear|scatter-doubling|scatter-ring") \
    X(REDUCE_SCATTER, "reduce_scatter", "recursive-halving|pairwise")  \
    X(REDUCE, "reduce", "binomial|linear|rabenseifner")                \
    X(ALLREDUCE, "allreduce", "recursive-doubling|rabenseifner|ring")  \
    X(SCATTER, "scatter", "binomial|linear")                           \
    X(GATHER, "gather", "binomial|linear")                             \
    X(ALLGATHER, "allgather", "recursive-doubling|bruck|ring")         \
    X(ALLTOALL, "alltoall", "bruck|linear|pairwise")                   \
    X(SCAN, "scan", "recursive-doubling")                              \
    X(NEIGHBOR, "neighbor", "direct")

typedef enum rs_operation {
#define X(constant, name, algorithms) RS_OPERATION_##constant,
    RS_OPERATIONS(X)
#undef X
        RS_OPERATION_COUNT
} rs_operation;

typedef enum rs_algorithm {
    RS_ALGORITHM_AUTO,        /* by function and size, as MPICH chooses */
    RS_ALGORITHM_LOGARITHMIC, /* log2(members) messages in a row, each of all that a member sends */
    RS_ALGORITHM_DISSEMINATION,
    RS_ALGORITHM_BINOMIAL,
    RS_ALGORITHM_LINEAR,
    RS_ALGORITHM_SCATTER_DOUBLING,
    RS_ALGORITHM_SCATTER_RING,
    RS_ALGORITHM_RECURSIVE_DOUBLING,
    RS_ALGORITHM_RECURSIVE_HALVING,
    RS_ALGORITHM_RABENSEIFNER,
    RS_ALGORITHM_RING,
    RS_ALGORITHM_BRUCK,
    RS_ALGORITHM_PAIRWISE,
    RS_ALGORITHM_DIRECT,
    RS_ALGORITHM_COUNT
} rs_algorithm;

const char *rs_operation_name(rs_operation operation);
const char *rs_algorithm_name(rs_algorithm algorithm);
bool rs_operation_allows(rs_operation operation, rs_algorithm algorithm);

typedef struct rs_collective_task {
    rs_operation operation;
    bool uneven; /* its function has a count for each member, as MPI_Gatherv has */
    uint32_t members;
    uint64_t bytes; /* of the vector that is broadcast or reduced, or of the block that is meant for one member */
    uint64_t sent;  /* all that a member sends */
} rs_collective_task;

rs_collective_task rs_collective_task_of(const rs_machine_meeting *meeting);

typedef enum rs_round_kind {
    RS_ROUND_ONE_WAY,  /* from a send to the end of its receive */
    RS_ROUND_EXCHANGE, /* every member sends and receives at once */
    RS_ROUND_ISSUE,    /* only until the sender can begin another message */
} rs_round_kind;

/* What a round of messages of a size takes in a model, in nanoseconds. */
typedef struct rs_round_timer {
    double (*time)(const void *context, rs_round_kind kind, uint64_t bytes);
    const void *context;
} rs_round_timer;

typedef struct rs_collective_cost {
    double whole; /* nanoseconds; see rs_machine_span */
    double part;
} rs_collective_cost;

/* It asks the timer about O(log members) rounds. */
rs_collective_cost rs_collective_cost_of(rs_collective_task task, rs_algorithm algorithm, rs_round_timer timer);

/* Cuts a time that a model has worked out down to what a trace can hold. */
static inline rs_time rs_model_time(double nanoseconds)
{
    return nanoseconds < (double)RS_TIME_LIMIT ? (rs_time)RS_MAX(nanoseconds, 0) : RS_TIME_LIMIT;
}

static inline rs_machine_span rs_span_of_cost(rs_collective_cost cost)
{
    return (rs_machine_span){rs_model_time(cost.whole), rs_model_time(cost.part)};
}
