/* The inside of a script: for each actor a string of steps, each a code and the numbers that its comment names. */
#pragma once

#include "base/file.h"
#include "base/map.h"
#include "reduce/module.h"
#include "reduce/replay/replay.h"
#include "reduce/replay/stalls.h"
#include "reduce/replay/workload.h"

typedef enum rs_step_code {
    RS_STEP_WORK,    /* the innermost region, length */
    RS_STEP_ENTER,   /* region, which is not MPI's */
    RS_STEP_LEAVE,   /* region, folded calls */
    RS_STEP_CALL,    /* region */
    RS_STEP_RETURN,  /* region, folded calls, rs_call_kind, its length without its waiting, its waiting */
    RS_STEP_SEND,    /* request, location, tag, communicator, bytes, rs_protocol, 1 if it waited for its receive */
    RS_STEP_RECEIVE, /* request, location, tag, communicator, bytes */
    RS_STEP_MEET,    /* request, root plus one, kind, communicator, bytes, region, instance */
    RS_STEP_WAIT,    /* a count, and so many requests */
    RS_STEP_STALL,   /* the stall's number: the call goes on only after its busy location has come to... */
    RS_STEP_RESUME,  /* ...this step of the same number */
    RS_STEP_TURN,    /* the actor goes on in its next piece */
    RS_STEP_END,
} rs_step_code;

/* A step's request is one of these, or any later number. */
enum { RS_STEP_BLOCKING, RS_STEP_UNAWAITED, RS_STEP_FIRST_REQUEST };

typedef enum rs_call_kind { RS_CALL_MODELLED, RS_CALL_KEPT, RS_CALL_FAILED_POLL } rs_call_kind;

enum { RS_STEP_NUMBERS = 7 };

typedef struct rs_step {
    rs_step_code code;
    uint64_t numbers[RS_STEP_NUMBERS];
} rs_step;

typedef struct rs_actor {
    uint32_t location;
    bool main;
    rs_window time; /* as recorded, from the window's start */
    uint64_t calls;
    rs_time work;
    RS_ARRAY(uint64_t) pieces; /* their offsets in the file */
} rs_actor;

/* What a call can do with an operation. */
typedef enum rs_deed {
    RS_DEED_SEND = 1,
    RS_DEED_POST = 2,    /* a receive that another call completes */
    RS_DEED_RECEIVE = 4, /* one with no earlier posting */
    RS_DEED_MEET = 8,
    RS_DEED_COMPLETE = 16,
} rs_deed;

/* The recorded machine replays a stall as a message on this communicator, which is never written. */
#define RS_STALL_COMMUNICATOR (UINT64_C(1) << 63)

typedef struct rs_script_region {
    const rs_mpi_function *function;
    bool is_mpi;
    bool polls;
    bool probes;
    bool only_begins; /* a send or a collective, without waiting for it */
    bool repeats;     /* it can do a deed more than once */
    unsigned deeds;
    rs_protocol protocol;
} rs_script_region;

/* What is modelled, without MPI_Init and MPI_Finalize. */
typedef struct rs_script_tally {
    bool communicates;
    bool has_sizes;
    rs_time_sum modelled; /* the time in such calls */
    rs_time_sum kept;
    rs_time_sum transfers; /* the part of `modelled` that is not waiting */
    rs_time_sum stalled;   /* and the part of that in stalls */
} rs_script_tally;

struct rs_script {
    rs_index *index;
    rs_window window;
    const rs_rank_set *ranks; /* rising */
    uint32_t actor_count;
    rs_actor *actors;
    uint32_t *actor_ranks; /* positions in `ranks` */
    uint32_t *actor_of;    /* for each location of the trace, or RS_NONE */
    rs_script_region *regions;
    rs_map members; /* uint32_t: the ranks that meet on each communicator */
    rs_mapping file;
    uint32_t idle_threads;
    rs_script_tally tally;
    rs_stalls stalls;
    const rs_stall **resumptions; /* the same, by busy location and end */
    RS_ARRAY(rs_kept_calls) kept;
};

/* For each actor, whether it belongs to one of the ranks; null if the list is empty. Release with free(). */
bool *rs_script_actors_among(const rs_script *script, rs_rank_list ranks);

typedef struct rs_script_reader {
    const unsigned char *at;
    uint32_t piece;
} rs_script_reader;

static inline rs_script_reader rs_script_reader_for(const rs_script *script, uint32_t actor)
{
    return (rs_script_reader){script->file.bytes + script->actors[actor].pieces.items[0]};
}

static inline uint64_t rs_script_number(rs_script_reader *reader)
{
    uint64_t number = *reader->at++;
    if (number < 0x80)
        return number;
    number &= 0x7f;
    for (unsigned shift = 7;; shift += 7) {
        uint64_t digit = *reader->at++;
        number |= (digit & 0x7f) << shift;
        if (digit < 0x80)
            return number;
    }
}

/* After a WAIT, the caller reads its requests. It stays at the END. */
static inline void rs_script_read(const rs_script *script, uint32_t actor, rs_script_reader *reader, rs_step *step)
{
    static const unsigned char counts[] = {2, 1, 2, 1, 5, 7, 5, 7, 1, 1, 1, 0, 0};
    if (*reader->at == RS_STEP_TURN)
        reader->at = script->file.bytes + script->actors[actor].pieces.items[++reader->piece];
    step->code = *reader->at;
    reader->at += step->code != RS_STEP_END;
    for (size_t index = 0; index < counts[step->code]; index++)
        step->numbers[index] = rs_script_number(reader);
}

/* The same, and past the requests of a WAIT. */
static inline void rs_script_skim(const rs_script *script, uint32_t actor, rs_script_reader *reader, rs_step *step)
{
    rs_script_read(script, actor, reader, step);
    for (uint64_t request = 0; step->code == RS_STEP_WAIT && request < step->numbers[0]; request++)
        rs_script_number(reader);
}

static inline uint32_t rs_script_members(const rs_script *script, uint64_t communicator)
{
    return *(const uint32_t *)rs_map_find(&script->members, communicator);
}
