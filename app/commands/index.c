#include "app/cli/bar.h"
#include "app/cli/say.h"
#include "app/cli/study.h"
#include "app/commands/command.h"
#include "reduce/remote/address.h"

static const rs_option options[] = {
    {"steps", 0, NULL, "also store the logical steps, for a quicker logical scene; not with HOST:PATH"},
    {0},
};

static bool verify(const rs_study *study, rs_error *error)
{
    rs_progress progress = {0};
    rs_bar *bar = rs_bar_create(&progress);
    bool rebuilt;
    bool sound = rs_source_verify(study->source, &progress, &rebuilt, error);
    rs_bar_destroy(&bar);
    if (sound && rebuilt)
        rs_say("the index of %s was damaged, and has been built again.", study->path);
    return sound;
}

static bool store_steps(const rs_study *study, rs_error *error)
{
    rs_progress progress = {0};
    rs_bar *bar = rs_bar_create(&progress);
    bool stored = rs_source_store_steps(study->source, &progress, error);
    rs_bar_destroy(&bar);
    return stored;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    bool steps = rs_arguments_has(arguments, "steps");
    if (steps && rs_is_address(arguments->operands.items[0])) {
        rs_error_set(error, RS_ERROR_FAILED,
                     "--steps works where the trace is. Run this command on the host, without HOST:");
        return RS_EXIT_FAILED;
    }
    rs_study study;
    if (!rs_study_open(&study, arguments->operands.items[0], arguments, RS_STUDY_WHOLE, NULL, error))
        return RS_EXIT_FAILED;
    if (!verify(&study, error) || (steps && !store_steps(&study, error))) {
        rs_study_release(&study);
        return RS_EXIT_FAILED;
    }
    const rs_summary *summary = rs_source_summary(study.source);
    rs_text_print(stdout, study.path);
    printf(" is indexed: %s events on %s rank%s%s.\n", rs_label_count(summary->events).text,
           rs_label_count(summary->rank_count).text, rs_plural(summary->rank_count),
           steps ? ", with their logical steps" : "");
    rs_study_release(&study);
    return RS_EXIT_DONE;
}

const rs_command rs_command_index = {
    .name = "index",
    .operands = "TRACE",
    .summary = "build a trace's index now",
    .description = "Every command indexes a trace the first time that it opens it. This does only that, so that later\n"
                   "commands start at once. The index always covers the whole trace.\n"
                   "An index that is there already is checked page by page, and rebuilt if it is damaged.",
    .example = "index run.rks",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {options, rs_study_options},
    .run = run,
};
