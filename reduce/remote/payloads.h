/* What frames carry. Each function codes in both directions, as codec.h explains. A reader fills a value that is zero,
 * which is to be released also after a failure. */
#pragma once

#include "reduce/query/query.h"
#include "reduce/remote/codec.h"

/* queries.c */

typedef struct rs_opening {
    bool by_thread;
    bool may_build; /* also a large index */
} rs_opening;

void rs_code_opening(rs_codec *codec, rs_opening *opening);

/* A set travels once, and queries name its slot. Only one of all ranks in order needs none. */
typedef struct rs_asking {
    rs_query query; /* without its ranks */
    bool has_ranks;
    uint32_t rank_count;
    uint32_t slot; /* or RS_NONE */
    bool may_round;
    uint32_t niceness;
    rs_arena texts; /* a reader's */
} rs_asking;

/* The pipelines that a reader gives are confined to the trace. */
void rs_code_asking(rs_codec *codec, rs_asking *asking);

/* A writer changes nothing in the set. */
void rs_code_ranks(rs_codec *codec, rs_rank_set *ranks);

void rs_code_error(rs_codec *codec, rs_error *error);

/* How far a request is. */
typedef struct rs_headway {
    char stage[64];
    double share;
} rs_headway;

void rs_code_headway(rs_codec *codec, rs_headway *headway);

/* answers.c. The answer's query must be set: it bounds what a reader accepts. */
void rs_code_answer(rs_codec *codec, rs_answer *answer);
void rs_code_span(rs_codec *codec, rs_span *span);
void rs_code_message(rs_codec *codec, rs_message *message);
void rs_code_collective(rs_codec *codec, rs_collective *collective);

/* steps.c */
void rs_code_steps(rs_codec *codec, rs_step_grid *steps, const rs_query *query);

/* results.c: of the queries about single events. */
void rs_code_result(rs_codec *codec, rs_answer *answer);
void rs_code_sought(rs_codec *codec, rs_sought *sought);

/* tables.c. A writer changes nothing. A reader requires the columns that this program gives the query's module. */
void rs_code_table(rs_codec *codec, rs_table *table, const rs_query *query);
