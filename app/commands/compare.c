#include <string.h>

#include "app/cli/comparison.h"
#include "app/cli/filters.h"
#include "app/cli/say.h"
#include "app/cli/tables.h"
#include "app/commands/command.h"

static const rs_option options[] = {
    {"weak", 0, NULL, "weak scaling: the work grows with the ranks and their threads"},
    {"table", 0, "runs|regions|waits", "print this table alone and whole (default with --csv and --sddf: regions)"},
    {0},
};

static bool add_run(rs_comparison *comparison, const char *path, const rs_arguments *arguments, rs_error *error)
{
    rs_study study;
    if (!rs_study_open(&study, path, arguments, RS_STUDY_WORK_SUMMARY, NULL, error))
        return false;
    if (*rs_study_caveat(&study).text)
        rs_say("%s: %s", path, rs_study_caveat(&study).text);
    if (comparison->runs.count == 0)
        rs_filters_say_unused(study.filter, "compare", RS_FILTER_RANKS | RS_FILTER_REGIONS | RS_FILTER_DURATIONS);
    rs_query scope = {.window = study.window, .ranks = &study.ranks};
    memcpy(scope.filter, study.filter, sizeof scope.filter);
    bool added = rs_comparison_add(comparison, path, study.source, &scope, error);
    rs_study_release(&study);
    return added;
}

/* A mistake in --ranks or --from shows in only some of the traces, so the message must say in which. */
static bool blame(const char *path, rs_error *error)
{
    rs_error cause = *error;
    if (!strstr(cause.message, path))
        rs_error_set(error, cause.kind, "%s: %s", path, cause.message);
    return false;
}

static bool print(const rs_comparison *comparison, const rs_arguments *arguments, rs_table_printer *printer,
                  rs_error *error)
{
    const char *name = rs_arguments_text(arguments, "table");
    const rs_table *chosen = &comparison->tables[RS_COMPARED_REGIONS];
    for (size_t table = 0; name && table < RS_COMPARED_TABLES; table++)
        if (strcmp(comparison->tables[table].name, name) == 0)
            chosen = &comparison->tables[table];
    if (!name && rs_arguments_has(arguments, "json"))
        rs_comparison_print_json(comparison);
    else if (!name && !printer->style)
        rs_comparison_print(comparison);
    else
        return rs_table_print_rows(printer, chosen, error);
    return true;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_table_printer printer;
    if (!rs_study_check(arguments, error) || !rs_table_printer_init(&printer, arguments, error))
        return RS_EXIT_USAGE;
    rs_comparison comparison = {.weak = rs_arguments_has(arguments, "weak")};
    bool done = true;
    for (char *const *path = arguments->operands.items; done && *path; path++)
        done = add_run(&comparison, *path, arguments, error) || blame(*path, error);
    if (done) {
        rs_comparison_finish(&comparison);
        done = print(&comparison, arguments, &printer, error);
    }
    rs_table_printer_release(&printer);
    rs_comparison_release(&comparison);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_compare = {
    .name = "compare",
    .operands = "TRACE TRACE...",
    .summary = "set runs side by side: what changed, and how well they scale",
    .description =
        "Shows each run's speed-up and efficiency against the first, and what changed from the first to the\n"
        "last in each region and kind of wait. Each run's window defaults to MPI_Init to MPI_Finalize.",
    .example = "compare before.rks after.rks",
    .fewest_operands = 2,
    .most_operands = RS_ANY_OPERANDS,
    .options = {options, rs_table_options, rs_filter_options, rs_study_options},
    .run = run,
};
