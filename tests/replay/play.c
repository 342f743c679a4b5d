#include "tests/replay/play.h"

#include <criterion/criterion.h>

#include "reduce/machines/simple.h"

void play_add(play *run, uint32_t rank, rs_instruction instruction)
{
    run->workload.rank_count = RS_MAX(run->workload.rank_count, rank + 1);
    RS_ARRAY_PUSH(run->parts[rank].instructions, instruction);
}

void play_compute(play *run, uint32_t rank, rs_time duration)
{
    play_add(run, rank, (rs_instruction){RS_INSTRUCTION_COMPUTE, CALL, .duration = duration});
}

void play_send(play *run, uint32_t rank, uint32_t receiver, int32_t tag, uint64_t bytes, uint64_t request)
{
    play_add(
        run, rank,
        (rs_instruction){RS_INSTRUCTION_SEND, CALL, .peer = receiver, .tag = tag, .bytes = bytes, .request = request});
}

void play_receive(play *run, uint32_t rank, uint32_t sender, int32_t tag, uint64_t request)
{
    run->workload.any_source |= sender == RS_ANY_SOURCE;
    play_add(run, rank, (rs_instruction){RS_INSTRUCTION_RECEIVE, CALL, .peer = sender, .tag = tag, .request = request});
}

void play_wait(play *run, uint32_t rank, const uint64_t *requests, uint32_t count)
{
    play_add(run, rank, (rs_instruction){RS_INSTRUCTION_WAIT, CALL, .requests = requests, .count = count});
}

void play_collective(play *run, uint32_t rank, uint64_t communicator, uint32_t position, uint32_t members,
                     uint64_t bytes)
{
    play_add(run, rank,
             (rs_instruction){RS_INSTRUCTION_COLLECTIVE, CALL, .collective = RS_COLLECTIVE_ALL_TO_ALL, .peer = RS_NONE,
                              .communicator = communicator, .position = position, .count = members, .bytes = bytes,
                              .request = RS_BLOCKING});
}

static bool next(rs_workload *workload, uint32_t rank, uint32_t heard, rs_instruction *instruction)
{
    part *own = &((play *)workload)->parts[rank];
    if (own->done == own->instructions.count)
        return false;
    *instruction = own->instructions.items[own->done++];
    return true;
}

static bool keep(void *context, uint32_t rank, const rs_event *event, rs_error *error)
{
    play *run = context;
    part *own = &run->parts[rank];
    cr_assert(own->events.count == 0 || own->events.items[own->events.count - 1].time <= event->time);
    RS_ARRAY_PUSH(own->events, *event);
    run->under_way += event->kind == RS_EVENT_SEND;
    run->under_way -= event->kind == RS_EVENT_RECEIVE;
    run->most_under_way = RS_MAX(run->most_under_way, run->under_way);
    return true;
}

void play_run(play *run)
{
    run->workload.next = next;
    rs_simple_machine simple = rs_simple_machine_of((rs_simple_figures){LATENCY, OVERHEAD, 1e9, EAGER_BYTES});
    rs_machine *machine = run->machine ? run->machine : &simple.machine;
    run->finished =
        rs_simulation_run(&(rs_simulation){&run->workload, machine, keep, run}, &run->duration, &run->error);
}

const rs_event *play_event(const play *run, uint32_t rank, rs_event_kind kind, size_t number)
{
    const part *own = &run->parts[rank];
    size_t index = 0;
    while (index < own->events.count && (own->events.items[index].kind != kind || number-- > 0))
        index++;
    cr_assert_lt(index, own->events.count, "rank %u has too few events of kind %d. %s", rank, kind, run->error.message);
    return &own->events.items[index];
}

rs_time play_left(const play *run, uint32_t rank, size_t call)
{
    return play_event(run, rank, RS_EVENT_LEAVE, call)->time;
}

void play_release(play *run)
{
    for (size_t rank = 0; rank < MOST_RANKS; rank++) {
        RS_ARRAY_RELEASE(run->parts[rank].instructions);
        RS_ARRAY_RELEASE(run->parts[rank].events);
    }
}
