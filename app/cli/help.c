#include "app/cli/help.h"

#include <string.h>

#include "reduce/module.h"

enum { OPTION_WIDTH = 30 };

void rs_help_overview(FILE *stream, const rs_command *const *commands, size_t count)
{
    fputs("Rankscape records an MPI program, and lets you see and hear who made whom wait.\n\n"
          "usage: rankscape COMMAND [OPTIONS]\n"
          "       rankscape TRACE              the same as `rankscape view TRACE`\n\n",
          stream);
    for (size_t index = 0; index < count; index++)
        fprintf(stream, "  %-9s %s\n", commands[index]->name, commands[index]->summary);
    fputs("\n`rankscape COMMAND --help` explains one. To start, try `rankscape demo`.\n", stream);
}

void rs_help_options(const rs_option *options)
{
    for (const rs_option *option = options; option && option->name; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        if (width > OPTION_WIDTH) {
            putchar('\n');
            width = 0;
        }
        for (const char *line = option->help; *line; width = 0) {
            size_t length = strcspn(line, "\n");
            printf("%*s %.*s\n", RS_MAX(OPTION_WIDTH - width, 0), "", (int)length, line);
            line += length + (line[length] == '\n');
        }
    }
}

/* The module whose options these are, or null. */
static const rs_module *owner_of(const rs_option *options)
{
    for (size_t index = 0; rs_module_at(index); index++)
        if (rs_module_at(index)->options == options)
            return rs_module_at(index);
    return NULL;
}

static void help_modules(void)
{
    puts("\nmodules, with their own options:");
    for (size_t index = 0; rs_module_at(index); index++) {
        const rs_module *module = rs_module_at(index);
        printf("  %-14s %s\n", module->name, module->help);
        rs_help_options(module->options);
    }
}

void rs_help_command(const rs_command *command, const rs_syntax *syntax)
{
    printf("usage: rankscape %s [OPTIONS] %s\n\n%s\n\n", command->name, command->operands, command->description);
    bool runs_modules = false;
    for (const rs_option *const *list = syntax->option_lists; *list; list++) {
        if (owner_of(*list))
            runs_modules = true;
        else
            rs_help_options(*list);
    }
    if (runs_modules)
        help_modules();
    if (command->more_help)
        command->more_help();
    printf("\nexample: rankscape %s\n", command->example);
}
