/* What the ranks of a simulated run do, without the times of their communication. */
#pragma once

#include "trace/event.h"
#include "trace/mpi/functions.h"

/* As the peer of a receive: it takes the message that was sent first, and on a tie the lowest rank's. */
#define RS_ANY_SOURCE RS_NONE

/* As a request: nothing ever waits for the operation. */
#define RS_UNAWAITED (RS_BLOCKING - 1)

typedef enum rs_protocol { RS_PROTOCOL_BY_SIZE, RS_PROTOCOL_EAGER, RS_PROTOCOL_RENDEZVOUS } rs_protocol;

/* Each kind names the fields that it sets besides `region` and `lead`. */
typedef enum rs_instruction_kind {
    RS_INSTRUCTION_ENTER,      /* begins a visit around the instructions that follow */
    RS_INSTRUCTION_LEAVE,      /* ends it; bytes: the further calls that it stands for */
    RS_INSTRUCTION_COMPUTE,    /* duration */
    RS_INSTRUCTION_SEND,       /* peer, communicator, tag, bytes, request, protocol */
    RS_INSTRUCTION_RECEIVE,    /* peer, communicator, tag, request; bytes, where they are known */
    RS_INSTRUCTION_WAIT,       /* requests, count: for those of them that are pending */
    RS_INSTRUCTION_COLLECTIVE, /* collective, communicator, peer (the root, or RS_NONE), position, count (members),
                                  one_node, bytes, request, function; instance, which tells it from others that are
                                  under way there */
    RS_INSTRUCTION_MARK,       /* name */
} rs_instruction_kind;

typedef struct rs_instruction {
    rs_instruction_kind kind;
    uint32_t region; /* visited for as long as the instruction takes; RS_NONE for no visit of its own */
    rs_time lead;    /* passes before it begins */
    rs_time duration;
    uint32_t peer;
    int32_t tag;
    uint64_t communicator;
    union {
        uint64_t bytes;
        const char *name;
    };
    uint64_t request;         /* RS_BLOCKING, or unique among the rank's pending ones */
    const uint64_t *requests; /* needed only until the workload is next asked */
    uint32_t count;
    uint32_t position;
    bool one_node;
    rs_protocol protocol;
    rs_collective_kind collective;
    const rs_mpi_function *function;
    uint64_t instance;
} rs_instruction;

/* A workload's own struct begins with this one. */
typedef struct rs_workload {
    uint32_t rank_count;
    bool any_source; /* must be set if any receive is from RS_ANY_SOURCE; it costs speed */

    /* Gives the rank's next instruction once the one before is over, or false at its end. Ranks are asked in any order.
     * `heard` is the sender of the message that the rank received last, or RS_NONE. */
    bool (*next)(struct rs_workload *workload, uint32_t rank, uint32_t heard, rs_instruction *instruction);

    /* May be null. A hint that the rank will be asked soon, or with `next` first, so that it can fetch what it needs.
     */
    void (*expect)(const struct rs_workload *workload, uint32_t rank, bool next);
} rs_workload;
