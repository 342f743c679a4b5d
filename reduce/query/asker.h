/* Asks a source in the background, so that a frame never waits for the trace.
 *
 * A caller names each thing that it keeps asking about, such as "the timeline's grid", by a slot. A slot keeps its
 * newest answer, which stands in until the present query is answered, and drops queries that were overtaken.
 * One thread uses an asker. */
#pragma once

#include "reduce/query/source.h"

typedef struct rs_asker rs_asker;

typedef struct rs_asker_parameters {
    rs_source *source;
    bool blocking; /* answer within rs_asker_get, as an exported picture needs */
    /* Called on another thread when an answer has arrived, to wake an idle window. May be null. */
    void (*wake)(void *context);
    void *context;
} rs_asker_parameters;

rs_asker *rs_asker_create(const rs_asker_parameters *parameters);
void rs_asker_destroy(rs_asker **asker);

/* Call before a frame's queries. It frees answers that were replaced, and slots that have long gone unused. */
void rs_asker_begin_frame(rs_asker *asker);

/* The slot's newest answer, valid until the next frame begins, or null if it has none yet. The answer may be to an
 * earlier query: draw it where its own `query` says. A slot is a constant name and a number, such as a location. */
const rs_answer *rs_asker_get(rs_asker *asker, const char *slot_name, uint32_t number, const rs_query *query);

/* True if every rs_asker_get of this frame returned the answer to its own query, or failed for good. */
bool rs_asker_settled(const rs_asker *asker);

/* The first failure of a query, or null. */
const rs_error *rs_asker_error(const rs_asker *asker);
