/* Runs lists of instructions through the engine, on a machine whose figures are easy to add up. */
#pragma once

#include "base/memory.h"
#include "reduce/replay/engine.h"

/* Nanoseconds. A byte takes one to leave. */
enum { LATENCY = 100, OVERHEAD = 10, EAGER_BYTES = 1000, MOST_RANKS = 12, CALL = RS_FIRST_NAMED_REGION };

typedef struct part {
    RS_ARRAY(rs_instruction) instructions;
    size_t done;
    RS_ARRAY(rs_event) events;
} part;

/* Begin with zeros, and add each rank's instructions. */
typedef struct play {
    rs_workload workload;
    rs_machine *machine; /* null for the one above */
    part parts[MOST_RANKS];
    bool finished;
    rs_time duration;
    rs_error error;
    uint64_t under_way; /* messages sent and not yet received */
    uint64_t most_under_way;
} play;

/* Each adds one call to a rank. */
void play_compute(play *run, uint32_t rank, rs_time duration);
void play_send(play *run, uint32_t rank, uint32_t receiver, int32_t tag, uint64_t bytes, uint64_t request);
void play_receive(play *run, uint32_t rank, uint32_t sender, int32_t tag, uint64_t request);
void play_wait(play *run, uint32_t rank, const uint64_t *requests, uint32_t count);
void play_collective(play *run, uint32_t rank, uint64_t communicator, uint32_t position, uint32_t members,
                     uint64_t bytes);
void play_add(play *run, uint32_t rank, rs_instruction instruction);

void play_run(play *run);

/* A rank's event of a kind, counted from 0. The test fails if there is none. */
const rs_event *play_event(const play *run, uint32_t rank, rs_event_kind kind, size_t number);

/* When a rank left its call of that number. */
rs_time play_left(const play *run, uint32_t rank, size_t call);

void play_release(play *run);
