/* rankscape-mpi: `rankscape index`, shared among the processes that an MPI launcher starts. */
#include <signal.h>
#include <string.h>

#include "app/cli/help.h"
#include "app/cli/opening.h"
#include "app/cli/say.h"
#include "app/mpi/ending.h"
#include "app/mpi/launcher.h"
#include "app/mpi/logbook.h"
#include "app/mpi/world.h"
#include "base/text.h"
#include "trace/store/joint.h"
#include "trace/store/store.h"
#include "trace/store/verify.h"

static bool check_operands(const rs_arguments *arguments, rs_error *error)
{
    char *const *words = arguments->operands.items;
    if (arguments->operands.count > 0 && strcmp(words[0], "index") != 0)
        return rs_fail_usage(error, "rankscape-mpi has only the command index, and no '%s'", words[0]);
    if (arguments->operands.count < 2)
        return rs_fail_usage(error, "rankscape-mpi needs index and a trace, as in `" RS_JOINT_PROGRAM " %s`",
                             rs_command_joint_index.example);
    return arguments->operands.count == 2 || rs_fail_usage(error, "'%s' is one word too many", words[2]);
}

static rs_index *open_sound(const char *path, const rs_store_options *options, rs_progress *progress, rs_error *error)
{
    rs_index *index = rs_store_open(path, options, false, progress, error);
    if (!index || index->fresh || rs_index_verify(index, progress, &(rs_error){0}))
        return index;
    rs_index_destroy(&index);
    index = rs_store_open(path, options, true, progress, error);
    if (index)
        rs_say("the index of %s was damaged, and has been built again.", path);
    return index;
}

static void sum_up(const char *path, const rs_index *index, unsigned processes)
{
    const rs_summary *summary = rs_index_summary(index);
    bool troubled = false;
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++)
        troubled |= summary->problems[problem] > 0 && problem != RS_PROBLEM_RECORDING_GAPS;
    if (troubled)
        rs_say("%s has problems; `rankscape info` explains them.", path);
    if (summary->repair.largest_shift > 0)
        rs_say("The clocks of %s were repaired; `rankscape info` says how.", path);
    rs_text_print(stdout, path);
    printf(" is indexed: %s events on %s rank%s", rs_label_count(summary->events).text,
           rs_label_count(summary->rank_count).text, rs_plural(summary->rank_count));
    if (index->fresh)
        printf(", by %u process%s.\n", processes, processes == 1 ? "" : "es");
    else
        puts(". The index was there already.");
}

static bool lead(const char *path, const rs_store_options *options, rs_progress *progress, rs_error *error)
{
    rs_logbook *logbook = rs_logbook_create(progress);
    rs_index *index = open_sound(path, options, progress, error);
    rs_logbook_destroy(&logbook);
    rs_joint_dismiss(options->crew);
    if (!index)
        return false;
    sum_up(path, index, rs_crew_count(options->crew));
    rs_index_destroy(&index);
    return fflush(stdout) == 0 || rs_fail_errno(error, "cannot write to standard output");
}

static bool run(const rs_arguments *arguments, rs_crew *crew, rs_progress *progress, rs_error *error)
{
    if (rs_arguments_has(arguments, "help") || rs_arguments_has(arguments, "version")) {
        if (rs_crew_leads(crew) && rs_arguments_has(arguments, "help"))
            rs_help_command(RS_JOINT_PROGRAM, &rs_command_joint_index);
        else if (rs_crew_leads(crew))
            puts("rankscape-mpi " RS_VERSION);
        return true;
    }
    rs_store_options options;
    if (!check_operands(arguments, error) || !rs_opening_read(arguments, &options, error))
        return false;
    options.crew = crew->count > 1 ? crew : NULL;
    options.threads = options.threads ? options.threads : rs_world_cores(crew);
    if (rs_crew_leads(crew))
        return lead(arguments->operands.items[1], &options, progress, error);
    rs_joint_assist(arguments->operands.items[1], &options, progress);
    return true;
}

static int explain(const rs_error *error)
{
    const char *stop = strchr(".?", error->message[strlen(error->message) - 1]) ? "" : ".";
    bool usage = error->kind == RS_ERROR_USAGE;
    rs_say("%s%s%s", error->message, stop, usage ? " See `rankscape-mpi --help`." : "");
    return usage ? RS_EXIT_USAGE : RS_EXIT_FAILED;
}

/* Only the process that speaks ends with a failure, so that no launcher cuts it short. */
int main(int argc, char **argv)
{
    rs_launcher_hand_over(argv);
    /* A launcher mixes the two outputs wherever a write ends. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    /* A limit on file size then fails a write, which gets its message. */
    signal(SIGXFSZ, SIG_IGN);
    rs_progress progress = {0};
    rs_crew *crew = rs_world_create(&progress);
    rs_ending_guard(crew);
    rs_option_lists lists = rs_command_options(&rs_command_joint_index);
    rs_syntax syntax = {lists.items};
    rs_arguments arguments = {0};
    rs_error error = {0};
    bool speaks = rs_crew_leads(crew);
    bool done = (crew->count > 1 || rs_launcher_check_alone(&speaks, &error)) &&
                rs_arguments_parse(&arguments, &syntax, argv + 1, &error) && run(&arguments, crew, &progress, &error);
    int status = done || !speaks ? RS_EXIT_DONE : explain(&error);
    rs_arguments_release(&arguments);
    RS_ARRAY_RELEASE(lists);
    rs_ending_guard(NULL);
    rs_world_destroy(&crew);
    return status;
}
