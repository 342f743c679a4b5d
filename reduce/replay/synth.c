#include "reduce/replay/synth.h"

#include "reduce/machines/simple.h"
#include "reduce/replay/engine.h"
#include "trace/log/writer.h"

/* Round figures for a cluster's network. They describe no real machine. */
static const rs_simple_figures NETWORK = {
    .latency = 2 * RS_MICROSECOND,
    .overhead = RS_MICROSECOND / 2,
    .bytes_a_second = 5e9,
    .eager_bytes = 32 * RS_KIB,
};

static const double SIMULATING_SHARE = 0.97;

static const rs_pattern_step opening[] = {
    {.region = "main", .instruction = {.kind = RS_INSTRUCTION_ENTER}},
    {.region = "MPI_Init", .instruction = {.kind = RS_INSTRUCTION_COMPUTE, .duration = RS_MILLISECOND / 2}},
    {0},
};

static const rs_pattern_step closing[] = {
    {.region = "MPI_Finalize",
     .instruction = {.kind = RS_INSTRUCTION_COLLECTIVE, .collective = RS_COLLECTIVE_SETUP, .peer = RS_NONE}},
    {.region = "main", .instruction = {.kind = RS_INSTRUCTION_LEAVE}},
    {0},
};

typedef enum part_name { OPENING, LOOP, MASTER_LOOP, CLOSING, PART_COUNT } part_name;

typedef struct part {
    const rs_pattern_step *steps;
    RS_ARRAY(uint32_t) regions; /* one for each step */
} part;

/* The step that a rank takes next. */
typedef struct cursor {
    part_name part;
    uint32_t iteration;
    uint32_t round; /* of the master, within the iteration */
    uint32_t step;
    uint32_t marker; /* the first of the request's that it has not looked at in this iteration */
} cursor;

typedef struct synthesis {
    rs_workload workload;
    const rs_synth_request *request;
    rs_rank_grid grid;
    part parts[PART_COUNT];
    cursor *cursors;
    rs_log_writer *writer;
    uint64_t events;
} synthesis;

static void advance(const synthesis *self, uint32_t rank, cursor *at)
{
    if (++at->step < self->parts[at->part].regions.count)
        return;
    at->step = 0;
    if (at->part == OPENING) {
        at->part = rank == 0 && self->request->pattern->master_steps ? MASTER_LOOP : LOOP;
    } else if (at->part == CLOSING) {
        at->part = PART_COUNT;
    } else if (at->part == LOOP || ++at->round == self->workload.rank_count - 1) {
        at->round = at->marker = 0;
        rs_progress_advance(self->request->progress, 1);
        if (++at->iteration == self->request->iterations)
            at->part = CLOSING;
    }
}

static rs_time stretch(const synthesis *self, uint32_t rank, const cursor *at, rs_time duration)
{
    const part *loop = &self->parts[at->part];
    rs_fault_site site = {
        .rank = rank,
        .rank_count = self->workload.rank_count,
        .iteration = at->iteration,
        .iterations = self->request->iterations,
        .serial = at->round * loop->regions.count + at->step,
        .delayable = loop->steps[at->step].delayable && at->round == 0,
    };
    return rs_faults_stretch(&self->request->faults, &site, duration);
}

/* False if the rank skips the step. */
static bool make_instruction(const synthesis *self, uint32_t rank, uint32_t heard, const cursor *at,
                             rs_instruction *instruction)
{
    const rs_pattern_step *step = &self->parts[at->part].steps[at->step];
    uint32_t rank_count = self->workload.rank_count;
    *instruction = step->instruction;
    instruction->region = self->parts[at->part].regions.items[at->step];
    rs_pattern_place place = {&self->grid, rank_count, rank, heard, self->request->iterations, at->iteration};
    if (step->adapt && !step->adapt(&place, instruction))
        return false;
    if (instruction->kind == RS_INSTRUCTION_COLLECTIVE) {
        instruction->request = RS_BLOCKING;
        instruction->position = rank;
        instruction->count = rank_count;
    } else if (instruction->kind == RS_INSTRUCTION_COMPUTE && at->part != OPENING) {
        instruction->duration = stretch(self, rank, at, instruction->duration);
    }
    return true;
}

static bool make_marker(const synthesis *self, uint32_t rank, cursor *at, rs_instruction *instruction)
{
    while ((at->part == LOOP || at->part == MASTER_LOOP) && at->marker < self->request->markers.count) {
        const rs_planted_marker *marker = &self->request->markers.items[at->marker++];
        if (marker->rank == rank && marker->iteration == at->iteration) {
            *instruction = (rs_instruction){.kind = RS_INSTRUCTION_MARK, .region = RS_NONE, .name = marker->name};
            return true;
        }
    }
    return false;
}

static bool next_instruction(rs_workload *workload, uint32_t rank, uint32_t heard, rs_instruction *instruction)
{
    const synthesis *self = (const synthesis *)workload;
    for (cursor *at = &self->cursors[rank]; at->part < PART_COUNT;) {
        if (make_marker(self, rank, at, instruction))
            return true;
        bool taken = make_instruction(self, rank, heard, at, instruction);
        advance(self, rank, at);
        if (taken)
            return true;
    }
    return false;
}

static bool write_event(void *context, uint32_t rank, const rs_event *event, rs_error *error)
{
    synthesis *self = context;
    self->events++;
    if (rs_progress_cancelled(self->request->progress))
        return rs_fail_cancelled(error);
    return rs_log_writer_add(self->writer, rank, event, error);
}

static bool open_recording(synthesis *self, rs_error *error)
{
    rs_definitions definitions = {.rank_count = self->workload.rank_count, .facts.simulated = 1};
    for (part *each = self->parts; each < self->parts + PART_COUNT; each++) {
        for (const rs_pattern_step *step = each->steps; step && step->region; step++) {
            rs_region_definition region = {.name = step->region, .group = "user"};
            RS_ARRAY_PUSH(each->regions, rs_definitions_region(&definitions, region));
        }
    }
    for (uint32_t rank = 0; rank < definitions.rank_count; rank++)
        rs_definitions_location(&definitions,
                                (rs_location_definition){.name = "main thread", .rank = rank, .main = true});
    self->writer = rs_log_writer_open(self->request->path, &definitions, error);
    rs_definitions_release(&definitions);
    return self->writer;
}

static bool simulate(synthesis *self, rs_time *duration, rs_error *error)
{
    const rs_synth_request *request = self->request;
    rs_progress_stage(request->progress, "simulating", SIMULATING_SHARE,
                      (uint64_t)request->rank_count * request->iterations);
    rs_simple_machine network = rs_simple_machine_of(NETWORK);
    if (!rs_simulation_run(&(rs_simulation){&self->workload, &network.machine, write_event, self}, duration, error))
        return false;
    rs_progress_stage(request->progress, "finishing the file", 1, 1);
    return rs_log_writer_commit(self->writer, error);
}

bool rs_synth_write(const rs_synth_request *request, rs_synth_outcome *outcome, rs_error *error)
{
    const rs_pattern *pattern = request->pattern;
    synthesis self = {
        .workload = {.rank_count = request->rank_count, .any_source = pattern->master_steps, .next = next_instruction},
        .request = request,
        .grid = rs_rank_grid_of(request->rank_count, pattern->axes),
        .parts = {[OPENING].steps = opening,
                  [LOOP].steps = pattern->steps,
                  [MASTER_LOOP].steps = pattern->master_steps,
                  [CLOSING].steps = closing},
        .cursors = RS_NEW(cursor, request->rank_count),
    };
    bool written = open_recording(&self, error) && simulate(&self, &outcome->duration, error);
    outcome->events = self.events;
    rs_log_writer_destroy(&self.writer);
    for (part *each = self.parts; each < self.parts + PART_COUNT; each++)
        RS_ARRAY_RELEASE(each->regions);
    free(self.cursors);
    return written;
}
