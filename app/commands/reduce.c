#include <string.h>
#include <unistd.h>

#include "app/cli/filters.h"
#include "app/cli/metric_table.h"
#include "app/cli/module_table.h"
#include "app/cli/pipelines.h"
#include "app/cli/say.h"
#include "app/commands/command.h"
#include "reduce/module.h"

static const char METRIC[] = "metric";

static const rs_option options[] = {
    {"list", 0, NULL, "name the modules and the shipped pipelines; with a pipeline, check it and name its nodes"},
    {"show", 0, "PIPELINE", "print a pipeline's file, to begin one's own from"},
    {0},
};

/* Those that only a pipeline, a metric or some module takes. */
static const rs_option *own_options(size_t index)
{
    for (size_t number = 0; rs_module_at(number); number++)
        if (rs_module_at(number)->options && index-- == 0)
            return rs_module_at(number)->options;
    return index == 0 ? rs_pipeline_options : index == 1 ? rs_metric_options : NULL;
}

/* Checks each of those that was given against the options of `owner`, and writes it. */
static bool take_own_options(const rs_arguments *arguments, const char *owner, const rs_option *known,
                             char text[RS_OPTIONS_SIZE], rs_error *error)
{
    for (size_t index = 0; own_options(index); index++) {
        for (const rs_option *option = own_options(index); option->name; option++) {
            const char *value = rs_arguments_text(arguments, option->name);
            if (value && !*rs_option_text(text, option->name).text &&
                !rs_options_set(text, known, owner, option->name, value, error))
                return false;
        }
    }
    return true;
}

/* Fails if one of those was given that is not `known`. */
static bool refuse_others(const rs_arguments *arguments, const rs_option *known, const char *reason, rs_error *error)
{
    for (size_t index = 0; own_options(index); index++) {
        for (const rs_option *option = own_options(index); option->name; option++) {
            const rs_option *same = known;
            while (same->name && strcmp(same->name, option->name) != 0)
                same++;
            if (!same->name && rs_arguments_has(arguments, option->name))
                return rs_fail_usage(error, "--%s does not apply: %s", option->name, reason);
        }
    }
    return true;
}

static bool list(rs_table_printer *printer, rs_error *error)
{
    static const rs_column columns[] = {
        {"module", RS_COLUMN_TEXT}, {"kind", RS_COLUMN_TEXT}, {"gives", RS_COLUMN_TEXT}};
    rs_table table = {.name = "list"};
    rs_table_add_columns(&table, columns, RS_COUNT(columns));
    for (size_t number = 0; rs_module_at(number); number++) {
        const rs_module *module = rs_module_at(number);
        rs_table_add_row(&table, (rs_value[]){{.text = module->name}, {.text = "module"}, {.text = module->help}});
    }
    for (size_t number = 0; *rs_settings_built_in(RS_FLOW_FOLDER, number).text; number++) {
        rs_label name = rs_settings_built_in(RS_FLOW_FOLDER, number);
        /* A build without inih can read none. */
        rs_flow *flow = rs_flow_open(name.text, &(rs_error){0});
        if (flow)
            rs_table_add_row(&table, (rs_value[]){{.text = name.text}, {.text = "pipeline"}, {.text = flow->title}});
        rs_flow_destroy(&flow);
    }
    bool printed = rs_table_print_rows(printer, &table, error);
    rs_table_release(&table);
    return printed;
}

/* These tables have the figures of `report`, which leaves start-up out. */
static void say_start_up(const rs_module *module, const rs_study *study, const rs_arguments *arguments)
{
    static const double NOTABLE_SHARE = 0.05;
    double whole = (double)rs_window_length(study->window);
    double outside = whole - (double)rs_window_length(rs_study_work(study));
    bool in_report = strcmp(module->name, "efficiency") == 0 || strcmp(module->name, "factors") == 0 ||
                     strcmp(module->name, "findings") == 0;
    if (in_report && outside > NOTABLE_SHARE * whole && !rs_arguments_has(arguments, "from") &&
        !rs_arguments_has(arguments, "to"))
        rs_say("start-up and shutdown are %.0f%% of this window. --from init --to finalize leaves them out, as "
               "`report` does.",
               100 * outside / whole);
}

static bool print_module(const rs_module *module, const rs_arguments *arguments, rs_table_printer *printer,
                         rs_error *error)
{
    rs_query query = {.kind = RS_QUERY_MODULE};
    snprintf(query.module, sizeof query.module, "%s", module->name);
    rs_study study;
    if (!take_own_options(arguments, module->name, module->options, query.option, error) ||
        !rs_study_open(&study, arguments->operands.items[0], arguments, RS_STUDY_WHOLE, NULL, error))
        return false;
    say_start_up(module, &study, arguments);
    query.window = study.window;
    query.ranks = &study.ranks;
    bool reduced = rs_module_table_print(&study, &query, printer, error);
    rs_study_release(&study);
    return reduced;
}

static bool reduce(const rs_arguments *arguments, rs_table_printer *printer, rs_error *error)
{
    if (arguments->operands.count < 2)
        return rs_fail_usage(error, "reduce needs TRACE MODULE, as in `rankscape reduce run.rks profile`");
    const char *trace = arguments->operands.items[0];
    const char *name = arguments->operands.items[1];
    rs_choice choice = {.nearest.typed = name};
    for (size_t number = 0; rs_module_at(number); number++)
        if (rs_choice_offer(&choice, rs_module_at(number)->name))
            return print_module(rs_module_at(number), arguments, printer, error);
    if (rs_module_find(trace, &(rs_error){0}) && access(trace, F_OK) != 0)
        return rs_fail_usage(error, "the trace comes before the module, as in `rankscape reduce run.rks %s`", trace);
    if (rs_choice_offer(&choice, METRIC))
        return refuse_others(arguments, rs_metric_options, "a metric takes --name, --bins and --rows", error) &&
               rs_metric_table_print(trace, arguments, printer, error);
    if (rs_flow_is_named(&choice))
        return refuse_others(arguments, rs_pipeline_options, "a pipeline's file sets the options of its modules",
                             error) &&
               rs_pipeline_print(trace, name, arguments, printer, error);
    if (*choice.suggested)
        return rs_fail_usage(error, "there is no module '%s'. Did you mean '%s'?", name, choice.suggested);
    return rs_fail_usage(error, "there is no module '%s'; `rankscape reduce --list` names them", name);
}

static bool dispatch(const rs_arguments *arguments, rs_table_printer *printer, rs_error *error)
{
    size_t count = arguments->operands.count;
    if (rs_arguments_has(arguments, "show"))
        return rs_pipeline_print_text(rs_arguments_text(arguments, "show"), error);
    if (!rs_arguments_has(arguments, "list"))
        return reduce(arguments, printer, error);
    return count ? rs_pipeline_print_nodes(arguments->operands.items[count - 1], printer, error) : list(printer, error);
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_table_printer printer;
    if (!rs_table_printer_init(&printer, arguments, error))
        return RS_EXIT_USAGE;
    bool done = dispatch(arguments, &printer, error);
    rs_table_printer_release(&printer);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_reduce = {
    .name = "reduce",
    .operands = "TRACE MODULE|PIPELINE.ini|metric",
    .summary = "print a table of statistics",
    .description = "Runs a statistics module or a pipeline over a trace, or over a window and some ranks of it.\n"
                   "`rankscape reduce --list` names the modules and the shipped pipelines.\n"
                   "`rankscape reduce TRACE metric --name NAME` prints a metric by rank and time.",
    .example = "reduce run.rks profile --by rank --csv",
    .most_operands = 2,
    .options = {options, rs_table_options, rs_filter_options, rs_study_options},
    .more_options = own_options,
    .run = run,
};
