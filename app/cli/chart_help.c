#include "app/cli/chart_help.h"

#include <stdio.h>
#include <string.h>

#include "scenes/scene.h"

enum { SETTING_WIDTH = 30 };

static void print_options(const rs_option *options)
{
    for (const rs_option *option = options; option && option->name; option++) {
        int width = printf("      --set %s=%s", option->name, option->value);
        if (width > SETTING_WIDTH) {
            putchar('\n');
            width = 0;
        }
        printf("%*s %s\n", SETTING_WIDTH - width, "", option->help);
    }
}

static bool is_named(const rs_arguments *arguments, const rs_scene *chart)
{
    for (size_t index = 0; index < arguments->given.count; index++) {
        const rs_argument *given = &arguments->given.items[index];
        if (strcmp(given->option->name, "chart") == 0 && strcmp(given->value, chart->name) == 0)
            return true;
    }
    return false;
}

void rs_chart_help(const rs_arguments *arguments)
{
    puts("\ncharts; `--chart NAME --help` lists the options of one:");
    for (const rs_scene *const *chart = rs_charts; *chart; chart++) {
        printf("  %-14s %s\n", (*chart)->name, (*chart)->question);
        if (is_named(arguments, *chart)) {
            print_options((*chart)->options);
            print_options(rs_board_common_options);
        }
    }
}
