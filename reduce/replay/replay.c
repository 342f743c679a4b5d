/* Answers a question: makes its machine, runs the engine, and writes the prediction. */
#include "reduce/replay/engine.h"
#include "reduce/replay/performance.h"
#include "trace/log/writer.h"

typedef struct recorder {
    rs_log_writer *writer;
    uint32_t *regions; /* for each of the trace's */
} recorder;

static rs_machine_passage pass_at_once(rs_machine *machine, const rs_machine_message *message)
{
    return (rs_machine_passage){message->eager ? message->sent : RS_MAX(message->sent, message->posted), message->sent};
}

static rs_machine_span meet_at_once(rs_machine *machine, const rs_machine_meeting *meeting)
{
    return (rs_machine_span){0};
}

static rs_machine *create_machine(const rs_script *script, const rs_question *question, rs_error *error)
{
    uint32_t *nodes = RS_NEW(uint32_t, script->ranks->count);
    rs_map numbers = RS_MAP_OF(uint32_t);
    for (uint32_t actor = 0; actor < script->actor_count; actor++) {
        if (!script->actors[actor].main)
            continue;
        const char *node = rs_index_location(script->index, script->actors[actor].location).node;
        uint32_t *from_one = rs_map_insert(&numbers, rs_hash_text(0, node));
        *from_one = *from_one ? *from_one : (uint32_t)numbers.count;
        nodes[script->actor_ranks[actor]] = *from_one - 1;
    }
    rs_machine *machine = rs_machine_create(
        question->machine, &question->changes,
        &(rs_machine_cast){script->actor_count, script->ranks->count, script->actor_ranks, nodes}, error);
    rs_map_release(&numbers);
    free(nodes);
    return machine;
}

static bool open_recording(recorder *self, const rs_script *script, const rs_machine *machine, const char *path,
                           rs_error *error)
{
    const rs_summary *summary = rs_index_summary(script->index);
    rs_definitions definitions = {script->ranks->count, {.simulated = 1, .lacks = summary->facts.lacks}};
    definitions.facts.lacks |= script->idle_threads > 0 ? RS_LACKS_THREADS : 0;
    self->regions = RS_NEW(uint32_t, summary->region_count);
    for (uint32_t number = RS_FIRST_NAMED_REGION; number < summary->region_count; number++) {
        rs_region region = rs_index_region(script->index, number);
        rs_region_definition defined = {region.name, region.group, region.activity};
        if (region.place != RS_NONE)
            defined.place = rs_index_place(script->index, region.place);
        self->regions[number] = region.visited ? rs_definitions_region(&definitions, defined) : RS_NONE;
    }
    for (uint32_t actor = 0; actor < script->actor_count; actor++) {
        rs_location location = rs_index_location(script->index, script->actors[actor].location);
        if (machine->nodes)
            location.node = rs_arena_format(&definitions.texts, "node %u", machine->nodes[actor]);
        rs_definitions_location(&definitions,
                                (rs_location_definition){location.name, location.node, script->actor_ranks[actor],
                                                         script->actors[actor].main});
    }
    self->writer = rs_log_writer_open_literal(path, &definitions, error);
    rs_definitions_release(&definitions);
    return self->writer;
}

static bool write_event(void *context, uint32_t actor, const rs_event *event, rs_error *error)
{
    const recorder *self = context;
    bool is_stall = (event->kind == RS_EVENT_SEND || event->kind == RS_EVENT_RECEIVE) &&
                    event->communicator == RS_STALL_COMMUNICATOR;
    return is_stall || rs_log_writer_add(self->writer, actor, event, error);
}

static bool perform(rs_performance *performance, rs_machine *machine, recorder *out, rs_time *end, rs_error *error)
{
    const rs_script *script = performance->script;
    uint32_t *ranks = RS_NEW(uint32_t, script->actor_count);
    for (uint32_t actor = 0; actor < script->actor_count; actor++)
        ranks[actor] = rs_rank_set_at(script->ranks, script->actor_ranks[actor]);
    rs_simulation simulation = {&performance->workload, machine, out->writer ? write_event : NULL, out,
                                script->actor_ranks,    ranks,   performance->question->progress};
    bool ran = rs_performance_begin(performance, error) && rs_simulation_run(&simulation, end, error) &&
               (!out->writer || rs_log_writer_commit(out->writer, error));
    rs_performance_release(performance);
    free(ranks);
    return ran;
}

static bool predict(const rs_script *script, const rs_question *question, bool follows_stalls,
                    rs_prediction *prediction, rs_error *error)
{
    rs_machine recorded = {.transfer = pass_at_once, .collective = meet_at_once};
    rs_machine *machine = question->machine ? create_machine(script, question, error) : &recorded;
    recorder out = {0};
    rs_time end = 0;
    bool ran =
        machine && (!question->output || open_recording(&out, script, machine, question->output, error)) &&
        perform(&(rs_performance){.script = script, question, machine, out.regions, !question->machine, follows_stalls},
                machine, &out, &end, error);
    prediction->frees_calls = machine && machine->frees_calls;
    rs_log_writer_destroy(&out.writer);
    free(out.regions);
    if (question->machine)
        rs_machine_destroy(&machine);
    /* The window may reach past the last event of the chosen ranks. */
    rs_time last = 0;
    for (uint32_t actor = 0; actor < script->actor_count; actor++)
        last = RS_MAX(last, script->actors[actor].time.to);
    prediction->measured = script->window.to - script->window.from;
    prediction->predicted = end + prediction->measured - last;
    return ran;
}

/* Stalls are inferred from times, so clocks that disagree can make a circle of them. */
bool rs_replay(const rs_script *script, const rs_question *question, rs_prediction *prediction, rs_error *error)
{
    bool follows_stalls = !question->machine && script->stalls.count > 0;
    if (predict(script, question, follows_stalls, prediction, error))
        return true;
    return follows_stalls && error->kind == RS_ERROR_FAILED && predict(script, question, false, prediction, error);
}

bool rs_replay_runtime(const rs_script *script, const rs_question *question, rs_time *runtime, rs_error *error)
{
    rs_prediction prediction;
    rs_error failure = {0};
    bool ran = rs_replay(script, question, &prediction, &failure);
    *runtime = ran ? prediction.predicted : 0;
    if (ran || failure.kind == RS_ERROR_FAILED)
        return true;
    *error = failure;
    return false;
}
