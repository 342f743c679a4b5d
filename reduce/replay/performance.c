#include "reduce/replay/performance.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "reduce/terms.h"

/* Less computing than this after a failed poll is the loop that polls. */
static const rs_time POLLING_GAP = RS_MICROSECOND;

typedef struct rs_player {
    rs_script_reader reader;
    rs_time recorded; /* where it is in the trace, from the window's start */
    rs_time debt;     /* the tracer's cost, which is still to be taken out */
    rs_time cut;      /* likewise */
    rs_time lead;     /* before its next instruction */
    rs_time stalled;  /* in its present call */
    double speedup;
    double pace;          /* the factor of all its work */
    uint32_t sped_visits; /* that are open */
    enum { NOT_BEGUN, PLAYING, POLLING, ENDED } phase;
    rs_balanced balanced;
} player;

static rs_time scaled(rs_time time, double factor)
{
    return factor == 1 ? time : (rs_time)fmin((double)time * factor + 0.5, (double)RS_TIME_LIMIT);
}

static rs_time repay(rs_time *debt, rs_time time)
{
    rs_time paid = RS_MIN(*debt, time);
    *debt -= paid;
    return time - paid;
}

static rs_time without_cut(const rs_performance *self, player *own, rs_time from, rs_time length)
{
    if (own->cut == 0)
        return length;
    rs_time within = rs_window_overlap(self->question->cut.time, from, own->recorded + self->script->window.from);
    rs_time spared = RS_MIN(RS_MIN(within, length), own->cut);
    own->cut -= spared;
    return length - spared;
}

static void take_work(const rs_performance *self, uint32_t actor, player *own, uint64_t region, rs_time length)
{
    const rs_question *question = self->question;
    rs_time from = own->recorded + self->script->window.from;
    own->recorded += length;
    if ((own->phase == POLLING && length < POLLING_GAP) || (question->free_regions && question->free_regions[region]))
        return;
    double factor = own->pace;
    if (own->sped_visits > 0)
        factor /= own->speedup;
    else if (self->speedups && region == RS_REGION_UNNAMED)
        factor /= self->speedups[region];
    if (self->balance.share > 0 && rs_balance_moves(&self->balance, region))
        factor *= own->balanced.factor;
    if (question->noise > 0) {
        uint64_t random = rs_hash_mix(rs_hash_mix(rs_hash_mix(1, question->seed), actor), (uint64_t)from);
        factor *= 1 + question->noise * ldexp((double)random, -64);
    }
    length = without_cut(self, own, from, length);
    own->lead = RS_MIN(own->lead + scaled(repay(&own->debt, length), factor), RS_TIME_LIMIT);
}

static void take_return(const rs_performance *self, player *own, const rs_step *step)
{
    rs_call_kind kind = (rs_call_kind)step->numbers[2];
    rs_time length = (rs_time)step->numbers[3];
    rs_time from = own->recorded + self->script->window.from;
    own->recorded += length + (rs_time)step->numbers[4];
    length -= own->stalled;
    own->stalled = 0;
    const bool *free_regions = self->question->free_regions;
    length = free_regions && free_regions[step->numbers[0]] ? 0 : without_cut(self, own, from, length);
    bool keeps = self->as_recorded || (kind == RS_CALL_KEPT && !self->machine->frees_calls);
    /* Half of the tracer's cost lies within the call, and goes with the call's time. */
    own->debt += keeps ? 2 * self->event_cost : self->event_cost;
    if (keeps)
        own->lead += scaled(repay(&own->debt, length), self->speedups ? 1 / self->speedups[step->numbers[0]] : 1);
    own->phase = kind == RS_CALL_FAILED_POLL && !self->as_recorded ? POLLING : PLAYING;
}

/* Where regions with speed-ups nest, the outermost counts. */
static void take_edge(const rs_performance *self, player *own, const rs_step *step)
{
    uint32_t region = (uint32_t)step->numbers[0];
    if (self->speedups && self->speedups[region] != 1) {
        own->speedup = own->sped_visits ? own->speedup : self->speedups[region];
        own->sped_visits += step->code == RS_STEP_ENTER ? 1 : UINT32_MAX;
    }
    if (self->event_cost > 0 && !rs_leads_to_call(rs_index_region(self->script->index, region).group))
        own->debt += self->event_cost;
}

static uint64_t request_of(uint64_t number)
{
    return number == RS_STEP_BLOCKING ? RS_BLOCKING : number == RS_STEP_UNAWAITED ? RS_UNAWAITED : number;
}

/* In a recording, 0 is the communicator of all ranks. */
static uint64_t identity_of(const rs_performance *self, uint64_t communicator)
{
    if (!self->written_regions || (int64_t)communicator < 0)
        return communicator;
    const rs_index *index = self->script->index;
    return communicator + (rs_index_communicator(index, 0).size != rs_index_summary(index)->rank_count);
}

static bool make_transfer(const rs_performance *self, uint32_t actor, const rs_step *step, rs_instruction *made)
{
    const uint64_t *numbers = step->numbers;
    made->kind = step->code == RS_STEP_SEND ? RS_INSTRUCTION_SEND : RS_INSTRUCTION_RECEIVE;
    made->request = request_of(numbers[0]);
    made->peer = self->script->actor_of[numbers[1]];
    made->tag = (int32_t)numbers[2];
    made->communicator = identity_of(self, numbers[3]);
    made->bytes = numbers[4];
    made->protocol = step->code == RS_STEP_SEND ? (rs_protocol)numbers[5] : RS_PROTOCOL_BY_SIZE;
    if (step->code == RS_STEP_SEND && self->as_recorded)
        made->protocol = numbers[6] ? RS_PROTOCOL_RENDEZVOUS : RS_PROTOCOL_EAGER;
    return !self->excused || !(self->excused[actor] || self->excused[made->peer]);
}

static bool make_stall(const rs_performance *self, player *own, const rs_step *step, rs_instruction *made)
{
    const rs_stall *stall = &self->script->stalls.items[step->numbers[0]];
    uint32_t waiter = self->script->actor_of[stall->waiter];
    uint32_t busy = self->script->actor_of[stall->busy];
    bool waits = step->code == RS_STEP_STALL;
    own->stalled += waits ? stall->time.to - stall->time.from : 0;
    *made = (rs_instruction){waits ? RS_INSTRUCTION_RECEIVE : RS_INSTRUCTION_SEND,
                             RS_NONE,
                             .peer = waits ? busy : waiter,
                             .tag = (int32_t)step->numbers[0],
                             .communicator = RS_STALL_COMMUNICATOR,
                             .request = RS_BLOCKING,
                             .protocol = RS_PROTOCOL_EAGER};
    const bool *spared = stall->in_collective ? self->absent : self->excused;
    return !spared || !(spared[waiter] || spared[busy]);
}

static uint32_t actor_of_rank(const rs_script *script, uint32_t rank)
{
    return script->actor_of[script->index->ranks[rank].first_location];
}

static bool is_on_one_node(const rs_performance *self, uint32_t actor, int64_t communicator)
{
    const rs_script *script = self->script;
    rs_rank_run all = {0, rs_index_summary(script->index)->rank_count};
    rs_communicator_facts facts = communicator < 0 ? (rs_communicator_facts){.run_count = 1, .runs = &all}
                                                   : rs_index_communicator(script->index, (uint32_t)communicator);
    for (const rs_rank_run *run = facts.runs; run < facts.runs + facts.run_count; run++) {
        for (uint32_t rank = run->first; rank < run->first + run->count; rank++) {
            uint32_t other = actor_of_rank(script, rank);
            if (other != RS_NONE && rs_machine_crosses(self->machine, actor, other))
                return false;
        }
    }
    return true;
}

static bool make_meeting(rs_performance *self, uint32_t actor, const rs_step *step, rs_instruction *made)
{
    const rs_script *script = self->script;
    const uint64_t *numbers = step->numbers;
    size_t known = self->one_node.count;
    bool *one_node = rs_map_insert(&self->one_node, numbers[3]);
    if (self->one_node.count > known)
        *one_node = is_on_one_node(self, actor, (int64_t)numbers[3]);
    bool has_root = numbers[1] > 0 && numbers[1] <= rs_index_summary(script->index)->rank_count;
    uint32_t root = has_root ? actor_of_rank(script, (uint32_t)numbers[1] - 1) : RS_NONE;
    made->kind = RS_INSTRUCTION_COLLECTIVE;
    made->request = request_of(numbers[0]);
    made->peer = root != RS_NONE && script->actor_ranks[root] == script->actor_ranks[actor] ? actor : root;
    made->collective = (rs_collective_kind)numbers[2];
    made->communicator = identity_of(self, numbers[3]);
    made->count = rs_script_members(script, numbers[3]);
    made->position = 0;
    made->one_node = *one_node;
    made->bytes = numbers[4];
    made->function = script->regions[numbers[5]].function;
    made->instance = numbers[6];
    /* Without a root its waiting is not known, and so is still in its recorded time. */
    bool rooted = made->collective == RS_COLLECTIVE_ONE_TO_ALL || made->collective == RS_COLLECTIVE_ALL_TO_ONE;
    if (self->as_recorded && rooted && !has_root)
        made->request = RS_UNAWAITED;
    if (!self->absent)
        return true;
    const uint32_t *absentees = rs_map_find(&self->absentees, numbers[3]);
    made->count -= absentees ? *absentees : 0;
    return !self->absent[actor] && (root == RS_NONE || !self->absent[root]);
}

static void make_wait(rs_performance *self, player *own, const rs_step *step, rs_instruction *made)
{
    RS_ARRAY_RESERVE(self->requests, step->numbers[0]);
    for (uint64_t index = 0; index < step->numbers[0]; index++)
        self->requests.items[index] = rs_script_number(&own->reader);
    made->kind = RS_INSTRUCTION_WAIT;
    made->requests = self->requests.items;
    made->count = (uint32_t)step->numbers[0];
}

static bool make_visit(const rs_performance *self, const rs_step *step, rs_instruction *made)
{
    if (!self->written_regions)
        return false;
    bool enters = step->code == RS_STEP_ENTER || step->code == RS_STEP_CALL;
    made->kind = enters ? RS_INSTRUCTION_ENTER : RS_INSTRUCTION_LEAVE;
    made->region = self->written_regions[step->numbers[0]];
    made->bytes = enters ? 0 : step->numbers[1];
    return true;
}

/* A mark without a name is a moment, which sets where a location begins or ends. */
static bool make_moment(rs_instruction *made)
{
    made->kind = RS_INSTRUCTION_MARK;
    made->name = NULL;
    return true;
}

/* False for a step that is no instruction. */
static bool take_step(rs_performance *self, uint32_t actor, player *own, const rs_step *step, rs_instruction *made)
{
    switch (step->code) {
    case RS_STEP_WORK:
        take_work(self, actor, own, step->numbers[0], (rs_time)step->numbers[1]);
        return false;
    case RS_STEP_ENTER:
    case RS_STEP_LEAVE:
        take_edge(self, own, step);
        return make_visit(self, step, made);
    case RS_STEP_RETURN:
        take_return(self, own, step);
        return make_visit(self, step, made);
    case RS_STEP_CALL:
        return make_visit(self, step, made);
    case RS_STEP_SEND:
    case RS_STEP_RECEIVE:
        return make_transfer(self, actor, step, made);
    case RS_STEP_MEET:
        return make_meeting(self, actor, step, made);
    case RS_STEP_STALL:
    case RS_STEP_RESUME:
        return self->follows_stalls && make_stall(self, own, step, made);
    case RS_STEP_WAIT:
        make_wait(self, own, step, made);
        return true;
    default:
        own->phase = ENDED;
        return make_moment(made);
    }
}

static bool next_instruction(rs_workload *workload, uint32_t actor, uint32_t heard, rs_instruction *instruction)
{
    rs_performance *self = (rs_performance *)workload;
    player *own = &self->players[actor];
    if (own->phase == ENDED)
        return false;
    instruction->region = RS_NONE;
    bool made = own->phase == NOT_BEGUN && make_moment(instruction);
    own->phase = made ? PLAYING : own->phase;
    for (rs_step step = {0}; !made;) {
        rs_script_read(self->script, actor, &own->reader, &step);
        if (step.code != RS_STEP_MEET && step.code != RS_STEP_WAIT && own->balanced.added > 0) {
            own->lead += own->balanced.added;
            own->balanced.added = 0;
        }
        made = take_step(self, actor, own, &step, instruction);
        if (self->balance.share > 0)
            rs_balance_follow(&self->balance, actor, &step, own->reader, &own->balanced);
    }
    instruction->lead = own->lead;
    own->lead = 0;
    return true;
}

static void expect(const rs_workload *workload, uint32_t actor, bool next)
{
    const player *own = &((const rs_performance *)workload)->players[actor];
    __builtin_prefetch(next ? (const void *)own->reader.at : own);
    __builtin_prefetch(next ? (const void *)(own->reader.at + 32) : &own->balanced.added);
}

/* A call site's computation is named "function (file.c:12)", and is outside every region of the program's own. */
static bool names_region(const char *pattern, rs_region region)
{
    size_t length = strlen(pattern);
    return rs_glob_matches(pattern, region.name) ||
           (strncmp(pattern, region.name, length) == 0 && strncmp(region.name + length, " (", 2) == 0) ||
           (strcmp(pattern, RS_COMPUTATION_GROUP) == 0 && rs_leads_to_call(region.group));
}

static bool is_sped(const char *pattern, rs_region region)
{
    bool may_be_mpi = strcasestr(pattern, "mpi") || strcasestr(pattern, "ccl") || strcmp(pattern, region.name) == 0;
    return (region.activity != RS_ACTIVITY_MPI || may_be_mpi) && names_region(pattern, region);
}

static bool find_speedups(rs_performance *self, rs_error *error)
{
    const rs_question *question = self->question;
    uint32_t count = rs_index_summary(self->script->index)->region_count;
    self->speedups = RS_NEW(double, count);
    for (uint32_t number = 0; number < count; number++)
        self->speedups[number] = 1;
    for (const rs_speedup *wish = question->speedups; wish < question->speedups + question->speedup_count; wish++) {
        rs_suggestion suggestion = {.typed = wish->region};
        bool found = false;
        bool fits = false;
        for (uint32_t number = 0; number < count; number++) {
            rs_region region = rs_index_region(self->script->index, number);
            if (!region.visited && number != RS_REGION_UNNAMED)
                continue;
            rs_suggestion_offer(&suggestion, region.name);
            self->speedups[number] = is_sped(wish->region, region) ? wish->factor : self->speedups[number];
            found |= is_sped(wish->region, region);
            fits |= names_region(wish->region, region);
        }
        if (!found && fits)
            return rs_fail_usage(
                error, "'%s' fits only MPI calls, which a pattern leaves alone unless it names MPI, as 'MPI_*' does",
                wish->region);
        if (!found && suggestion.best)
            return rs_fail_usage(error, "the trace has no region '%s'. Did you mean '%s'?", wish->region,
                                 suggestion.best);
        if (!found)
            return rs_fail_usage(error, "the trace has no region '%s'. `rankscape reduce TRACE profile` lists them",
                                 wish->region);
    }
    return true;
}

static void count_absentees(rs_performance *self)
{
    const rs_script *script = self->script;
    rs_map latest = RS_MAP_OF(uint32_t); /* the last rank that was counted on each communicator, plus one */
    for (uint32_t actor = 0; actor < script->actor_count; actor++) {
        rs_script_reader reader = rs_script_reader_for(script, actor);
        for (rs_step step = {0}; self->absent[actor] && step.code != RS_STEP_END;) {
            rs_script_skim(script, actor, &reader, &step);
            if (step.code != RS_STEP_MEET)
                continue;
            uint32_t *counted = rs_map_insert(&latest, step.numbers[3]);
            *(uint32_t *)rs_map_insert(&self->absentees, step.numbers[3]) += *counted != script->actor_ranks[actor] + 1;
            *counted = script->actor_ranks[actor] + 1;
        }
    }
    rs_map_release(&latest);
}

static double pace_of(const rs_performance *self, uint32_t actor)
{
    const rs_actor *played = &self->script->actors[actor];
    double pace = self->machine->speed > 0 ? 1 / self->machine->speed : 1;
    if (!self->question->spared || !played->main || played->work == 0)
        return pace;
    rs_time spared = self->question->spared[self->script->index->locations[played->location].rank];
    return pace * RS_MAX(1 - (double)spared / (double)played->work, 0);
}

bool rs_performance_begin(rs_performance *performance, rs_error *error)
{
    enum { PS_A_NANOSECOND = 1000 };
    const rs_script *script = performance->script;
    const rs_question *question = performance->question;
    performance->workload = (rs_workload){script->actor_count, .next = next_instruction, .expect = expect};
    performance->one_node = RS_MAP_OF(bool);
    performance->balance = rs_balance_of(script, question);
    if (question->compensates)
        performance->event_cost =
            (rs_index_summary(script->index)->facts.event_cost_ps + PS_A_NANOSECOND / 2) / PS_A_NANOSECOND;
    performance->excused = rs_script_actors_among(script, question->excused);
    performance->absent = rs_script_actors_among(script, question->absent);
    performance->absentees = RS_MAP_OF(uint32_t);
    if (performance->absent)
        count_absentees(performance);
    performance->players = rs_allocate_table(script->actor_count, sizeof(player));
    for (uint32_t actor = 0; actor < script->actor_count; actor++) {
        player *own = &performance->players[actor];
        rs_time start = script->actors[actor].time.from;
        *own = (player){rs_script_reader_for(script, actor), start, .lead = start, .pace = pace_of(performance, actor),
                        .cut = script->actors[actor].location == question->cut.location ? question->cut.length : 0};
        if (question->balance > 0)
            rs_balance_follow(&performance->balance, actor, NULL, own->reader, &own->balanced);
    }
    return question->speedup_count == 0 || find_speedups(performance, error);
}

void rs_performance_release(rs_performance *performance)
{
    rs_balance_release(&performance->balance);
    rs_map_release(&performance->one_node);
    RS_ARRAY_RELEASE(performance->requests);
    free(performance->speedups);
    rs_map_release(&performance->absentees);
    free(performance->excused);
    free(performance->absent);
    free(performance->players);
}
