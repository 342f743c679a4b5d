#include "app/cli/help.h"

#include <stdio.h>
#include <string.h>

#include "reduce/module.h"

enum { OPTION_WIDTH = 30 };

static void print_options(const rs_option *options)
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

const rs_module *rs_help_owner(const rs_option *options)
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
        print_options(module->options);
    }
}

void rs_help_command(const char *program, const rs_command *command)
{
    printf("usage: %s %s [OPTIONS]%s%s\n\n%s\n\n", program, command->name, *command->operands ? " " : "",
           command->operands, command->description);
    rs_option_lists lists = rs_command_options(command);
    bool runs_modules = false;
    for (const rs_option *const *list = lists.items; *list; list++) {
        if (rs_help_owner(*list))
            runs_modules = true;
        else
            print_options(*list);
    }
    RS_ARRAY_RELEASE(lists);
    if (runs_modules)
        help_modules();
    if (command->more_help)
        command->more_help();
    printf("\nexample: %s %s\n", program, command->example);
}
