/* Asks a source in the background, so that a frame never waits for the trace.
 *
 * A caller names each thing that it keeps asking about, such as "the timeline's grid", by a slot. A slot keeps its
 * newest answer, which stands in until the present query is answered, and drops queries that were overtaken. A slot
 * whose answers are quick follows a moving view; one whose answers are slow waits until its query stands still.
 * The workers yield to the frames, and tables yield to pictures. One thread uses an asker. */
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

/* Call before a frame's queries. It frees answers that were replaced and slots that have long gone unused, and gives
 * up the queries that the last frame did not ask again. */
void rs_asker_begin_frame(rs_asker *asker);

/* The slot's newest answer, valid until the next frame begins, or null if it has none yet. The answer may be to an
 * earlier query: draw it where its own `query` says. A slot is a constant name and a number, such as a location. */
const rs_answer *rs_asker_get(rs_asker *asker, const char *slot_name, uint32_t number, const rs_query *query);

/* Until the next frame begins, the slots of this name are not asked and have no answer. One name at a time. */
void rs_asker_withhold(rs_asker *asker, const char *slot_name);

typedef enum rs_purpose {
    RS_PURPOSE_FINAL,
    RS_PURPOSE_STAND_IN, /* is shown until a final answer is there, so it never queues behind one */
    RS_PURPOSE_DRAFT,    /* a stand-in that is given up unless it is quick; a frame is settled without it */
} rs_purpose;

typedef struct rs_request {
    const char *slot_name;
    uint32_t number;
    rs_query query;
    rs_purpose purpose;
    /* Runs on a worker, and makes what the frames keep instead of the answer's cells, to be released with free(). It
     * may depend on the answer and on `manner` alone. May be null. */
    void *(*digest)(const rs_answer *answer, uint32_t manner);
    uint32_t manner;
    /* The user wrote the query, so its failure is told in the reply. It is the asker's too only if that blocks. */
    bool fallible;
} rs_request;

typedef struct rs_reply {
    const rs_answer *answer; /* as from rs_asker_get */
    const void *digest;
    bool lagging;            /* it is not the answer that was asked for, and that will take a while */
    const rs_error *failure; /* of this very request, or null; valid until the next frame begins */
} rs_reply;

/* rs_asker_get, with more to choose. */
rs_reply rs_asker_request(rs_asker *asker, const rs_request *request);

/* True if every query of this frame got its own answer, or failed for good. */
bool rs_asker_settled(const rs_asker *asker);

/* The first failure of a query, or null. Unless the asker blocks, a lost connection is none: its queries are asked
 * again once the source has reconnected. */
const rs_error *rs_asker_error(const rs_asker *asker);
