/* Small traces written by hand: calls are added rank by rank, written as a recording and opened through the store. */
#pragma once

#include "reduce/query/source.h"
#include "trace/log/writer.h"
#include "trace/store/index.h"

enum { WORLD = 1 };

typedef struct script_step {
    size_t location;
    rs_event event;
} script_step;

typedef struct script {
    rs_definitions definitions;
    RS_ARRAY(script_step) steps;
    const char *path;
    rs_source *source;
    rs_rank_set ranks;
} script;

/* Rank r's main thread is location r, until the trace is opened. */
script script_begin(uint32_t ranks);
size_t script_add_thread(script *run, uint32_t rank);

void script_event(script *run, size_t location, rs_time time, rs_event event);
void script_enter(script *run, size_t location, rs_time time, const char *region);
void script_leave(script *run, size_t location, rs_time time, const char *region);

/* A visit with these events in it: sends and posts at its start, and the others at its end. */
void script_call(script *run, size_t location, const char *region, rs_window time, const rs_event *events,
                 size_t count);
#define CALL(run, location, region, from, to, ...)                                       \
    script_call(run, location, region, (rs_window){from, to}, (rs_event[]){__VA_ARGS__}, \
                RS_COUNT(((rs_event[]){__VA_ARGS__})))

rs_event sending(uint32_t peer, int32_t tag, uint64_t request);
rs_event receiving(uint32_t peer, int32_t tag, uint64_t request);
rs_event on_request(rs_event_kind kind, uint64_t request);
rs_event joining(rs_collective_kind kind, uint32_t position, uint32_t members, uint32_t root, uint64_t request);

/* Returns the recording's path. */
const char *script_write(script *run);

/* Writes the recording if that has not been done. `options` may be null. */
void script_open(script *run, const rs_store_options *options);
void script_release(script *run);

/* Writes the recording, and opens its index for the caller to destroy. */
rs_index *script_index(script *run);

/* Over all the ranks. */
rs_answer *script_ask(script *run, rs_query query);
