#include "reduce/query/source.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "base/map.h"
#include "base/parallel.h"
#include "reduce/excerpt/teller.h"
#include "reduce/query/dataset.h"
#include "reduce/query/step_book.h"
#include "reduce/search/answers.h"
#include "trace/store/store.h"
#include "trace/store/verify.h"

struct rs_source {
    char *path;
    /* These two are null for a trace on this machine. Otherwise there is no index, and nothing that depends on one. */
    rs_remote *remote;
    const rs_catalogue *catalogue;
    char *index_folder;
    char *code_folder;
    rs_store_options options;
    struct rs_script_loan *loan;
    /* A damaged index is replaced once. It stays mapped, since callers hold its texts and other queries may be in it.
     */
    rs_index *first;
    _Atomic(rs_index *) present;
    pthread_mutex_t rebuilding;
    _Atomic uint64_t answers;
    rs_dataset_cache *datasets;
    rs_step_shelf *steps;
    rs_map regions; /* by the hash of the name */
};

static void list_regions(rs_source *source)
{
    source->regions = RS_MAP_OF(uint32_t);
    for (uint32_t region = 0; region < rs_source_summary(source)->region_count; region++)
        *(uint32_t *)rs_map_insert(&source->regions, rs_hash_text(0, rs_source_region(source, region).name)) = region;
}

static rs_source *create(const char *path, rs_index *index, rs_remote *remote)
{
    rs_source *source = RS_NEW(rs_source, 1);
    source->path = rs_text_new("%s", path);
    source->remote = remote;
    source->catalogue = remote ? rs_remote_catalogue(remote) : NULL;
    assert(index || source->catalogue);
    source->first = index;
    source->present = index;
    source->datasets = rs_dataset_cache_create();
    source->steps = rs_step_shelf_create();
    list_regions(source);
    pthread_mutex_init(&source->rebuilding, NULL);
    return source;
}

rs_source *rs_source_open(const char *path, const rs_store_options *options, rs_progress *progress, rs_error *error)
{
    rs_index *index = rs_store_open(path, options, false, progress, error);
    if (!index)
        return NULL;
    rs_source *source = create(path, index, NULL);
    source->index_folder = options->index_folder ? rs_text_new("%s", options->index_folder) : NULL;
    source->code_folder = options->code_folder ? rs_text_new("%s", options->code_folder) : NULL;
    source->options = *options;
    source->options.code_folder = source->code_folder;
    source->options.index_folder = source->index_folder;
    source->options.threads = options->threads ? options->threads : rs_core_count();
    return source;
}

rs_source *rs_source_connect(const char *name, const rs_remote_options *options, rs_progress *progress, rs_error *error)
{
    rs_remote *remote = rs_remote_open(name, options, progress, error);
    return remote ? create(name, NULL, remote) : NULL;
}

bool rs_source_reopen_by_thread(rs_source **source, rs_progress *progress, rs_error *error)
{
    rs_source *old = *source;
    old->options.read.by_thread = true;
    rs_remote *remote = old->remote;
    *source = remote ? NULL : rs_source_open(old->path, &old->options, progress, error);
    if (remote && rs_remote_reopen_by_thread(remote, progress, error)) {
        *source = create(old->path, NULL, remote);
        old->remote = NULL;
    }
    rs_source_destroy(&old);
    return *source;
}

rs_connection rs_source_connection(const rs_source *source)
{
    return source->remote ? rs_remote_connection(source->remote) : (rs_connection){0};
}

bool rs_source_reconnect(rs_source *source, rs_progress *progress, rs_error *error)
{
    return !source->remote || rs_remote_reconnect(source->remote, progress, error);
}

void rs_source_on_loss(rs_source *source, void (*wake)(void *unused))
{
    if (source->remote)
        rs_remote_on_loss(source->remote, wake);
}

rs_catalogue rs_source_catalogue(const rs_source *source)
{
    return rs_catalogue_of(source->first);
}

void rs_source_destroy(rs_source **source)
{
    rs_source *doomed = *source;
    if (!doomed)
        return;
    rs_index *present = doomed->present;
    if (present != doomed->first)
        rs_index_destroy(&present);
    rs_index_destroy(&doomed->first);
    rs_remote_destroy(&doomed->remote);
    rs_dataset_cache_destroy(&doomed->datasets);
    rs_step_shelf_destroy(&doomed->steps);
    rs_map_release(&doomed->regions);
    pthread_mutex_destroy(&doomed->rebuilding);
    free(doomed->index_folder);
    free(doomed->code_folder);
    free(doomed->path);
    free(doomed);
    *source = NULL;
}

void rs_source_lend(rs_source *source, struct rs_script_loan *loan)
{
    source->loan = loan;
}

unsigned rs_source_threads(const rs_source *source)
{
    return source->options.threads;
}

const rs_summary *rs_source_summary(const rs_source *source)
{
    return source->catalogue ? &source->catalogue->summary : rs_index_summary(source->first);
}

rs_region rs_source_region(const rs_source *source, uint32_t region)
{
    return source->catalogue ? rs_catalogue_region(source->catalogue, region) : rs_index_region(source->first, region);
}

rs_code_place rs_source_place(const rs_source *source, uint32_t place)
{
    return source->catalogue ? rs_catalogue_place(source->catalogue, place) : rs_index_place(source->first, place);
}

rs_location rs_source_location(const rs_source *source, uint32_t location)
{
    return source->catalogue ? rs_catalogue_location(source->catalogue, location)
                             : rs_index_location(source->first, location);
}

rs_rank rs_source_rank(const rs_source *source, uint32_t rank)
{
    return source->catalogue ? rs_catalogue_rank(source->catalogue, rank) : source->first->ranks[rank];
}

uint32_t rs_source_communicator_count(const rs_source *source)
{
    return source->catalogue ? (uint32_t)source->catalogue->communicators.count : source->first->communicator_count;
}

rs_communicator_facts rs_source_communicator(const rs_source *source, uint32_t communicator)
{
    return source->catalogue ? rs_catalogue_communicator(source->catalogue, communicator)
                             : rs_index_communicator(source->first, communicator);
}

uint32_t rs_source_find_region(const rs_source *source, const char *name)
{
    const uint32_t *region = rs_map_find(&source->regions, rs_hash_text(0, name));
    return region && strcmp(rs_source_region(source, *region).name, name) == 0 ? *region : RS_NONE;
}

/* True if the query that failed with `error` on this index is worth asking again. */
static bool repair(rs_source *source, const rs_index *used, rs_progress *progress, rs_error *error)
{
    if (error->kind != RS_ERROR_DAMAGED || used != source->first)
        return false;
    pthread_mutex_lock(&source->rebuilding);
    rs_index *rebuilt =
        source->present == used ? rs_store_open(source->path, &source->options, true, progress, error) : NULL;
    if (rebuilt && rebuilt->header->identity != used->header->identity) {
        rs_error_set(error, RS_ERROR_FAILED, "%s has changed since it was opened. Open it again", source->path);
        rs_index_destroy(&rebuilt);
    }
    if (rebuilt)
        source->present = rebuilt;
    pthread_mutex_unlock(&source->rebuilding);
    if (source->present == used)
        return false;
    *error = (rs_error){0};
    return true;
}

bool rs_source_verify(rs_source *source, rs_progress *progress, bool *rebuilt, rs_error *error)
{
    if (source->remote)
        return rs_remote_verify(source->remote, progress, rebuilt, error);
    rs_index *index = source->present;
    *rebuilt = !index->fresh && !rs_index_verify(index, progress, error);
    return !*rebuilt || repair(source, index, progress, error);
}

static bool is_here(const rs_source *source, const char *command, rs_error *error)
{
    return !source->remote ||
           rs_fail(error, "%s is on another machine, and this needs all its events. Run `rankscape %s` on %s",
                   source->path, command, rs_source_connection(source).host);
}

rs_excerpt *rs_source_excerpt(rs_source *source, const rs_excerpt_request *request, rs_error *error)
{
    if (!is_here(source, "convert", error))
        return NULL;
    rs_index *index;
    rs_excerpt *excerpt;
    do {
        index = source->present;
        excerpt = rs_excerpt_create(index, source->path, &source->options, request, error);
    } while (!excerpt && repair(source, index, request->progress, error));
    return excerpt;
}

rs_script *rs_source_script(rs_source *source, rs_window window, const rs_rank_set *ranks, rs_progress *progress,
                            rs_error *error)
{
    if (!is_here(source, "replay", error))
        return NULL;
    unsigned threads = source->options.threads;
    rs_index *index;
    rs_script *script;
    do {
        index = source->present;
        script =
            rs_script_create(&(rs_reduction){index, window, ranks, .threads = threads, .progress = progress}, error);
    } while (!script && repair(source, index, progress, error));
    return script;
}

enum { USES_RANKS = 1, USES_LOCATION = 2, MAKES_CELLS = 4, MAKES_COLUMNS = 8, USES_SUBJECT = 16 };

static const struct {
    rs_answerer *answer;
    unsigned traits;
} kinds[] = {
    [RS_QUERY_GRID] = {rs_answer_grid, USES_RANKS | MAKES_CELLS},
    [RS_QUERY_LANES] = {rs_answer_lanes, USES_LOCATION | MAKES_CELLS},
    [RS_QUERY_STATES] = {rs_answer_states, USES_RANKS},
    [RS_QUERY_CALLS] = {rs_answer_calls, USES_LOCATION},
    [RS_QUERY_MESSAGES] = {rs_answer_messages, USES_RANKS},
    [RS_QUERY_POINT] = {rs_answer_point, USES_LOCATION},
    [RS_QUERY_MODULE] = {rs_answer_table, USES_RANKS},
    [RS_QUERY_ABNORMAL] = {rs_answer_abnormal, USES_RANKS | MAKES_CELLS},
    [RS_QUERY_PIPELINE] = {rs_answer_table, USES_RANKS},
    [RS_QUERY_PATH] = {rs_answer_path, MAKES_COLUMNS},
    [RS_QUERY_CHORDS] = {rs_answer_messages, USES_RANKS},
    [RS_QUERY_COLLECTIVES] = {rs_answer_collectives, USES_RANKS},
    [RS_QUERY_MARKERS] = {rs_answer_markers, USES_RANKS | MAKES_COLUMNS},
    [RS_QUERY_GAPS] = {rs_answer_gaps, USES_RANKS | MAKES_COLUMNS},
    [RS_QUERY_CHAIN] = {rs_answer_chain, USES_LOCATION},
    [RS_QUERY_PLAN] = {rs_answer_plan, USES_RANKS},
    [RS_QUERY_STEPS] = {rs_answer_steps, USES_RANKS | MAKES_CELLS},
    [RS_QUERY_STRAYS] = {rs_answer_strays, USES_RANKS},
    [RS_QUERY_RANKS] = {rs_answer_ranks, USES_RANKS},
    [RS_QUERY_HITS] = {rs_answer_hits, USES_RANKS},
    [RS_QUERY_MATCH] = {rs_answer_match, USES_RANKS | USES_SUBJECT},
    [RS_QUERY_LONGEST] = {rs_answer_longest, USES_RANKS},
    [RS_QUERY_WORST_WAIT] = {rs_answer_worst_wait, USES_RANKS},
    [RS_QUERY_LIKENESS] = {rs_answer_likeness, USES_RANKS | USES_SUBJECT},
    [RS_QUERY_NEIGHBOUR] = {rs_answer_neighbour, USES_SUBJECT},
    [RS_QUERY_DETAILS] = {rs_answer_details, USES_SUBJECT},
    [RS_QUERY_SNIPPET] = {rs_answer_snippet},
    [RS_QUERY_METRIC] = {rs_answer_metric, USES_RANKS | MAKES_CELLS},
};

static bool check_query(const rs_summary *summary, const rs_query *query, rs_error *error)
{
    bool known = query->kind < RS_COUNT(kinds);
    unsigned traits = known ? kinds[query->kind].traits : 0;
    uint64_t cells = (uint64_t)query->rows * query->columns;
    bool sound = known && (query->kind == RS_QUERY_POINT || query->window.from <= query->window.to);
    if (traits & USES_RANKS)
        sound = sound && query->ranks && query->ranks->count <= summary->rank_count &&
                (uint64_t)query->first + query->count <= query->ranks->count;
    if (traits & USES_LOCATION)
        sound = sound && query->location < summary->location_count;
    if (traits & USES_SUBJECT)
        sound = sound && query->subject.location < summary->location_count;
    if (traits & MAKES_CELLS)
        sound = sound && cells > 0 && cells <= RS_QUERY_CELL_LIMIT;
    if (traits & MAKES_COLUMNS)
        sound = sound && query->columns > 0 && query->columns <= RS_QUERY_CELL_LIMIT;
    return sound || rs_fail(error, "a query of kind %u does not fit the trace", query->kind);
}

static rs_local_query job_for(const rs_source *source, const rs_query *query, rs_progress *progress)
{
    return (rs_local_query){
        .path = source->path,
        .code_folder = source->code_folder,
        .query = query,
        .threads = source->options.threads,
        .progress = progress,
        .exact_budget = RS_EXACT_BUDGET,
        .memory = source->options.memory ? source->options.memory : RS_DEFAULT_MEMORY,
        .datasets = source->datasets,
        .steps = source->steps,
        .loan = source->loan,
    };
}

bool rs_source_store_steps(rs_source *source, rs_progress *progress, rs_error *error)
{
    rs_local_query job = job_for(source, NULL, progress);
    job.index = source->present;
    if (!is_here(source, "index --steps", error) || !rs_step_books_store(&job, error))
        return false;
    rs_store_make_room(job.index, &source->options);
    return true;
}

static bool answer_filtered(rs_local_query job, rs_error *error)
{
    const rs_query *query = job.query;
    rs_filter *filter = NULL;
    rs_filter *narrowed = NULL;
    bool done = rs_filter_create(&filter, job.index, NULL, query->filter, error) &&
                (!*query->highlight || rs_filter_create(&narrowed, job.index, filter, query->highlight, error));
    job.filter = filter;
    job.shown = narrowed ? narrowed : filter;
    done = done && kinds[query->kind].answer(&job, error);
    rs_filter_destroy(&narrowed);
    rs_filter_destroy(&filter);
    return done;
}

static rs_answer *begin_answer(rs_source *source, const rs_query *query)
{
    rs_answer *answer = RS_NEW(rs_answer, 1);
    answer->query = *query;
    answer->serial = ++source->answers;
    return answer;
}

static rs_answer *ask(rs_source *source, const rs_query *query, bool may_round, rs_progress *progress, rs_error *error)
{
    if (!check_query(rs_source_summary(source), query, error))
        return NULL;
    rs_local_query job = job_for(source, query, progress);
    do {
        job.index = source->present;
        job.answer = begin_answer(source, query);
        if (source->remote ? rs_remote_ask(source->remote, job.answer, may_round, progress, error)
                           : answer_filtered(job, error) && rs_index_sound(job.index, error))
            return job.answer;
        rs_answer_destroy(&job.answer);
    } while (!source->remote && repair(source, job.index, progress, error));
    return NULL;
}

rs_answer *rs_source_ask(rs_source *source, const rs_query *query, rs_progress *progress, rs_error *error)
{
    return ask(source, query, false, progress, error);
}

rs_answer *rs_source_glance(rs_source *source, const rs_query *query, rs_progress *progress, rs_error *error)
{
    return ask(source, query, true, progress, error);
}

/* Lets a stream begin again on a rebuilt index without repeating a row: the parts are the same both times. */
typedef struct resumable {
    rs_rows_sink *sink;
    void *context;
    uint64_t parts_seen;
    uint64_t parts_passed;
} resumable;

static bool pass_new_rows(void *context, const rs_table *rows, rs_error *error)
{
    resumable *stream = context;
    if (++stream->parts_seen <= stream->parts_passed)
        return true;
    stream->parts_passed++;
    return stream->sink(stream->context, rows, error);
}

bool rs_source_stream(rs_source *source, const rs_query *query, rs_rows_sink *sink, void *context, rs_error *error)
{
    if (!check_query(rs_source_summary(source), query, error))
        return false;
    if (source->remote)
        return rs_remote_stream(source->remote, query, sink, context, error);
    resumable stream = {sink, context};
    rs_local_query job = job_for(source, query, NULL);
    do {
        job.index = source->present;
        stream.parts_seen = 0;
        if (rs_stream_table(&job, pass_new_rows, &stream, error))
            return true;
    } while (repair(source, job.index, NULL, error));
    return false;
}
