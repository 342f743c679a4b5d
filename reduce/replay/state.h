/* The engine's state, which its files share and nothing else sees. */
#pragma once

#include "base/map.h"
#include "reduce/replay/agenda.h"
#include "reduce/replay/engine.h"

/* One end of a message, or one member's part in a collective. While it is unmatched it stands in a queue of the
 * receiver or of the collective, and until its owner has waited for it, in a queue of the owner. */
enum { RS_BY_RECEIVER, RS_BY_OWNER, RS_QUEUE_CHAINS };

typedef struct rs_transfer {
    struct rs_transfer *next[RS_QUEUE_CHAINS];
    uint64_t communicator;
    uint64_t bytes;
    uint64_t request;
    rs_time time;    /* when it was posted; once it is timed, when it completes */
    rs_time work;    /* as in rs_machine_passage */
    uint32_t sender; /* RS_ANY_SOURCE for such a receive, until it is matched */
    uint32_t receiver;
    int32_t tag;
    bool sends; /* as a part in a collective does */
    bool collective;
    bool timed;
    bool awaited;
} rs_transfer;

typedef struct rs_transfer_queue {
    rs_transfer *first;
    rs_transfer *last;
} rs_transfer_queue;

typedef enum rs_rank_phase {
    RS_RANK_BETWEEN_INSTRUCTIONS,
    RS_RANK_HELD,           /* before an instruction, until no other rank can act earlier */
    RS_RANK_IN_INSTRUCTION, /* blocked, or ready to finish the instruction */
    RS_RANK_ENDED,
} rs_rank_phase;

/* A rank's first few transfers have places side by side, since with very many ranks the time goes to fetching them. */
enum { RS_HOMES_A_RANK = 8 };

typedef struct rs_rank_state {
    rs_instruction instruction;
    rs_time clock;
    rs_rank_phase phase;
    uint32_t heard;
    uint32_t untimed;   /* among the awaited */
    uint32_t backlog;   /* the length of `unexpected` */
    uint8_t free_homes; /* a bit for each */
    rs_transfer_queue posted;
    rs_transfer_queue unexpected;
    rs_transfer_queue pending;
    rs_transfer_queue awaited;
} rs_rank_state;

/* A collective that some members have entered. */
typedef struct rs_gathering {
    rs_machine_meeting meeting;
    uint32_t entered;
    bool has_root;
    rs_time root_entered;
    rs_time latest;
    rs_transfer_queue waiting;
} rs_gathering;

typedef struct rs_simulator {
    rs_simulation simulation;
    rs_rank_state *ranks;
    RS_ARRAY(uint32_t) ready; /* the last runs next */
    rs_agenda held;
    rs_map gatherings; /* by rs_gathering_key */
    RS_ARRAY(rs_transfer *) ordered;
    rs_transfer *homes;
    size_t home_count;
    rs_arena transfers; /* those without a home */
    rs_transfer *spare_transfers;
    rs_error *error;
    bool failed;
} rs_simulator;

static inline uint64_t rs_gathering_key(const rs_instruction *instruction)
{
    return rs_hash_mix(rs_hash_mix(0, instruction->communicator), instruction->instance);
}

static inline uint32_t rs_simulator_rank(const rs_simulator *engine, uint32_t actor)
{
    return engine->simulation.ranks && actor != RS_NONE ? engine->simulation.ranks[actor] : actor;
}

/* The event happens at the rank's clock. It is not made unless somebody takes it. */
#define RS_SIMULATOR_EMIT(engine, rank, ...)                           \
    do {                                                               \
        if ((engine)->simulation.emit)                                 \
            rs_simulator_emit(engine, rank, &(rs_event){__VA_ARGS__}); \
    } while (0)

static inline void rs_simulator_emit(rs_simulator *engine, uint32_t rank, rs_event *event)
{
    event->time = engine->ranks[rank].clock;
    engine->failed = engine->failed || !engine->simulation.emit(engine->simulation.context, rank, event, engine->error);
}

static inline void rs_queue_append(rs_transfer_queue *queue, unsigned chain, rs_transfer *transfer)
{
    transfer->next[chain] = NULL;
    *(queue->first ? &queue->last->next[chain] : &queue->first) = transfer;
    queue->last = transfer;
}

/* `before` is the one ahead of it, or null. */
static inline void rs_queue_remove(rs_transfer_queue *queue, unsigned chain, rs_transfer *before, rs_transfer *transfer)
{
    *(before ? &before->next[chain] : &queue->first) = transfer->next[chain];
    if (queue->last == transfer)
        queue->last = before;
}

static inline void rs_transfer_emit(rs_simulator *engine, uint32_t rank, rs_event_kind kind,
                                    const rs_transfer *transfer)
{
    RS_SIMULATOR_EMIT(engine, rank, kind,
                      .peer = rs_simulator_rank(engine, transfer->sends ? transfer->receiver : transfer->sender),
                      .tag = transfer->tag, .communicator = transfer->communicator, .bytes = transfer->bytes,
                      .request = transfer->request);
}

/* Lets a blocked rank go on, ahead of all that are held. */
static inline void rs_simulator_wake(rs_simulator *engine, uint32_t rank)
{
    RS_ARRAY_PUSH(engine->ready, rank);
}

/* requests.c: makes a transfer of the rank's instruction, at its clock. */
rs_transfer *rs_transfer_begin(rs_simulator *engine, uint32_t rank);
rs_transfer *rs_transfer_copy(rs_simulator *engine, const rs_transfer *transfer);
void rs_transfer_recycle(rs_simulator *engine, rs_transfer *transfer);

/* Hands a transfer to its owner's queues, before it can be settled. */
void rs_transfer_adopt(rs_rank_state *owner, rs_transfer *transfer);

/* Gives it its time, and wakes an owner that is not the `running` rank and waits for nothing else. */
void rs_transfer_settle(rs_simulator *engine, rs_transfer *transfer, rs_time completion, uint32_t running);

/* Each begins the rank's instruction. If that leaves it with untimed transfers, it is woken once they are timed. */
void rs_simulator_wait(rs_simulator *engine, uint32_t rank);
void rs_simulator_send(rs_simulator *engine, uint32_t rank);    /* messages.c */
void rs_simulator_receive(rs_simulator *engine, uint32_t rank); /* messages.c */
void rs_simulator_meet(rs_simulator *engine, uint32_t rank);    /* meetings.c */

/* Finishes any of those: moves the clock past what it awaited, and emits the completions. */
void rs_simulator_complete(rs_simulator *engine, uint32_t rank);

static inline bool rs_simulator_is_eager(const rs_simulator *engine, uint32_t rank, const rs_instruction *transfer)
{
    const rs_machine *machine = engine->simulation.machine;
    if (transfer->protocol != RS_PROTOCOL_BY_SIZE)
        return transfer->protocol == RS_PROTOCOL_EAGER;
    return transfer->bytes <= machine->eager_bytes[rs_machine_crosses(machine, rank, transfer->peer)];
}

/* Fails, naming them, if some ranks have not ended. */
bool rs_simulator_check_ended(const rs_simulator *engine);
