/* Finds the subcommand, parses its words and turns its outcome into an exit status. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/help.h"
#include "app/cli/say.h"
#include "base/text.h"

static void print_overview(FILE *stream)
{
    fputs(RS_PURPOSE "\n\n"
                     "usage: rankscape COMMAND [OPTIONS]\n"
                     "       rankscape TRACE              the same as `rankscape view TRACE`\n\n",
          stream);
    for (const rs_command *const *command = rs_commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\n`rankscape COMMAND --help` explains one.\n\nexample: rankscape demo\n", stream);
}

static bool check_operands(const rs_command *command, const rs_option *const *lists, const rs_arguments *arguments,
                           rs_error *error)
{
    if (arguments->operands.count < command->fewest_operands)
        return rs_fail_usage(error, "%s needs %s, as in `rankscape %s`", command->name, command->operands,
                             command->example);
    if (arguments->operands.count <= command->most_operands)
        return true;
    const char *word = arguments->operands.items[command->most_operands];
    for (const rs_option *const *list = lists; *list; list++)
        for (const rs_option *option = *list; option->name; option++)
            if (strcmp(option->name, word) == 0)
                return rs_fail_usage(error, "'%s' is one word too many. Did you mean --%s?", word, word);
    return rs_fail_usage(error, "'%s' is one word too many", word);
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
    rs_option_lists lists = rs_command_options(command);

    /* A limit on file size then fails a write, which gets its message. A launched program would inherit this. */
    if (!command->launches)
        signal(SIGXFSZ, SIG_IGN);

    rs_syntax syntax = {.option_lists = lists.items, .launches = command->launches};
    rs_arguments arguments = {0};
    rs_error error = {0};
    int status = RS_EXIT_DONE;
    if (rs_arguments_parse(&arguments, &syntax, words, &error)) {
        if (rs_arguments_has(&arguments, "help"))
            rs_help_command("rankscape", command);
        else if (check_operands(command, lists.items, &arguments, &error))
            status = command->run(&arguments, &error);
    }
    if (error.kind == RS_ERROR_NONE && (fflush(stdout) != 0 || ferror(stdout)))
        rs_error_set_errno(&error, "cannot write to standard output");
    rs_arguments_release(&arguments);
    RS_ARRAY_RELEASE(lists);
    return error.kind == RS_ERROR_NONE ? status : explain(command, &error);
}

static int reject_option(const char *word)
{
    rs_suggestion suggestion = {.typed = word};
    rs_suggestion_offer(&suggestion, "--help");
    rs_suggestion_offer(&suggestion, "--version");
    if (suggestion.best)
        rs_say("unknown option %s. Did you mean %s?", word, suggestion.best);
    else
        rs_say("unknown option %s: a command comes first, as in `rankscape view TRACE`. See `rankscape --help`.", word);
    return RS_EXIT_USAGE;
}

static int reject(const char *word)
{
    static const char *const viewer_commands[] = {"view", "render", "listen", "sounds", "learn"};
    for (size_t index = 0; index < RS_COUNT(viewer_commands); index++) {
        if (strcmp(word, viewer_commands[index]) == 0) {
            rs_say("this build has no viewer, and so no `%s`. On a machine with a full build, name the trace as "
                   "HOST:PATH.",
                   word);
            return RS_EXIT_FAILED;
        }
    }
    rs_suggestion suggestion = {.typed = word};
    for (const rs_command *const *command = rs_commands; *command; command++)
        rs_suggestion_offer(&suggestion, (*command)->name);
    static const char *const meanings[][2] = {{"version", "--version"}, {"play", "listen"},   {"hear", "listen"},
                                              {"open", "view"},         {"show", "view"},     {"run", "record"},
                                              {"trace", "record"},      {"diff", "compare"},  {"analyse", "report"},
                                              {"analyze", "report"},    {"export", "convert"}};
    for (size_t index = 0; index < RS_COUNT(meanings); index++)
        suggestion.best = strcmp(word, meanings[index][0]) == 0 ? meanings[index][1] : suggestion.best;
    if (suggestion.best)
        rs_say("'%s' is no command and no file. Did you mean `rankscape %s`?", word, suggestion.best);
    else
        rs_say("'%s' is no command and no file. See `rankscape --help`.", word);
    return RS_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return RS_EXIT_USAGE;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        if (argc > 2 && argv[2][0] != '-')
            return rs_command_find(argv[2]) ? run(rs_command_find(argv[2]), (char *[]){"--help", NULL})
                                            : reject(argv[2]);
        print_overview(stdout);
        return RS_EXIT_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        puts("rankscape " RS_VERSION);
        return RS_EXIT_DONE;
    }
    if (rs_command_find(word))
        return run(rs_command_find(word), argv + 2);
    if (word[0] == '-')
        return reject_option(word);
    if (strpbrk(word, "./:") || access(word, F_OK) == 0)
        return rs_command_find("view") ? run(rs_command_find("view"), argv + 1) : reject("view");
    return reject(word);
}
