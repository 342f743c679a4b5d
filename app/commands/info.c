#include "app/cli/summary.h"
#include "app/commands/command.h"
#include "app/launch/place.h"

static const rs_option options[] = {{"json", 0, NULL, "print one JSON document"}, {0}};

static int run(const rs_arguments *arguments, rs_error *error)
{
    bool json = rs_arguments_has(arguments, "json");
    rs_study study;
    if (!rs_study_open(&study, arguments->operands.items[0], arguments, json ? RS_STUDY_ALL : RS_STUDY_SUMMARY, NULL,
                       error))
        return RS_EXIT_FAILED;
    rs_place_say_if_left(study.path);
    bool printed = json ? rs_summary_print_json(&study, error) : rs_summary_print(&study, error);
    rs_study_release(&study);
    return printed ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_info = {
    .name = "info",
    .operands = "TRACE",
    .summary = "say what a trace holds, and what is wrong with it",
    .description =
        "Prints the ranks, duration, visits, messages and collectives of a trace, and its problems.\n"
        "TRACE is a recording, or a trace in OTF2, Paraver, Chrome JSON, Paje, one of MPE's formats or SDDF.",
    .example = "info run.rks --from init --to finalize",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {options, rs_study_options},
    .run = run,
};
