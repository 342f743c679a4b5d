/* A model of the machine, which tells the engine how long communication takes. */
#pragma once

#include "trace/mpi/functions.h"

/* An actor is what the engine runs: a rank, or one of its threads that calls MPI. */
typedef struct rs_machine_message {
    uint32_t sender; /* actors */
    uint32_t receiver;
    uint64_t bytes;
    bool eager;     /* it does not wait for its receive */
    rs_time sent;   /* when the sender was ready: its call's entry and the overhead */
    rs_time posted; /* when the receiver was; not set for an eager message */
} rs_machine_message;

typedef struct rs_machine_passage {
    rs_time released; /* the send is complete. An eager sender's call lasts until then, even a nonblocking one */
    rs_time arrived;  /* the receive can be complete */
    /* How much of the time before each of those is the processor's own work, done in the call that waits. A call that
     * comes late, or waits for several transfers, still has to do it for each. */
    rs_time sender_work;
    rs_time receiver_work;
} rs_machine_passage;

typedef struct rs_machine_meeting {
    rs_collective_kind kind;
    const rs_mpi_function *function; /* null if it is not known */
    uint32_t members;
    bool one_node;
    uint64_t bytes; /* the most that one member sends, as a recording counts them (capture/mpi/payload.h) */
} rs_machine_meeting;

typedef struct rs_machine_span {
    rs_time whole; /* from the last entry that a member needs to its end */
    rs_time part;  /* what it takes a member that needs nobody, such as the root of a broadcast */
} rs_machine_span;

/* A model's own struct begins with this one. It serves one run, on one thread. */
typedef struct rs_machine {
    rs_time overhead;        /* the processor's time in a call */
    uint64_t eager_bytes[2]; /* within a node, and between two: a longer message waits for its receive to be posted */
    const uint32_t *nodes;   /* of each actor; null if each has its own */
    double speed;            /* of its processors, as a multiple of the recorded ones'; 0 counts as 1 */
    bool frees_calls;        /* even an MPI call that is not modelled takes no time */
    bool synchronises;       /* every member of a collective needs all others */
    bool in_order;           /* messages between nodes must be timed in the order in which they start */

    /* Called once for each message. */
    rs_machine_passage (*transfer)(struct rs_machine *machine, const rs_machine_message *message);
    rs_machine_span (*collective)(struct rs_machine *machine, const rs_machine_meeting *meeting);
    void (*release)(struct rs_machine *machine); /* may be null */
} rs_machine;

static inline bool rs_machine_crosses(const rs_machine *machine, uint32_t one, uint32_t other)
{
    return machine->nodes ? machine->nodes[one] != machine->nodes[other] : one != other;
}
