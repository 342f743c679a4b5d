/* A model of the machine, which tells the engine how long communication takes. */
#pragma once

#include "trace/model.h"

typedef struct rs_machine_message {
    uint32_t sender;
    uint32_t receiver;
    uint64_t bytes;
    rs_time sent;   /* when the sender was ready */
    rs_time posted; /* when the receiver was; not set for an eager message, which does not wait for it */
} rs_machine_message;

typedef struct rs_machine_passage {
    rs_time released; /* the send is complete */
    rs_time arrived;  /* the last byte is with the receiver */
} rs_machine_passage;

/* A model's own struct begins with this one. */
typedef struct rs_machine {
    rs_time overhead;     /* the processor's time in a call */
    uint64_t eager_bytes; /* a longer message waits for its receive to be posted */

    /* Called once for each message. */
    rs_machine_passage (*transfer)(struct rs_machine *machine, const rs_machine_message *message);

    /* The time from the last member's entry to the end. `bytes` is what a member passes on at a time. */
    rs_time (*collective)(struct rs_machine *machine, rs_collective_kind kind, uint32_t members, uint64_t bytes);
} rs_machine;

static inline bool rs_machine_is_eager(const rs_machine *machine, uint64_t bytes)
{
    return bytes <= machine->eager_bytes;
}

/* A network without contention, in which all ranks are equally far apart. Bytes take their size over the bandwidth to
 * leave, and the latency to arrive. Before a long message a request goes to the receiver, and an answer comes back
 * once the receive is posted. A collective is log2(members) messages in a row, rounded up. */
typedef struct rs_simple_machine {
    rs_machine machine;
    rs_time latency;
    double bytes_a_nanosecond;
} rs_simple_machine;

typedef struct rs_simple_figures {
    rs_time latency;
    rs_time overhead;
    double bytes_a_second; /* above zero; may be infinite */
    uint64_t eager_bytes;
} rs_simple_figures;

rs_simple_machine rs_simple_machine_of(rs_simple_figures figures);
