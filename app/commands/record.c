/* `rankscape record`: runs an MPI job and keeps what its ranks did. */
#include "app/launch/record.h"
#include "app/cli/say.h"
#include "app/commands/command.h"
#include "app/launch/line.h"
#include "base/parallel.h"
#include "base/text.h"

#define DEFAULT_OUTPUT "run.rks"
#define YIELD_ADVICE "With --yield, a rank that waits gives its core to the others, which is far faster."

static const rs_option options[] = {
    {"output", 'o', "RUN.rks", "where the recording goes (default " DEFAULT_OUTPUT ")"},
    {"force", 0, NULL, "replace a recording that is there"},
    {"clock", 0, "auto|tsc|monotonic", "the processor's counter, or the slower system clock (default auto)"},
    {"yield", 0, NULL, "let waiting ranks give up their core, for more ranks than cores"},
    {0},
};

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

static int run(const rs_arguments *arguments, rs_error *error)
{
    const char *output = rs_arguments_text(arguments, "output");
    rs_record_request request = {
        .path = output ? output : DEFAULT_OUTPUT,
        .launch = arguments->operands.items,
        .clock = rs_arguments_text(arguments, "clock"),
        .force = rs_arguments_has(arguments, "force"),
        .yield = rs_arguments_has(arguments, "yield"),
        .starting = suggest_yield_before,
    };
    /* Said here, because the exit status is the launched command's. */
    rs_error failure = {0};
    rs_record_outcome outcome;
    if (!rs_record(&request, &outcome, &failure)) {
        rs_say("%s.", failure.message);
        return outcome.status;
    }
    suggest_yield_after(&request, outcome.facts);
    rs_say("recorded %s rank%s in %s.", rs_label_count(outcome.rank_count).text, rs_plural(outcome.rank_count),
           request.path);
    return outcome.status;
}

const rs_command rs_command_record = {
    .name = "record",
    .operands = "-- LAUNCH...",
    .summary = "run an MPI program and record its calls",
    .description = "Runs the launch line with a tracing library preloaded, so the program needs no rebuilding.\n"
                   "Input, output and signals pass through, and the exit status is the launched command's.\n"
                   "The recording can be opened at any moment, also after the run was killed.",
    .example = "record -o run.rks -- mpiexec -n 4 ./app",
    .fewest_operands = 1,
    .most_operands = RS_ANY_OPERANDS,
    .launches = true,
    .options = {options},
    .run = run,
};
