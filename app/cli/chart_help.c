#include "app/cli/chart_help.h"

#include <stdio.h>

#include "scenes/scene.h"

enum { SETTING_WIDTH = 30 };

static void print_options(const rs_option *options)
{
    for (const rs_option *option = options; option && option->name; option++) {
        int width = printf("      %s=%s", option->name, option->value);
        if (width > SETTING_WIDTH) {
            putchar('\n');
            width = 0;
        }
        printf("%*s %s\n", SETTING_WIDTH - width, "", option->help);
    }
}

void rs_chart_help(void)
{
    puts("\ncharts for --chart, and their options for --set:");
    for (const rs_scene *const *chart = rs_charts; *chart; chart++) {
        printf("  %-14s %s\n", (*chart)->name, (*chart)->question);
        print_options((*chart)->options);
    }
    puts("  (every chart)");
    print_options(rs_board_common_options);
}
