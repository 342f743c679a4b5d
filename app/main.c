/* Finds the subcommand, parses its words and turns its outcome into an exit status. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/help.h"
#include "app/cli/say.h"
#include "base/text.h"

static const rs_command *const commands[] = {
    &rs_command_demo,    &rs_command_record, &rs_command_report,
#if RS_HAVE_VIEWER
    &rs_command_view,    &rs_command_render, &rs_command_listen,  &rs_command_sounds, &rs_command_learn,
#endif
    &rs_command_info,    &rs_command_reduce, &rs_command_compare, &rs_command_replay, &rs_command_calibrate,
    &rs_command_convert, &rs_command_synth,  &rs_command_index,   &rs_command_cache,  &rs_command_serve,
};

static const rs_option help_option[] = {{"help", 'h', NULL, "show this help"}, {0}};

static const rs_command *find_command(const char *name)
{
    for (size_t index = 0; index < RS_COUNT(commands); index++)
        if (strcmp(commands[index]->name, name) == 0)
            return commands[index];
    return NULL;
}

static bool check_operands(const rs_command *command, const rs_arguments *arguments, rs_error *error)
{
    if (arguments->operands.count < command->fewest_operands)
        return rs_fail_usage(error, "%s needs %s, as in `rankscape %s`", command->name, command->operands,
                             command->example);
    if (arguments->operands.count > command->most_operands)
        return rs_fail_usage(error, "'%s' is one word too many", arguments->operands.items[command->most_operands]);
    return true;
}

static int explain(const rs_command *command, const rs_error *error)
{
    const char *stop = strchr(".?", error->message[strlen(error->message) - 1]) ? "" : ".";
    if (error->kind != RS_ERROR_USAGE) {
        rs_say("%s%s", error->message, stop);
        return RS_EXIT_FAILED;
    }
    rs_say("%s%s See `rankscape %s --help`.", error->message, stop, command->name);
    return RS_EXIT_USAGE;
}

static int run(const rs_command *command, char **words)
{
    RS_ARRAY(const rs_option *) lists = {0};
    for (size_t index = 0; index < RS_COMMAND_OPTION_LISTS && command->options[index]; index++)
        RS_ARRAY_PUSH(lists, command->options[index]);
    for (size_t index = 0; command->more_options && command->more_options(index); index++)
        RS_ARRAY_PUSH(lists, command->more_options(index));
    RS_ARRAY_PUSH(lists, help_option);
    RS_ARRAY_PUSH(lists, NULL);

    /* A limit on file size then fails a write, which gets its message. A launched program would inherit this. */
    if (!command->launches)
        signal(SIGXFSZ, SIG_IGN);

    rs_syntax syntax = {.option_lists = lists.items, .launches = command->launches};
    rs_arguments arguments = {0};
    rs_error error = {0};
    int status = RS_EXIT_DONE;
    if (rs_arguments_parse(&arguments, &syntax, words, &error)) {
        if (rs_arguments_has(&arguments, "help"))
            rs_help_command(command, &syntax);
        else if (check_operands(command, &arguments, &error))
            status = command->run(&arguments, &error);
    }
    if (error.kind == RS_ERROR_NONE && (fflush(stdout) != 0 || ferror(stdout)))
        rs_error_set_errno(&error, "cannot write to standard output");
    rs_arguments_release(&arguments);
    RS_ARRAY_RELEASE(lists);
    return error.kind == RS_ERROR_NONE ? status : explain(command, &error);
}

static int reject(const char *word)
{
    static const char *const viewer_commands[] = {"view", "render", "listen", "learn"};
    for (size_t index = 0; index < RS_COUNT(viewer_commands); index++) {
        if (strcmp(word, viewer_commands[index]) == 0) {
            rs_say("this build has no viewer, so it cannot %s. On a machine with a full build, name the trace as "
                   "HOST:PATH.",
                   word);
            return RS_EXIT_FAILED;
        }
    }
    rs_suggestion suggestion = {.typed = word};
    for (size_t index = 0; index < RS_COUNT(commands); index++)
        rs_suggestion_offer(&suggestion, commands[index]->name);
    if (word[0] == '-')
        rs_say("unknown option %s. See `rankscape --help`.", word);
    else if (suggestion.best)
        rs_say("'%s' is no command and no file. Did you mean `rankscape %s`?", word, suggestion.best);
    else
        rs_say("'%s' is no command and no file. See `rankscape --help`.", word);
    return RS_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        rs_help_overview(stderr, commands, RS_COUNT(commands));
        return RS_EXIT_USAGE;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        if (argc > 2 && find_command(argv[2]))
            return run(find_command(argv[2]), (char *[]){"--help", NULL});
        rs_help_overview(stdout, commands, RS_COUNT(commands));
        return RS_EXIT_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        puts("rankscape " RS_VERSION);
        return RS_EXIT_DONE;
    }
    if (find_command(word))
        return run(find_command(word), argv + 2);
    bool names_a_path = word[0] != '-' && (strpbrk(word, "./:") || access(word, F_OK) == 0);
    if (names_a_path)
        return find_command("view") ? run(find_command("view"), argv + 1) : reject("view");
    return reject(word);
}
