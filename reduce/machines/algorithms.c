#include "reduce/machines/algorithms.h"

#include <string.h>
#include <strings.h>

#include "base/option.h"

static const rs_option OPERATIONS[] = {
#define X(constant, name, algorithms) {name, 0, "auto|logarithmic|" algorithms},
    RS_OPERATIONS(X)
#undef X
};

static const char *const ALGORITHMS[RS_ALGORITHM_COUNT] = {
    [RS_ALGORITHM_AUTO] = "auto",
    [RS_ALGORITHM_LOGARITHMIC] = "logarithmic",
    [RS_ALGORITHM_DISSEMINATION] = "dissemination",
    [RS_ALGORITHM_BINOMIAL] = "binomial",
    [RS_ALGORITHM_LINEAR] = "linear",
    [RS_ALGORITHM_SCATTER_DOUBLING] = "scatter-doubling",
    [RS_ALGORITHM_SCATTER_RING] = "scatter-ring",
    [RS_ALGORITHM_RECURSIVE_DOUBLING] = "recursive-doubling",
    [RS_ALGORITHM_RECURSIVE_HALVING] = "recursive-halving",
    [RS_ALGORITHM_RABENSEIFNER] = "rabenseifner",
    [RS_ALGORITHM_RING] = "ring",
    [RS_ALGORITHM_BRUCK] = "bruck",
    [RS_ALGORITHM_PAIRWISE] = "pairwise",
    [RS_ALGORITHM_DIRECT] = "direct",
};

/* The defaults of MPICH 4.0's control variables of these names, as `mpivars` lists them. */
enum {
    BCAST_MIN_PROCS = 8,
    BCAST_SHORT_MSG_SIZE = 12288,
    BCAST_LONG_MSG_SIZE = 524288,
    REDUCE_SHORT_MSG_SIZE = 2048, /* and ALLREDUCE_ */
    ALLGATHER_SHORT_MSG_SIZE = 81920,
    ALLGATHER_LONG_MSG_SIZE = 524288,
    ALLTOALL_SHORT_MSG_SIZE = 256,
    ALLTOALL_MEDIUM_MSG_SIZE = 32768,
    REDUCE_SCATTER_COMMUTATIVE_LONG_MSG_SIZE = 524288,
};

enum { BRUCK_LEAST_MEMBERS = 8 };

const char *rs_operation_name(rs_operation operation)
{
    return OPERATIONS[operation].name;
}

const char *rs_algorithm_name(rs_algorithm algorithm)
{
    return ALGORITHMS[algorithm];
}

bool rs_operation_allows(rs_operation operation, rs_algorithm algorithm)
{
    return rs_option_allows(&OPERATIONS[operation], ALGORITHMS[algorithm]);
}

static rs_operation operation_of_kind(rs_collective_kind kind)
{
    switch (kind) {
    case RS_COLLECTIVE_ALL_TO_ALL:
        return RS_OPERATION_ALLREDUCE;
    case RS_COLLECTIVE_ONE_TO_ALL:
        return RS_OPERATION_BCAST;
    case RS_COLLECTIVE_ALL_TO_ONE:
        return RS_OPERATION_REDUCE;
    case RS_COLLECTIVE_SCAN:
        return RS_OPERATION_SCAN;
    case RS_COLLECTIVE_NEIGHBOURS:
        return RS_OPERATION_NEIGHBOR;
    default:
        return RS_OPERATION_BARRIER;
    }
}

/* What is none of the operations, such as a fence or the making of a communicator, only synchronises. */
static void name_task(rs_collective_task *task, const rs_mpi_function *function)
{
    const char *name = function->name + strlen("MPI_");
    name += *name == 'I';
    name += strncasecmp(name, "exscan", strlen("exscan")) == 0 ? strlen("ex") : 0;
    task->operation = RS_OPERATION_BARRIER;
    for (unsigned operation = 0; operation < RS_OPERATION_COUNT; operation++) {
        size_t length = strlen(OPERATIONS[operation].name);
        if (strncasecmp(name, OPERATIONS[operation].name, length) == 0) {
            task->operation = operation;
            task->uneven = name[length] == 'v' || name[length] == 'w';
            return;
        }
    }
}

/* Whether a member sends a block to each member, so that a recording counts them all. */
static bool counts_every_block(rs_operation operation)
{
    return operation == RS_OPERATION_SCATTER || operation == RS_OPERATION_ALLTOALL ||
           operation == RS_OPERATION_REDUCE_SCATTER;
}

rs_collective_task rs_collective_task_of(const rs_machine_meeting *meeting)
{
    rs_collective_task task = {operation_of_kind(meeting->kind), .members = RS_MAX(meeting->members, 1),
                               .sent = meeting->bytes};
    if (meeting->function)
        name_task(&task, meeting->function);
    if (task.operation != RS_OPERATION_BARRIER)
        task.bytes = counts_every_block(task.operation) ? meeting->bytes / task.members : meeting->bytes;
    return task;
}

static uint64_t times(uint64_t bytes, uint64_t count)
{
    uint64_t product;
    return __builtin_mul_overflow(bytes, count, &product) ? UINT64_MAX : product;
}

static rs_algorithm choose(rs_collective_task task)
{
    bool power_of_two = (task.members & (task.members - 1)) == 0;
    uint64_t total = times(task.bytes, task.members);
    switch (task.operation) {
    case RS_OPERATION_BCAST:
        if (task.bytes < BCAST_SHORT_MSG_SIZE || task.members < BCAST_MIN_PROCS)
            return RS_ALGORITHM_BINOMIAL;
        return task.bytes < BCAST_LONG_MSG_SIZE && power_of_two ? RS_ALGORITHM_SCATTER_DOUBLING
                                                                : RS_ALGORITHM_SCATTER_RING;
    case RS_OPERATION_REDUCE:
        return task.bytes > REDUCE_SHORT_MSG_SIZE ? RS_ALGORITHM_RABENSEIFNER : RS_ALGORITHM_BINOMIAL;
    case RS_OPERATION_ALLREDUCE:
        return task.bytes > REDUCE_SHORT_MSG_SIZE ? RS_ALGORITHM_RABENSEIFNER : RS_ALGORITHM_RECURSIVE_DOUBLING;
    case RS_OPERATION_REDUCE_SCATTER:
        return total < REDUCE_SCATTER_COMMUTATIVE_LONG_MSG_SIZE ? RS_ALGORITHM_RECURSIVE_HALVING
                                                                : RS_ALGORITHM_PAIRWISE;
    case RS_OPERATION_SCATTER:
    case RS_OPERATION_GATHER:
        return task.uneven ? RS_ALGORITHM_LINEAR : RS_ALGORITHM_BINOMIAL;
    case RS_OPERATION_ALLGATHER:
        if (total < ALLGATHER_LONG_MSG_SIZE && power_of_two)
            return RS_ALGORITHM_RECURSIVE_DOUBLING;
        return total < ALLGATHER_SHORT_MSG_SIZE ? RS_ALGORITHM_BRUCK : RS_ALGORITHM_RING;
    case RS_OPERATION_ALLTOALL:
        if (!task.uneven && task.bytes <= ALLTOALL_SHORT_MSG_SIZE && task.members >= BRUCK_LEAST_MEMBERS)
            return RS_ALGORITHM_BRUCK;
        return task.uneven || task.bytes <= ALLTOALL_MEDIUM_MSG_SIZE ? RS_ALGORITHM_LINEAR : RS_ALGORITHM_PAIRWISE;
    case RS_OPERATION_SCAN:
        return RS_ALGORITHM_RECURSIVE_DOUBLING;
    case RS_OPERATION_NEIGHBOR:
        return RS_ALGORITHM_DIRECT;
    default:
        return RS_ALGORITHM_DISSEMINATION;
    }
}

/* Adds up the rounds of an algorithm. */
typedef struct tally {
    rs_round_timer timer;
    uint32_t members;
    double whole;
    double sending; /* what one that sends in every round, and never waits, spends */
    double first;   /* what it spends on the first message */
    bool begun;
} tally;

static void add(tally *sum, rs_round_kind kind, uint64_t count, uint64_t bytes)
{
    if (count == 0)
        return;
    double round = sum->timer.time(sum->timer.context, kind, bytes);
    double own = kind == RS_ROUND_ONE_WAY ? sum->timer.time(sum->timer.context, RS_ROUND_ISSUE, bytes) : round;
    sum->whole += (double)count * round;
    sum->sending += (double)count * own;
    sum->first = sum->begun ? sum->first : own;
    sum->begun = true;
}

/* Rounds of 1, 2, 4... blocks, until every other member's has passed. */
static void add_doubling(tally *sum, rs_round_kind kind, uint64_t block)
{
    for (uint64_t held = 1; held < sum->members; held *= 2)
        add(sum, kind, 1, times(block, RS_MIN(held, sum->members - held)));
}

static void add_rounds(tally *sum, rs_collective_task task, rs_algorithm algorithm)
{
    rs_operation operation = task.operation;
    uint64_t others = task.members - 1;
    uint64_t depth = rs_bit_width(others);
    uint64_t share = task.bytes / task.members + (task.bytes % task.members != 0);
    switch (algorithm) {
    case RS_ALGORITHM_LOGARITHMIC:
        add(sum, RS_ROUND_ONE_WAY, depth, task.sent);
        break;
    case RS_ALGORITHM_BINOMIAL:
        if (operation == RS_OPERATION_SCATTER || operation == RS_OPERATION_GATHER)
            add_doubling(sum, RS_ROUND_ONE_WAY, task.bytes);
        else
            add(sum, RS_ROUND_ONE_WAY, depth, task.bytes);
        break;
    case RS_ALGORITHM_LINEAR:
        add(sum, RS_ROUND_ISSUE, others - 1, task.bytes);
        add(sum, operation == RS_OPERATION_ALLTOALL ? RS_ROUND_EXCHANGE : RS_ROUND_ONE_WAY, 1, task.bytes);
        break;
    case RS_ALGORITHM_SCATTER_DOUBLING:
        add_doubling(sum, RS_ROUND_ONE_WAY, share);
        add_doubling(sum, RS_ROUND_EXCHANGE, share);
        break;
    case RS_ALGORITHM_SCATTER_RING:
        add_doubling(sum, RS_ROUND_ONE_WAY, share);
        add(sum, RS_ROUND_EXCHANGE, others, share);
        break;
    case RS_ALGORITHM_RABENSEIFNER:
        add_doubling(sum, RS_ROUND_EXCHANGE, share);
        add_doubling(sum, operation == RS_OPERATION_REDUCE ? RS_ROUND_ONE_WAY : RS_ROUND_EXCHANGE, share);
        break;
    case RS_ALGORITHM_RING:
    case RS_ALGORITHM_PAIRWISE:
        if (operation == RS_OPERATION_ALLREDUCE)
            add(sum, RS_ROUND_EXCHANGE, 2 * others, share);
        else
            add(sum, RS_ROUND_EXCHANGE, others, task.bytes);
        break;
    case RS_ALGORITHM_DIRECT:
        add(sum, RS_ROUND_EXCHANGE, 1, task.bytes);
        break;
    default:
        if (operation == RS_OPERATION_ALLGATHER || operation == RS_OPERATION_REDUCE_SCATTER)
            add_doubling(sum, RS_ROUND_EXCHANGE, task.bytes);
        else
            add(sum, RS_ROUND_EXCHANGE, depth,
                times(task.bytes, algorithm == RS_ALGORITHM_BRUCK ? task.members / 2 : 1));
    }
}

rs_collective_cost rs_collective_cost_of(rs_collective_task task, rs_algorithm algorithm, rs_round_timer timer)
{
    tally sum = {timer, task.members};
    if (task.members > 1)
        add_rounds(&sum, task, algorithm == RS_ALGORITHM_AUTO ? choose(task) : algorithm);
    bool gathers = task.operation == RS_OPERATION_REDUCE || task.operation == RS_OPERATION_GATHER;
    return (rs_collective_cost){sum.whole, RS_MIN(gathers ? sum.first : sum.sending, sum.whole)};
}
