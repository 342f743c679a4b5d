#include "app/cli/pipelines.h"

#include <string.h>

#include "app/cli/filters.h"
#include "app/cli/lacks.h"
#include "app/cli/say.h"
#include "reduce/flow/operator.h"
#include "reduce/flow/operators/source.h"
#include "reduce/pipeline.h"

const rs_option rs_pipeline_options[] = {
    {"output", 0, "NODE", "of a pipeline, the node to print (default: its first [table], or its last node)"},
    {0},
};

static rs_flow *open_named(const char *name, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    if (rs_flow_is_named(&choice))
        return rs_flow_open(name, error);
    rs_error_set_at(error, (rs_file_line){name}, &choice, "there is no such file and no such shipped pipeline");
    return NULL;
}

/* Says what the sources behind the node lack, and returns the subjects of a filter that any of them honours. */
static unsigned survey(const rs_flow *flow, const rs_flow_node *node, const rs_study *study, bool *seen)
{
    if (!node || seen[node - flow->nodes.items])
        return 0;
    seen[node - flow->nodes.items] = true;
    const rs_module_call *call = rs_node_source(node);
    if (!call) {
        unsigned subjects = survey(flow, node->inputs[0], study, seen);
        return subjects | survey(flow, node->inputs[1], study, seen);
    }
    const char *lacking = call->module->lacks ? call->module->lacks(rs_source_summary(study->source)) : NULL;
    if (lacking)
        rs_say("%s has no %s, which [%s] reads.", study->path, lacking, node->section->name);
    else
        rs_lacks_say(study, call->module);
    rs_filters_say_unmatched(study, call->filter);
    return rs_pipeline_filters(call->module, call->option);
}

static bool print_output(const rs_study *study, const rs_flow *flow, const rs_flow_node *output,
                         rs_table_printer *printer, rs_error *error)
{
    bool *seen = RS_NEW(bool, flow->nodes.count);
    rs_filters_say_unused(study->filter, flow->settings.file, survey(flow, output, study, seen));
    free(seen);
    rs_query query = {RS_QUERY_PIPELINE, study->window, &study->ranks, .pipeline = rs_flow_text_of(flow)};
    snprintf(query.output, sizeof query.output, "%s", output->heading.name);
    memcpy(query.filter, study->filter, sizeof query.filter);
    return rs_source_stream(study->source, &query, rs_table_print_rows, printer, error);
}

bool rs_pipeline_print(const char *trace, const char *name, const rs_arguments *arguments, rs_table_printer *printer,
                       rs_error *error)
{
    const char *wanted = rs_arguments_text(arguments, "output");
    rs_flow *flow = open_named(name, error);
    const rs_flow_node *output = flow ? rs_flow_output(flow, wanted ? wanted : "", error) : NULL;
    if (flow && !output)
        error->kind = RS_ERROR_USAGE;
    rs_study study = {0};
    bool printed = output && rs_study_open(&study, trace, arguments, RS_STUDY_WHOLE, NULL, error) &&
                   print_output(&study, flow, output, printer, error);
    rs_study_release(&study);
    rs_flow_destroy(&flow);
    return printed;
}

static void add_node(rs_table *table, const rs_flow_node *node)
{
    rs_arena texts = {0};
    const char *inputs = rs_node_source(node) ? rs_node_source(node)->module->name : node->inputs[0]->heading.name;
    if (node->inputs[1])
        inputs = rs_arena_format(&texts, "%s, %s", inputs, node->inputs[1]->heading.name);
    const char *columns = "";
    for (size_t index = 0; index < node->heading.columns.count; index++)
        columns =
            rs_arena_format(&texts, "%s%s%s", columns, index ? ", " : "", node->heading.columns.items[index].name);
    rs_table_add_row(table, (rs_value[]){
                                {.integer = node->section->place.line},
                                {.text = node->operation->name},
                                {.text = node->heading.name},
                                {.text = inputs},
                                {.text = columns},
                            });
    rs_arena_release(&texts);
}

bool rs_pipeline_print_nodes(const char *name, rs_table_printer *printer, rs_error *error)
{
    static const rs_column columns[] = {
        {"line", RS_COLUMN_ID},    {"operator", RS_COLUMN_TEXT}, {"node", RS_COLUMN_TEXT},
        {"reads", RS_COLUMN_TEXT}, {"columns", RS_COLUMN_TEXT},
    };
    rs_flow *flow = open_named(name, error);
    if (!flow)
        return false;
    rs_table table = {.name = "nodes"};
    rs_table_add_columns(&table, columns, RS_COUNT(columns));
    for (size_t index = 0; index < flow->nodes.count; index++)
        add_node(&table, &flow->nodes.items[index]);
    bool printed = rs_table_print_rows(printer, &table, error);
    rs_table_release(&table);
    rs_flow_destroy(&flow);
    return printed;
}

bool rs_pipeline_print_text(const char *name, rs_error *error)
{
    rs_flow *flow = open_named(name, error);
    if (!flow)
        return false;
    fputs(flow->settings.text, stdout);
    rs_flow_destroy(&flow);
    return true;
}
