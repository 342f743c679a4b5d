/* The engine's state, which its files share and nothing else sees. */
#pragma once

#include "base/map.h"
#include "reduce/replay/agenda.h"
#include "reduce/replay/engine.h"

/* One end of a message. While it is unmatched it stands in a queue of the receiver, and until its owner has waited
 * for it, in a queue of the owner. */
enum { RS_BY_RECEIVER, RS_BY_OWNER, RS_QUEUE_CHAINS };

typedef struct rs_transfer {
    struct rs_transfer *next[RS_QUEUE_CHAINS];
    uint64_t communicator;
    uint64_t bytes;
    uint64_t request;
    rs_time time;    /* when it was posted; once it is timed, when it completes */
    uint32_t sender; /* RS_ANY_SOURCE for such a receive, until it is matched */
    uint32_t receiver;
    int32_t tag;
    bool sends;
    bool timed;
    bool awaited;
} rs_transfer;

typedef struct rs_transfer_queue {
    rs_transfer *first;
    rs_transfer *last;
} rs_transfer_queue;

typedef enum rs_rank_phase {
    RS_RANK_BETWEEN_INSTRUCTIONS,
    RS_RANK_HELD,           /* before a send, until no other rank can send earlier */
    RS_RANK_IN_INSTRUCTION, /* blocked, or ready to finish the instruction */
    RS_RANK_ENDED,
} rs_rank_phase;

typedef struct rs_rank_state {
    rs_instruction instruction;
    rs_time clock;
    rs_rank_phase phase;
    uint32_t heard;
    uint32_t untimed; /* among the awaited */
    uint32_t backlog; /* the length of `unexpected` */
    rs_transfer_queue posted;
    rs_transfer_queue unexpected;
    rs_transfer_queue pending;
    rs_transfer_queue awaited;
} rs_rank_state;

/* The members that have entered a communicator's current collective. */
typedef struct rs_gathering {
    uint32_t entered;
    uint32_t *members; /* by position */
    rs_time latest;
    uint64_t bytes;
} rs_gathering;

typedef struct rs_simulator {
    rs_simulation simulation;
    rs_rank_state *ranks;
    RS_ARRAY(uint32_t) ready; /* the last runs next */
    rs_agenda held;
    rs_map gatherings; /* by communicator */
    rs_arena transfers;
    rs_transfer *spare_transfers;
    rs_error *error;
    bool failed;
} rs_simulator;

/* The event happens at the rank's clock. */
static inline void rs_simulator_emit(rs_simulator *engine, uint32_t rank, rs_event *event)
{
    event->time = engine->ranks[rank].clock;
    engine->failed = engine->failed || !engine->simulation.emit(engine->simulation.context, rank, event, engine->error);
}

/* Lets a blocked rank go on, ahead of all that are held. */
static inline void rs_simulator_wake(rs_simulator *engine, uint32_t rank)
{
    RS_ARRAY_PUSH(engine->ready, rank);
}

/* Each begins the rank's instruction, and returns false if that blocks it: it is then woken when the instruction can
 * finish. */
bool rs_simulator_send(rs_simulator *engine, uint32_t rank);
bool rs_simulator_receive(rs_simulator *engine, uint32_t rank);
bool rs_simulator_wait(rs_simulator *engine, uint32_t rank);

/* Finishes a send, receive or wait: moves the clock past what it awaited, and emits the completions. */
void rs_simulator_complete(rs_simulator *engine, uint32_t rank);

/* Fails, naming them, if some ranks have not ended. */
bool rs_simulator_check_ended(const rs_simulator *engine);
