#include <string.h>

#include "base/text.h"
#include "reduce/replay/pattern.h"

/* Every pattern computes for about this long in an iteration. */
#define WORK RS_MILLISECOND

#define FACE_BYTES (16 * RS_KIB)
#define EDGE_BYTES (48 * RS_KIB)
#define TASK_BYTES RS_KIB
#define TRANSPOSE_BYTES (64 * RS_KIB)
#define PANEL_BYTES (128 * RS_KIB)

/* A message between neighbours is tagged with the way that it travels. Opposite ways differ in the lowest bit. */
enum { WEST, EAST, NORTH, SOUTH, DOWN, UP };

enum { BLOCKS_A_SWEEP = 16 };

enum { TAG_RESULT = 1, TAG_TASK = 2 };

/* Requests are numbered in the order in which an iteration begins them. */
static const uint64_t requests[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

/* Sets the peer to the neighbour in a grid that wraps around. False if it lies across the edge. */
static bool inner_neighbour(const rs_pattern_place *place, rs_instruction *instruction)
{
    unsigned axis = (unsigned)instruction->tag / 2;
    bool ascends = (instruction->tag % 2 == 1) == (instruction->kind == RS_INSTRUCTION_SEND);
    uint32_t stride = place->grid->strides[axis];
    uint32_t last = place->grid->extents[axis] - 1;
    uint32_t offset = place->rank % (stride * (last + 1));
    bool wraps = ascends ? offset >= last * stride : offset < stride;
    uint32_t distance = wraps ? last * stride : stride;
    instruction->peer = ascends != wraps ? place->rank + distance : place->rank - distance;
    return !wraps;
}

static bool any_neighbour(const rs_pattern_place *place, rs_instruction *instruction)
{
    inner_neighbour(place, instruction);
    return true;
}

/* An iteration is one block of a sweep, and every other sweep runs back. */
static bool sweep_neighbour(const rs_pattern_place *place, rs_instruction *instruction)
{
    instruction->tag ^= (int32_t)(place->iteration / BLOCKS_A_SWEEP % 2);
    return inner_neighbour(place, instruction);
}

static bool reply(const rs_pattern_place *place, rs_instruction *instruction)
{
    instruction->peer = place->heard;
    return true;
}

/* The share of the matrix's side that is still to be factorised. The last step is a tenth of the first. */
static double side_left(const rs_pattern_place *place)
{
    static const double LAST_SIDE = 0.1;
    return 1 - (1 - LAST_SIDE) * place->iteration / RS_MAX(place->iterations - 1, 1);
}

static uint32_t panel_owner(const rs_pattern_place *place)
{
    return place->iteration % place->rank_count;
}

static bool factor_panel(const rs_pattern_place *place, rs_instruction *instruction)
{
    instruction->duration = (rs_time)((double)instruction->duration * side_left(place));
    return place->rank == panel_owner(place);
}

static bool share_panel(const rs_pattern_place *place, rs_instruction *instruction)
{
    instruction->peer = panel_owner(place);
    instruction->bytes = (uint64_t)((double)instruction->bytes * side_left(place));
    return true;
}

static bool update_matrix(const rs_pattern_place *place, rs_instruction *instruction)
{
    instruction->duration = (rs_time)((double)instruction->duration * side_left(place) * side_left(place));
    return true;
}

/* Each gives the first fields of a step. */
#define COMPUTE(name, time) .region = (name), .instruction = {.kind = RS_INSTRUCTION_COMPUTE, .duration = (time)}
#define TRANSFER(name, verb, rank, label, size, number) \
    .region = (name),                                   \
    .instruction = {.kind = (verb), .peer = (rank), .tag = (label), .bytes = (size), .request = (number)}
#define SEND(tag, bytes) TRANSFER("MPI_Send", RS_INSTRUCTION_SEND, 0, tag, bytes, RS_BLOCKING)
#define RECEIVE(rank, tag) TRANSFER("MPI_Recv", RS_INSTRUCTION_RECEIVE, rank, tag, 0, RS_BLOCKING)
#define START_SEND(way, request) TRANSFER("MPI_Isend", RS_INSTRUCTION_SEND, 0, way, FACE_BYTES, request)
#define START_RECEIVE(way, request) TRANSFER("MPI_Irecv", RS_INSTRUCTION_RECEIVE, 0, way, 0, request)
#define WAIT(name, number) \
    .region = (name), .instruction = {.kind = RS_INSTRUCTION_WAIT, .requests = requests, .count = (number)}
#define COLLECTIVE(name, which, size) \
    .region = (name),                 \
    .instruction = {.kind = RS_INSTRUCTION_COLLECTIVE, .collective = (which), .peer = RS_NONE, .bytes = (size)}
#define ALLREDUCE COLLECTIVE("MPI_Allreduce", RS_COLLECTIVE_ALL_TO_ALL, sizeof(double))

static const rs_pattern_step halo2d[] = {
    {COMPUTE("compute", WORK), .delayable = true},
    {START_RECEIVE(EAST, 0), .adapt = any_neighbour},
    {START_RECEIVE(WEST, 1), .adapt = any_neighbour},
    {START_RECEIVE(SOUTH, 2), .adapt = any_neighbour},
    {START_RECEIVE(NORTH, 3), .adapt = any_neighbour},
    {START_SEND(WEST, 4), .adapt = any_neighbour},
    {START_SEND(EAST, 5), .adapt = any_neighbour},
    {START_SEND(NORTH, 6), .adapt = any_neighbour},
    {START_SEND(SOUTH, 7), .adapt = any_neighbour},
    {WAIT("MPI_Waitall", 8)},
    {ALLREDUCE},
    {0},
};

static const rs_pattern_step halo3d[] = {
    {COMPUTE("compute", WORK), .delayable = true},
    {START_RECEIVE(EAST, 0), .adapt = any_neighbour},
    {START_RECEIVE(WEST, 1), .adapt = any_neighbour},
    {START_RECEIVE(SOUTH, 2), .adapt = any_neighbour},
    {START_RECEIVE(NORTH, 3), .adapt = any_neighbour},
    {START_RECEIVE(UP, 4), .adapt = any_neighbour},
    {START_RECEIVE(DOWN, 5), .adapt = any_neighbour},
    {START_SEND(WEST, 6), .adapt = any_neighbour},
    {START_SEND(EAST, 7), .adapt = any_neighbour},
    {START_SEND(NORTH, 8), .adapt = any_neighbour},
    {START_SEND(SOUTH, 9), .adapt = any_neighbour},
    {START_SEND(DOWN, 10), .adapt = any_neighbour},
    {START_SEND(UP, 11), .adapt = any_neighbour},
    {WAIT("MPI_Waitall", 12)},
    {ALLREDUCE},
    {0},
};

static const rs_pattern_step ring[] = {
    {START_RECEIVE(EAST, 0), .adapt = any_neighbour},
    {COMPUTE("compute", WORK), .delayable = true},
    {SEND(EAST, FACE_BYTES), .adapt = any_neighbour},
    {WAIT("MPI_Wait", 1)},
    {0},
};

static const rs_pattern_step worker[] = {
    {SEND(TAG_RESULT, TASK_BYTES)},
    {RECEIVE(0, TAG_TASK)},
    {COMPUTE("work", WORK), .delayable = true},
    {0},
};

static const rs_pattern_step master[] = {
    {RECEIVE(RS_ANY_SOURCE, TAG_RESULT)},
    {COMPUTE("assign", WORK / 50), .delayable = true},
    {SEND(TAG_TASK, TASK_BYTES), .adapt = reply},
    {0},
};

static const rs_pattern_step wavefront[] = {
    {RECEIVE(0, EAST), .adapt = sweep_neighbour},        {RECEIVE(0, SOUTH), .adapt = sweep_neighbour},
    {COMPUTE("sweep", WORK), .delayable = true},         {SEND(EAST, EDGE_BYTES), .adapt = sweep_neighbour},
    {SEND(SOUTH, EDGE_BYTES), .adapt = sweep_neighbour}, {0},
};

static const rs_pattern_step alltoall[] = {
    {COMPUTE("transform_rows", WORK / 2), .delayable = true},
    {COLLECTIVE("MPI_Alltoall", RS_COLLECTIVE_ALL_TO_ALL, TRANSPOSE_BYTES)},
    {COMPUTE("transform_columns", WORK / 2)},
    {COLLECTIVE("MPI_Alltoall", RS_COLLECTIVE_ALL_TO_ALL, TRANSPOSE_BYTES)},
    {0},
};

static const rs_pattern_step lu[] = {
    {ALLREDUCE},
    {COMPUTE("factor_panel", WORK / 5), .adapt = factor_panel},
    {COLLECTIVE("MPI_Bcast", RS_COLLECTIVE_ONE_TO_ALL, PANEL_BYTES), .adapt = share_panel},
    {COMPUTE("update", 2 * WORK), .adapt = update_matrix, .delayable = true},
    {0},
};

static const rs_pattern patterns[] = {
    {"halo2d", "halo", "a stencil: exchanges with four neighbours, then a global sum", 2, halo2d, NULL},
    {"halo3d", NULL, "a stencil: exchanges with six neighbours, then a global sum", 3, halo3d, NULL},
    {"ring", NULL, "each rank passes to the next, so a delay travels as a wave", 1, ring, NULL},
    {"master-worker", NULL, "rank 0 hands out tasks, to whoever asks first", 1, worker, master},
    {"wavefront", NULL, "pipelined sweeps across a grid from corner to corner, and back", 2, wavefront, NULL},
    {"alltoall", "all-to-all", "a Fourier transform: rows, a transposition, columns, and another", 1, alltoall, NULL},
    {"lu", NULL, "a factorisation: one rank broadcasts a panel, and every step is shorter", 1, lu, NULL},
};

const rs_pattern *rs_pattern_at(size_t index)
{
    return index < RS_COUNT(patterns) ? &patterns[index] : NULL;
}

const rs_pattern *rs_pattern_find(const char *name, rs_error *error)
{
    rs_suggestion suggestion = {.typed = name};
    for (size_t index = 0; index < RS_COUNT(patterns); index++) {
        const rs_pattern *pattern = &patterns[index];
        if (strcmp(pattern->name, name) == 0 || (pattern->alias && strcmp(pattern->alias, name) == 0))
            return pattern;
        rs_suggestion_offer(&suggestion, pattern->name);
    }
    if (suggestion.best)
        rs_error_set(error, RS_ERROR_USAGE, "there is no pattern '%s'. Did you mean %s?", name, suggestion.best);
    else
        rs_error_set(error, RS_ERROR_USAGE, "there is no pattern '%s'; `rankscape synth --list` names them", name);
    return NULL;
}
