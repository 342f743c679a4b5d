#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "packaging/describe.h"
#include "reduce/module.h"

#if RS_HAVE_VIEWER
#include "scenes/scene.h"
#endif

/* What the help sets in backquotes is bold. */
static void put_text(FILE *page, const char *text)
{
    bool bold = false;
    for (const char *next = text; *next; next++) {
        if ((next == text || next[-1] == '\n') && (*next == '.' || *next == '\''))
            fputs("\\&", page);
        if (*next == '`')
            fputs((bold = !bold) ? "\\fB" : "\\fR", page);
        else if (*next == '-' || *next == '\\')
            fputs(*next == '-' ? "\\-" : "\\e", page);
        else if (*next == '\'')
            fputs("\\(aq", page);
        else
            fputc(*next, page);
    }
}

static void put_line(FILE *page, const char *text)
{
    put_text(page, text);
    fputc('\n', page);
}

static void put_item(FILE *page, const char *name, const char *text)
{
    fputs(".TP\n\\fB", page);
    put_text(page, name);
    fputs("\\fR\n", page);
    put_line(page, text);
}

static void put_options(FILE *page, const rs_option *options, const char *dashes)
{
    for (const rs_option *option = options; option && option->name; option++) {
        fputs(".TP\n", page);
        if (option->letter)
            fprintf(page, "\\fB\\-%c\\fR, ", option->letter);
        fputs("\\fB", page);
        put_text(page, dashes);
        put_text(page, option->name);
        fputs(!option->value ? "" : *dashes ? " \\fI" : "=\\fI", page);
        put_text(page, option->value ? option->value : "");
        fputs("\\fR\n", page);
        put_line(page, option->help);
    }
}

static void put_part(FILE *page, const char *name, const char *text, const rs_option *options, const char *dashes)
{
    put_item(page, name, text);
    if (!options || !options->name)
        return;
    fputs(".RS\n", page);
    put_options(page, options, dashes);
    fputs(".RE\n", page);
}

static void put_charts(FILE *page)
{
#if RS_HAVE_VIEWER
    fputs(".SH CHARTS\nFor \\fB\\-\\-chart\\fR, with their options for \\fB\\-\\-set\\fR.\n", page);
    for (const rs_scene *const *chart = rs_charts; *chart; chart++)
        put_part(page, (*chart)->name, (*chart)->question, (*chart)->options, "");
    put_part(page, "every chart", "also has these:", rs_board_common_options, "");
#endif
}

static void put_head(FILE *page, const char *name, const char *summary)
{
    fputs(".TH ", page);
    for (const char *letter = name; *letter; letter++)
        fputc(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter, page);
    fprintf(page, " 1 \"\" \"Rankscape " RS_VERSION "\" \"Rankscape manual\"\n.nh\n.ad l\n.SH NAME\n%s \\- ", name);
    put_line(page, summary);
}

static void put_command(FILE *page, const char *program, const rs_command *command)
{
    rs_arena texts = {0};
    fputs(".SH SYNOPSIS\n", page);
    put_line(page, rs_arena_format(&texts, "`%s %s` [OPTIONS]%s%s", program, command->name,
                                   *command->operands ? " " : "", command->operands));
    fputs(".SH DESCRIPTION\n", page);
    put_line(page, command->description);
    fputs(".SH OPTIONS\n", page);
    rs_option_lists lists = rs_command_options(command);
    for (const rs_option *const *list = lists.items; *list; list++)
        if (!rs_help_owner(*list))
            put_options(page, *list, "--");
    RS_ARRAY_RELEASE(lists);
    if (command == &rs_command_reduce) {
        fputs(".SH MODULES\n", page);
        for (size_t index = 0; rs_module_at(index); index++)
            put_part(page, rs_module_at(index)->name, rs_module_at(index)->help, rs_module_at(index)->options, "--");
    }
    if (command->more_help)
        put_charts(page);
    fputs(".SH EXAMPLE\n", page);
    put_line(page, rs_arena_format(&texts, "%s %s", program, command->example));
    fputs(".SH SEE ALSO\n.BR rankscape (1)\n", page);
    rs_arena_release(&texts);
}

static void put_overview(FILE *page)
{
    fputs(".SH SYNOPSIS\n\\fBrankscape\\fR COMMAND [OPTIONS]\n.br\n\\fBrankscape\\fR TRACE\n"
          ".SH DESCRIPTION\n" RS_PURPOSE "\nIt also opens the traces of other tools.\n"
          "A trace in place of a command is viewed.\n.SH COMMANDS\n",
          page);
    for (const rs_command *const *command = rs_commands; *command; command++) {
        fprintf(page, ".TP\n.BR rankscape\\-%s (1)\n", (*command)->name);
        put_line(page, (*command)->summary);
    }
    fputs(".SH ENVIRONMENT\n", page);
    put_item(page, "RANKSCAPE_CACHE", "the folder of indexes; by default $XDG_CACHE_HOME/rankscape");
    put_item(page, "RANKSCAPE_CACHE_SIZE", "the most that it may hold; 20G by default");
    put_item(page, "TMPDIR", "the folder of scratch files");
    put_item(page, "NO_COLOR", "if set, the terminal gets no colours");
    fputs(".SH FILES\n", page);
    put_item(page, "$XDG_CONFIG_HOME/rankscape/settings.ini", "the window's layout, colours and recent traces");
    put_item(page, "$XDG_DATA_HOME/rankscape/bookmarks/", "the bookmarks of each trace");
    fputs(".SH EXIT STATUS\n0 when done, 1 on failure, and 2 for a wrong command line.\n"
          "\\fBrecord\\fR ends with the status of what it launched.\n.SH EXAMPLE\n.nf\n",
          page);
    put_line(page, "rankscape demo\nrankscape record -o run.rks -- mpiexec -n 4 ./app\nrankscape report run.rks");
    fputs(".fi\n.SH SEE ALSO\nThe manual in share/doc/rankscape of the installation.\n", page);
}

/* Without a command it is the overview. */
static bool write_page(const char *folder, const char *name, const char *program, const rs_command *command,
                       rs_error *error)
{
    char *path = rs_text_new("%s/%s.1", folder, name);
    FILE *page = fopen(path, "w");
    if (page) {
        put_head(page, name, command ? command->summary : "record, see and hear MPI programs");
        if (command)
            put_command(page, program, command);
        else
            put_overview(page);
    }
    bool written = (page && fclose(page) == 0) || rs_fail_errno(error, "cannot write %s", path);
    free(path);
    return written;
}

bool rs_man_write(const char *folder, rs_error *error)
{
    bool written =
        rs_folder_create(folder, error) && write_page(folder, "rankscape", NULL, NULL, error) &&
        (!RS_HAVE_MPI || write_page(folder, "rankscape-mpi", RS_JOINT_PROGRAM, &rs_command_joint_index, error));
    for (const rs_command *const *command = rs_commands; *command && written; command++) {
        char *name = rs_text_new("rankscape-%s", (*command)->name);
        written = write_page(folder, name, "rankscape", *command, error);
        free(name);
    }
    return written;
}
