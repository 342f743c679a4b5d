#include "trace/formats/paraver/meanings.h"

#include <inttypes.h>

#include "trace/mpi/functions.h"

enum { RUNNING = 1, NOT_CREATED = 2 };

enum {
    FLUSHING = 40000003,
    FIRST_HARDWARE_COUNTER = 42000000,
    LAST_HARDWARE_COUNTER = 49999999,
    FIRST_MPI_CALLS = 50000001,
    LAST_MPI_CALLS = 50000005,
    SENT_BYTES = 50100001,
    IS_ROOT = 50100003,
    COMMUNICATOR = 50100004,
    /* Below and above these, types are the user's own. */
    FIRST_OF_EXTRAE = 30000000,
    LAST_OF_EXTRAE = 99999999,
};

static const struct call_type {
    uint64_t type;
    const char *group;
    const char *prefix; /* of its values' names */
} call_types[] = {
    {60000001, "OpenMP", "parallel: "},
    {60000018, "OpenMP", ""},
    {60000023, "OpenMP", "task: "},
    {60000019, "user", ""},
    {60000020, "Pthreads", ""},
    {63000001, "CUDA", ""},
    {63000019, "CUDA", ""},
    {64000000, "OpenCL", ""},
};

/* So that a trace without its .pcf still has its commonest calls. */
static const char *const extrae_calls[] = {
    [1] = "MPI_Send",      [2] = "MPI_Recv",       [3] = "MPI_Isend",      [4] = "MPI_Irecv",
    [5] = "MPI_Wait",      [6] = "MPI_Waitall",    [7] = "MPI_Bcast",      [8] = "MPI_Barrier",
    [9] = "MPI_Reduce",    [10] = "MPI_Allreduce", [19] = "MPI_Comm_rank", [20] = "MPI_Comm_size",
    [22] = "MPI_Comm_dup", [25] = "MPI_Comm_free", [31] = "MPI_Init",      [32] = "MPI_Finalize",
    [41] = "MPI_Sendrecv",
};

static const struct call_type *call_type_of(uint64_t type)
{
    for (size_t index = 0; index < RS_COUNT(call_types); index++)
        if (call_types[index].type == type)
            return &call_types[index];
    return NULL;
}

static bool is_mpi(uint64_t type)
{
    return type >= FIRST_MPI_CALLS && type <= LAST_MPI_CALLS;
}

static rs_paraver_type counter_type(rs_paraver_meanings *meanings, uint64_t type, bool hardware)
{
    const char *label = rs_paraver_type_name(&meanings->names, type);
    size_t length = label ? strlen(label) : 0;
    /* Extrae explains a counter after its name. */
    if (label && hardware && strstr(label, " ["))
        length = (size_t)(strstr(label, " [") - label);
    if (label && hardware && strstr(label, " ("))
        length = RS_MIN(length, (size_t)(strstr(label, " (") - label));
    char *name = label ? rs_text_new("%.*s", (int)length, label) : rs_text_new("event %" PRIu64, type);
    rs_counter_definition counter = {name, "", hardware ? RS_COUNTER_INCREMENT : RS_COUNTER_LEVEL,
                                     hardware ? RS_TIMING_SINCE_LAST : RS_TIMING_UNTIL_NEXT};
    rs_paraver_type found = {RS_PARAVER_COUNTER, rs_definitions_counter(meanings->names.import->definitions, counter)};
    free(name);
    return found;
}

static rs_paraver_type judge(rs_paraver_meanings *meanings, uint64_t type)
{
    if (is_mpi(type) || call_type_of(type))
        return (rs_paraver_type){RS_PARAVER_CALL, .nests = !is_mpi(type)};
    if (type >= FIRST_HARDWARE_COUNTER && type <= LAST_HARDWARE_COUNTER)
        return counter_type(meanings, type, true);
    if (type < FIRST_OF_EXTRAE || type > LAST_OF_EXTRAE) {
        if (rs_paraver_has_values(&meanings->names, type))
            return (rs_paraver_type){RS_PARAVER_CALL};
        return counter_type(meanings, type, false);
    }
    return (rs_paraver_type){type == FLUSHING       ? RS_PARAVER_FLUSH
                             : type == SENT_BYTES   ? RS_PARAVER_SENT_BYTES
                             : type == IS_ROOT      ? RS_PARAVER_IS_ROOT
                             : type == COMMUNICATOR ? RS_PARAVER_COMMUNICATOR
                                                    : RS_PARAVER_IGNORED};
}

rs_paraver_type rs_paraver_type_of(rs_paraver_meanings *meanings, uint64_t type)
{
    enum { MOST_TYPES = 1 << 16 };
    const rs_paraver_type *known = rs_map_find(&meanings->types, type);
    if (known || meanings->types.count == MOST_TYPES)
        return known ? *known : (rs_paraver_type){RS_PARAVER_IGNORED};
    return *(rs_paraver_type *)rs_map_insert(&meanings->types, type) = judge(meanings, type);
}

/* Extrae shortens a long name, and gives the whole after it in brackets. */
static char *call_name(const rs_paraver_names *names, uint64_t type, uint64_t value)
{
    const char *label = rs_paraver_value_name(names, type, value);
    const struct call_type *known = call_type_of(type);
    if (!label && is_mpi(type) && value < RS_COUNT(extrae_calls))
        label = extrae_calls[value];
    if (!label) {
        const char *kind = rs_paraver_type_name(names, type);
        return kind ? rs_text_new("%s %" PRIu64, kind, value) : rs_text_new("event %" PRIu64 ":%" PRIu64, type, value);
    }
    const char *whole = strstr(label, " [");
    if (whole && strstr(label, "..") && label[strlen(label) - 1] == ']')
        return rs_text_new("%s%.*s", known ? known->prefix : "", (int)strlen(whole) - 3, whole + 2);
    return rs_text_new("%s%s", known ? known->prefix : "", label);
}

uint32_t rs_paraver_call_region(rs_paraver_meanings *meanings, uint64_t type, uint64_t value)
{
    uint32_t *region = rs_map_insert(&meanings->regions, rs_hash_mix(rs_hash_mix(1, type), value));
    if (*region != 0)
        return *region;
    char *name = call_name(&meanings->names, type, value);
    rs_region_definition defined = {name, call_type_of(type) ? call_type_of(type)->group : "user"};
    if (is_mpi(type))
        defined = (rs_region_definition){name, "MPI", RS_ACTIVITY_MPI};
    if (type == FLUSHING)
        defined = (rs_region_definition){"Flushing traces", "tracer", RS_ACTIVITY_TRACER};
    *region = rs_import_region(meanings->names.import, defined);
    free(name);
    return *region;
}

/* Waiting for a message, the sends and receives, tests, waits, collectives and one-sided operations. */
static bool communicates(uint64_t state)
{
    static const unsigned char states[] = {3, 4, 6, 8, 9, 10, 11, 13, 16, 20, 21, 22, 23, 25, 26, 27, 28, 29};
    return state <= UINT8_MAX && memchr(states, (int)state, sizeof states);
}

/* Only Running is useful time. */
uint32_t rs_paraver_state_region(rs_paraver_meanings *meanings, uint64_t state)
{
    if (state == NOT_CREATED)
        return RS_NONE;
    uint32_t *region = rs_map_insert(&meanings->regions, rs_hash_mix(0, state));
    if (*region != 0)
        return *region;
    const char *label = rs_paraver_state_name(&meanings->names, state);
    label = label ? label : state == RUNNING ? "Running" : state == RS_PARAVER_IDLE ? "Idle" : NULL;
    char *name = label ? rs_text_new("%s", label) : rs_text_new("state %" PRIu64, state);
    rs_activity activity = state == RUNNING      ? RS_ACTIVITY_COMPUTING
                           : communicates(state) ? RS_ACTIVITY_MPI
                                                 : RS_ACTIVITY_TRACER;
    *region = rs_import_region(meanings->names.import, (rs_region_definition){name, RS_STATE_GROUP, activity});
    free(name);
    return *region;
}

rs_collective_kind rs_paraver_operation_kind(uint64_t operation)
{
    static const char *const operations[] = {"Barrier",  "Bcast",     "Gather",         "Gatherv",  "Scatter",
                                             "Scatterv", "Allgather", "Allgatherv",     "Alltoall", "Alltoallv",
                                             "Reduce",   "Allreduce", "Reduce_scatter", "Scan"};
    return operation < RS_COUNT(operations) ? rs_mpi_function_find(operations[operation])->collective
                                            : RS_COLLECTIVE_NONE;
}
