#include "tests/fuzz/exercise.h"

#include <assert.h>
#include <stdio.h>

#include "reduce/modules/modules.h"
#include "tests/fuzz/files.h"
#include "tests/support/random.h"

/* One input in so many is indexed, and of those one in so many gets each module and query. */
enum { INDEXED_SHARE = 8, ASKED_SHARE = 4, ROW_LIMIT = 2000, GRID_ROWS = 8, GRID_COLUMNS = 32 };

/* So little that the sorter of a small file makes several runs. */
enum { READING_MEMORY = 256 * RS_KIB };

static const rs_query_kind QUERIES[] = {
    RS_QUERY_GRID,        RS_QUERY_LANES,  RS_QUERY_STATES,  RS_QUERY_CALLS, RS_QUERY_MESSAGES,   RS_QUERY_POINT,
    RS_QUERY_ABNORMAL,    RS_QUERY_PATH,   RS_QUERY_CHAIN,   RS_QUERY_PLAN,  RS_QUERY_CHORDS,     RS_QUERY_STEPS,
    RS_QUERY_COLLECTIVES, RS_QUERY_STRAYS, RS_QUERY_MARKERS, RS_QUERY_GAPS,  RS_QUERY_WORST_WAIT,
};

void fuzz_touch(const char *text)
{
    volatile size_t length = text ? strlen(text) : 0;
    (void)length;
}

static void ask(rs_source *source, const rs_query *query)
{
    rs_answer *answer = rs_source_ask(source, query, NULL, &(rs_error){0});
    rs_answer_destroy(&answer);
}

void fuzz_ask_about(rs_source *source, fuzz_input input)
{
    uint64_t state = fuzz_hash(input);
    const rs_summary *summary = rs_source_summary(source);
    rs_rank_set ranks = rs_rank_set_all(summary->rank_count);
    rs_query query = {
        .window = {0, summary->duration},
        .ranks = &ranks,
        .count = ranks.count,
        .location = (uint32_t)random_below(&state, summary->location_count),
        .rows = rs_query_rows(ranks.count, GRID_ROWS),
        .columns = GRID_COLUMNS,
        .limit = ROW_LIMIT,
    };
    for (size_t index = 0; index < RS_COUNT(QUERIES); index++) {
        query.kind = QUERIES[index];
        if (input.thorough || random_below(&state, ASKED_SHARE) == 0)
            ask(source, &query);
    }
    query.kind = RS_QUERY_MODULE;
    for (size_t index = 0; rs_module_at(index); index++) {
        snprintf(query.module, sizeof query.module, "%s", rs_module_at(index)->name);
        if (input.thorough || random_below(&state, ASKED_SHARE) == 0)
            ask(source, &query);
    }
}

typedef struct checking_sink {
    rs_event_sink sink;
    const rs_definitions *definitions;
} checking_sink;

static bool check_event(rs_event_sink *sink, const rs_event *event)
{
    const rs_definitions *definitions = ((const checking_sink *)sink)->definitions;
    assert(event->kind != RS_EVENT_ENTER || event->region < definitions->regions.count);
    assert(event->kind != RS_EVENT_COUNTER || event->counter < definitions->counters.count);
    assert(event->kind != RS_EVENT_PROBLEM || event->problem < RS_PROBLEM_COUNT);
    if (event->kind == RS_EVENT_MARKER)
        fuzz_touch(event->name);
    return true;
}

static bool read_locations(const char *path, const rs_format *format)
{
    rs_read_options options = {.scratch_folder = ".", .memory = READING_MEMORY};
    rs_definitions definitions = {0};
    rs_error error = {0};
    void *trace = format->open(path, &options, &definitions, &error);
    assert(trace || *error.message);
    if (trace) {
        checking_sink checker = {{check_event}, &definitions};
        void *cursor = format->open_cursor(trace);
        for (size_t index = 0; index < definitions.locations.count; index++)
            format->read(cursor, definitions.locations.items[index].handle, &checker.sink, &error);
        format->close_cursor(cursor);
        format->close(trace);
    }
    rs_definitions_release(&definitions);
    return trace;
}

void fuzz_trace(const char *path, const rs_format *format, fuzz_input input)
{
    uint64_t state = ~fuzz_hash(input);
    bool indexed = random_below(&state, INDEXED_SHARE) == 0 || input.thorough;
    if (!read_locations(path, format) || !indexed)
        return;
    rs_store_options options = FUZZ_STORE;
    options.read.by_thread = random_below(&state, 8) == 0;
    options.read.no_clock_correction = random_below(&state, 4) == 0;
    options.read.time_unit = random_below(&state, 8) == 0 ? RS_SECOND : 0;
    fuzz_empty_folder(FUZZ_INDEX_FOLDER);
    rs_error error = {0};
    rs_source *source = rs_source_open(path, &options, NULL, &error);
    assert(source || (*error.message && error.kind != RS_ERROR_DAMAGED));
    if (source)
        fuzz_ask_about(source, input);
    rs_source_destroy(&source);
}

rs_source *fuzz_sound_source(void)
{
    static rs_source *source;
    rs_store_options options = FUZZ_STORE;
    options.index_folder = "sound";
    if (!source)
        source = rs_source_open(RS_TESTS_FOLDER "/log/version-1/named.rks", &options, NULL, &(rs_error){0});
    assert(source);
    return source;
}
