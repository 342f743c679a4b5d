/* `rankscape record`: runs an MPI job and keeps what its ranks did. */
#include "app/launch/record.h"
#include "app/cli/say.h"
#include "app/commands/command.h"
#include "app/launch/line.h"
#include "base/duration.h"
#include "base/parallel.h"
#include "base/text.h"
#include "trace/log/layout.h"

#define DEFAULT_OUTPUT "run.rks"
#define YIELD_ADVICE "With --yield, a rank that waits gives its core to the others, which is far faster."

static const rs_option options[] = {
    {"output", 'o', "RUN.rks", "where the recording goes (default " DEFAULT_OUTPUT ")"},
    {"force", 0, NULL, "replace a recording that is there"},
    {"clock", 0, "auto|tsc|monotonic", "the processor's counter, or the slower system clock (default auto)"},
    {"yield", 0, NULL, "let waiting ranks give up their core, for more ranks than cores"},
    {"spool", 0, "DIR|none", "write to this folder of each node first (default: only on a network file system)"},
    {"profile", 0, NULL, "keep only the totals of each function, in constant space"},
    {"start-after", 0, "TIME", "begin to record so long after MPI_Init, such as 90s"},
    {"duration", 0, "TIME", "record for so long"},
    {"max-size", 0, "SIZE", "keep only totals once the events of all ranks would take more, such as 2G"},
    {"counters", 0, "LIST", "read these PAPI events at each MPI call, such as PAPI_TOT_CYC,PAPI_L2_DCM"},
    {"local-calls", 0, NULL, "record cheap calls such as MPI_Comm_rank and MPI_Wtime too"},
    {"skip-library", 0, "NAME", "look for call sites past this shared library, such as petsc; may be repeated"},
    {"include", 0, "PATTERN", "of a program built with -finstrument-functions, only these routines; may be repeated"},
    {"exclude", 0, "PATTERN", "and not these, such as 'std::*'; may be repeated"},
    {"routine-limit", 0, "N", "only count a routine once it is called N times in a second (default 10000; 0 never)"},
    {0},
};

enum { LEAST_SIZE = 64 * RS_KIB };

static bool line_shows_crowding(const rs_record_request *request)
{
    return rs_launch_local_ranks(request->launch) > rs_core_count();
}

static void suggest_yield_before(const rs_record_request *request)
{
    if (!request->yield && line_shows_crowding(request))
        rs_say("%s ranks are about to share %u core%s. " YIELD_ADVICE,
               rs_label_count(rs_launch_local_ranks(request->launch)).text, rs_core_count(),
               rs_plural(rs_core_count()));
}

static void suggest_yield_after(const rs_record_request *request, rs_run_facts facts)
{
    if (!request->yield && facts.sharing_ranks > 0 && !line_shows_crowding(request))
        rs_say("%s ranks shared %u core%s. " YIELD_ADVICE, rs_label_count(facts.sharing_ranks).text, facts.shared_cores,
               rs_plural(facts.shared_cores));
}

static bool read_time(const rs_arguments *arguments, const char *name, rs_time *time, rs_error *error)
{
    const char *text = rs_arguments_text(arguments, name);
    return !text || (rs_duration_parse(text, RS_TIME_LIMIT, time) && *time > 0) ||
           rs_fail_usage(error, "--%s takes a time above zero, such as 90s or 250ms, not '%s'", name, text);
}

/* Commas part the items, but for those within the brackets of a C++ name. */
static bool read_list(const rs_arguments *arguments, const char *name, rs_record_list *list, rs_arena *texts,
                      rs_error *error)
{
    for (size_t index = 0; index < arguments->given.count; index++) {
        const rs_argument *given = &arguments->given.items[index];
        if (strcmp(given->option->name, name) != 0)
            continue;
        if (!*given->value || strstr(given->value, RS_LOG_LIST_SEPARATOR))
            return rs_fail_usage(error, "--%s takes names that are parted by commas, not '%s'", name, given->value);
        int depth = 0;
        for (const char *start = given->value, *at = start; at == given->value || at[-1]; at++) {
            depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
            if (*at && (*at != ',' || depth > 0))
                continue;
            if (at > start)
                RS_ARRAY_PUSH(*list, rs_arena_text(texts, start, (size_t)(at - start)));
            start = at + 1;
        }
    }
    return true;
}

static bool read_limits(const rs_arguments *arguments, rs_record_request *request, rs_error *error)
{
    const char *size = rs_arguments_text(arguments, "max-size");
    if (size && (!rs_text_read_size(size, &request->most_bytes) || request->most_bytes < LEAST_SIZE))
        return rs_fail_usage(error, "--max-size takes a size such as 500M or 2G, and at least 64K, not '%s'", size);
    static const char *const needing_events[] = {"counters", "start-after", "duration", "max-size"};
    for (size_t index = 0; request->profile && index < RS_COUNT(needing_events); index++)
        if (rs_arguments_has(arguments, needing_events[index]))
            return rs_fail_usage(error, "--%s needs the events that --profile leaves out. Leave one of them out",
                                 needing_events[index]);
    if (request->spool && *request->spool != '/' && strcmp(request->spool, "none") != 0)
        return rs_fail_usage(error, "--spool takes the full path of a folder that each node has, or none, not '%s'",
                             request->spool);
    return read_time(arguments, "start-after", &request->start_after, error) &&
           read_time(arguments, "duration", &request->duration, error) &&
           rs_arguments_count(arguments, "routine-limit", 0, UINT32_MAX, &(uint64_t){0}, error);
}

static bool read_request(const rs_arguments *arguments, rs_record_request *request, rs_arena *texts, rs_error *error)
{
    const char *output = rs_arguments_text(arguments, "output");
    *request = (rs_record_request){
        .path = output ? output : DEFAULT_OUTPUT,
        .launch = arguments->operands.items,
        .clock = rs_arguments_text(arguments, "clock"),
        .force = rs_arguments_has(arguments, "force"),
        .yield = rs_arguments_has(arguments, "yield"),
        .profile = rs_arguments_has(arguments, "profile"),
        .local_calls = rs_arguments_has(arguments, "local-calls"),
        .spool = rs_arguments_text(arguments, "spool"),
        .routine_limit = rs_arguments_text(arguments, "routine-limit"),
        .starting = suggest_yield_before,
    };
    return read_limits(arguments, request, error) &&
           read_list(arguments, "counters", &request->counters, texts, error) &&
           read_list(arguments, "include", &request->include, texts, error) &&
           read_list(arguments, "exclude", &request->exclude, texts, error) &&
           read_list(arguments, "skip-library", &request->skipped_libraries, texts, error);
}

static int record(const rs_record_request *request)
{
    /* Said here, because the exit status is the launched command's. */
    rs_error failure = {0};
    rs_record_outcome outcome;
    if (!rs_record(request, &outcome, &failure)) {
        /* Of the wrappers of a job, the first says why. */
        if (failure.kind != RS_ERROR_CANCELLED)
            rs_say("%s.", failure.message);
    } else if (outcome.rank_count > 0) {
        suggest_yield_after(request, outcome.facts);
        rs_say("recorded %s rank%s in %s.", rs_label_count(outcome.rank_count).text, rs_plural(outcome.rank_count),
               request->path);
    }
    return outcome.status;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_record_request request;
    rs_arena texts = {0};
    int status = read_request(arguments, &request, &texts, error) ? record(&request) : RS_EXIT_FAILED;
    RS_ARRAY_RELEASE(request.counters);
    RS_ARRAY_RELEASE(request.include);
    RS_ARRAY_RELEASE(request.exclude);
    RS_ARRAY_RELEASE(request.skipped_libraries);
    rs_arena_release(&texts);
    return status;
}

const rs_command rs_command_record = {
    .name = "record",
    .operands = "-- LAUNCH...",
    .summary = "run an MPI program and record its calls",
    .description = "Runs the launch line with a tracing library preloaded, so the program needs no rebuilding.\n"
                   "Input, output and signals pass through, and the exit status is the launched command's.\n"
                   "The recording can be opened at any moment, also after the run was killed.\n"
                   "`record` may also stand after the launcher, as in `srun rankscape record -- ./app`.",
    .example = "record -o run.rks -- mpiexec -n 4 ./app",
    .fewest_operands = 1,
    .most_operands = RS_ANY_OPERANDS,
    .launches = true,
    .options = {options},
    .run = run,
};
