/* What the ranks of a simulated run do, without the times of their communication. */
#pragma once

#include "trace/event.h"

/* As the peer of a receive: it takes the message that was sent first, and on a tie the lowest rank's. */
#define RS_ANY_SOURCE RS_NONE

/* Each kind names the fields that it sets besides `region`. */
typedef enum rs_instruction_kind {
    RS_INSTRUCTION_ENTER,      /* begins a visit around the instructions that follow */
    RS_INSTRUCTION_LEAVE,      /* ends it */
    RS_INSTRUCTION_COMPUTE,    /* duration */
    RS_INSTRUCTION_SEND,       /* peer, communicator, tag, bytes, request */
    RS_INSTRUCTION_RECEIVE,    /* peer, communicator, tag, request */
    RS_INSTRUCTION_WAIT,       /* requests, count: for all of them, which must be pending */
    RS_INSTRUCTION_COLLECTIVE, /* collective, communicator, peer (the root, or RS_NONE), position, count (members),
                                  bytes */
    RS_INSTRUCTION_MARK,       /* name */
} rs_instruction_kind;

typedef struct rs_instruction {
    rs_instruction_kind kind;
    uint32_t region; /* visited for as long as the instruction takes; RS_NONE for no visit of its own */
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
    rs_collective_kind collective;
} rs_instruction;

/* A workload's own struct begins with this one. */
typedef struct rs_workload {
    uint32_t rank_count;
    bool any_source; /* must be set if any receive is from RS_ANY_SOURCE; it costs speed */

    /* Gives the rank's next instruction once the one before is over, or false at its end. Ranks are asked in any order.
     * `heard` is the sender of the message that the rank received last, or RS_NONE. */
    bool (*next)(struct rs_workload *workload, uint32_t rank, uint32_t heard, rs_instruction *instruction);
} rs_workload;
