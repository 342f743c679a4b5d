#include "app/cli/filters.h"
#include "app/cli/module_table.h"
#include "app/commands/command.h"
#include "reduce/module.h"

static const rs_option options[] = {{"list", 0, NULL, "name the modules"}, {0}};

static const rs_option *module_options(size_t index)
{
    for (size_t number = 0; rs_module_at(number); number++)
        if (rs_module_at(number)->options && index-- == 0)
            return rs_module_at(number)->options;
    return NULL;
}

static bool list_modules(rs_table_printer *printer, rs_error *error)
{
    rs_table table = {.name = "list"};
    rs_table_add_columns(&table, (rs_column[]){{"module", RS_COLUMN_TEXT}, {"gives", RS_COLUMN_TEXT}}, 2);
    for (size_t number = 0; rs_module_at(number); number++)
        rs_table_add_row(&table,
                         (rs_value[]){{.text = rs_module_at(number)->name}, {.text = rs_module_at(number)->help}});
    bool printed = rs_table_print_rows(printer, &table, error);
    rs_table_release(&table);
    return printed;
}

static bool prepare_query(const rs_arguments *arguments, rs_query *query, rs_error *error)
{
    const rs_module *module = rs_module_find(arguments->operands.items[1], error);
    if (!module)
        return false;
    *query = (rs_query){.kind = RS_QUERY_MODULE};
    snprintf(query->module, sizeof query->module, "%s", module->name);
    for (size_t index = 0; module_options(index); index++) {
        for (const rs_option *option = module_options(index); option->name; option++) {
            const char *value = rs_arguments_text(arguments, option->name);
            if (value && !*rs_option_text(query->option, option->name).text &&
                !rs_options_set(query->option, module->options, module->name, option->name, value, error))
                return false;
        }
    }
    return true;
}

static bool reduce(const rs_arguments *arguments, rs_table_printer *printer, rs_error *error)
{
    if (arguments->operands.count < 2)
        return rs_fail_usage(error, "reduce needs TRACE MODULE, as in `rankscape reduce run.rks profile`");
    rs_query query;
    rs_study study;
    if (!prepare_query(arguments, &query, error) ||
        !rs_study_open(&study, arguments->operands.items[0], arguments, RS_STUDY_WHOLE, NULL, error))
        return false;
    query.window = study.window;
    query.ranks = &study.ranks;
    bool reduced = rs_module_table_print(&study, &query, printer, error);
    rs_study_release(&study);
    return reduced;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_table_printer printer;
    if (!rs_table_printer_init(&printer, arguments, error))
        return RS_EXIT_USAGE;
    bool done =
        rs_arguments_has(arguments, "list") ? list_modules(&printer, error) : reduce(arguments, &printer, error);
    rs_table_printer_release(&printer);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_reduce = {
    .name = "reduce",
    .operands = "TRACE MODULE",
    .summary = "print a table of statistics",
    .description = "Runs a statistics module over a trace, or over a window and some ranks of it.\n"
                   "`rankscape reduce --list` names the modules.",
    .example = "reduce run.rks profile --by rank --csv",
    .most_operands = 2,
    .options = {options, rs_table_options, rs_filter_options, rs_study_options},
    .more_options = module_options,
    .run = run,
};
