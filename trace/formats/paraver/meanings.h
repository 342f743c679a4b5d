/* What the states and the types of events of a Paraver trace stand for, as Extrae numbers them. */
#pragma once

#include "trace/formats/paraver/names.h"

typedef enum rs_paraver_role {
    RS_PARAVER_IGNORED,
    RS_PARAVER_CALL, /* a value enters a region, and 0 leaves it */
    RS_PARAVER_COUNTER,
    RS_PARAVER_FLUSH,
    RS_PARAVER_SENT_BYTES, /* these three describe the collective that their line enters */
    RS_PARAVER_IS_ROOT,
    RS_PARAVER_COMMUNICATOR,
} rs_paraver_role;

typedef struct rs_paraver_type {
    rs_paraver_role role;
    uint32_t counter;
    bool nests; /* entering again goes deeper, where otherwise it leaves first */
} rs_paraver_type;

enum { RS_PARAVER_COLLECTIVE_CALLS = 50000002, RS_PARAVER_IDLE = 0 };

typedef struct rs_paraver_meanings {
    rs_paraver_names names;
    rs_map types;   /* rs_paraver_type */
    rs_map regions; /* uint32_t, by type and value or by state */
} rs_paraver_meanings;

rs_paraver_type rs_paraver_type_of(rs_paraver_meanings *meanings, uint64_t type);
uint32_t rs_paraver_call_region(rs_paraver_meanings *meanings, uint64_t type, uint64_t value);

/* RS_NONE for the state of a thread that is not there yet. */
uint32_t rs_paraver_state_region(rs_paraver_meanings *meanings, uint64_t state);

/* Of the operation that an old record of a collective names by number. */
rs_collective_kind rs_paraver_operation_kind(uint64_t operation);
