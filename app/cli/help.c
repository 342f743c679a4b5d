#include "app/cli/help.h"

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
        printf("%*s %s\n", RS_MAX(OPTION_WIDTH - width, 0), "", option->help);
    }
}

void rs_help_command(const rs_command *command, const rs_syntax *syntax)
{
    printf("usage: rankscape %s [OPTIONS] %s\n\n%s\n\n", command->name, command->operands, command->description);
    for (const rs_option *const *list = syntax->option_lists; *list; list++)
        rs_help_options(*list);
    printf("\nexample: rankscape %s\n", command->example);
}
