#include "trace/log/survey.h"

#include "trace/log/alignment.h"
#include "trace/mpi/functions.h"
#include "trace/mpi/table.h"

/* One running kernel. */
typedef struct machine {
    uint32_t ranks;
    uint32_t core_quota; /* the most generous of its ranks' */
    uint64_t cores[RS_LOG_CORE_WORDS];
} machine;

static int compare_headers(const void *left, const void *right)
{
    const rs_log_live_header *one = left;
    const rs_log_live_header *other = right;
    if (one->rank != other->rank)
        return one->rank < other->rank ? -1 : 1;
    return (one->thread > other->thread) - (one->thread < other->thread);
}

/* A second job in the same launch finds the names of the first job's streams taken, but may have further ranks. */
static void keep_first_job(rs_log_survey *survey)
{
    rs_log_live_header *headers = survey->headers.items;
    size_t kept = 0;
    for (size_t index = 0; index < survey->headers.count; index++)
        if (headers[index].rank_count == headers[0].rank_count)
            headers[kept++] = headers[index];
    survey->headers.count = kept;
}

static void add_stream(rs_log_catalog *catalog, const rs_log_live_header *header, uint32_t clock)
{
    bool main = header->flags & RS_LOG_MAIN;
    rs_log_stream stream = {
        .name = main ? "main thread" : rs_arena_format(&catalog->texts, "thread %u", header->thread),
        .node = rs_arena_text(&catalog->texts, header->node, strnlen(header->node, sizeof header->node)),
        .rank = header->rank,
        .thread = header->thread,
        .clock = clock,
        .flags = header->flags,
        .chunks = (header->committed >> RS_LOG_SEALED_SHIFT) + 1,
    };
    RS_ARRAY_PUSH(catalog->streams, stream);
}

static void add_streams_and_clocks(const rs_log_survey *survey, rs_log_catalog *catalog)
{
    uint32_t *clocks = RS_NEW(uint32_t, survey->headers.count);
    rs_log_align(survey->headers.items, survey->headers.count, catalog, clocks);
    for (size_t index = 0; index < survey->headers.count; index++) {
        const rs_log_live_header *header = &survey->headers.items[index];
        add_stream(catalog, header, clocks[index]);
        catalog->facts.event_cost_ps = RS_MAX(catalog->facts.event_cost_ps, (uint32_t)header->event_cost_ps);
    }
    free(clocks);
}

static uint32_t usable_cores(const machine *host)
{
    uint32_t cores = 0;
    for (size_t word = 0; word < RS_LOG_CORE_WORDS; word++)
        cores += (uint32_t)__builtin_popcountll(host->cores[word]);
    return RS_MIN(cores, host->core_quota);
}

static void find_shared_cores(const rs_log_survey *survey, rs_run_facts *facts)
{
    rs_map machines = RS_MAP_OF(machine);
    for (size_t index = 0; index < survey->headers.count; index++) {
        const rs_log_live_header *header = &survey->headers.items[index];
        machine *host = rs_map_insert(&machines, header->machine);
        uint32_t quota = header->core_quota ? header->core_quota : UINT32_MAX;
        host->ranks += (header->flags & RS_LOG_MAIN) != 0;
        host->core_quota = RS_MAX(host->core_quota, quota);
        for (size_t word = 0; word < RS_LOG_CORE_WORDS; word++)
            host->cores[word] |= header->cores[word];
    }
    size_t cursor = 0;
    for (const machine *host; (host = rs_map_next(&machines, &cursor, NULL));) {
        uint32_t cores = usable_cores(host);
        bool worst = (uint64_t)host->ranks * facts->shared_cores >= (uint64_t)facts->sharing_ranks * cores;
        if (cores > 0 && host->ranks > cores && worst) {
            facts->sharing_ranks = host->ranks;
            facts->shared_cores = cores;
        }
    }
    rs_map_release(&machines);
}

/* Of a rank on which the tracer gave up, it is not known whether it finished. */
static void count_problems(const rs_log_survey *survey, rs_log_catalog *catalog)
{
    const rs_log_live_header *headers = survey->headers.items;
    uint32_t present = 0;
    for (size_t index = 0; index < survey->headers.count; present++) {
        uint32_t flags = 0;
        for (uint32_t rank = headers[index].rank; index < survey->headers.count && headers[index].rank == rank; index++)
            flags |= headers[index].flags;
        catalog->problems[RS_PROBLEM_UNFINISHED_RANKS] += !(flags & (RS_LOG_FINALIZED | RS_LOG_GAVE_UP));
    }
    catalog->problems[RS_PROBLEM_MISSING_STREAMS] += catalog->rank_count - present;
}

void rs_log_survey_conclude(rs_log_survey *survey, rs_log_catalog *catalog)
{
    if (survey->headers.count == 0)
        return;
    qsort(survey->headers.items, survey->headers.count, sizeof(rs_log_live_header), compare_headers);
    keep_first_job(survey);
    catalog->rank_count = survey->headers.items[0].rank_count;
    catalog->facts.time_of_day = (rs_time)RS_MIN(survey->headers.items[0].first.realtime_ns, INT64_MAX / 2);
    count_problems(survey, catalog);
    for (uint32_t number = 0; number < RS_MPI_NUMBER_LIMIT; number++) {
        const rs_mpi_function *function = rs_mpi_function_at(number);
        RS_ARRAY_PUSH(catalog->regions,
                      (rs_region_definition){function ? function->name : "MPI_Unknown", "MPI", RS_ACTIVITY_MPI});
    }
    add_streams_and_clocks(survey, catalog);
    find_shared_cores(survey, &catalog->facts);
}
