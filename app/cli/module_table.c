#include "app/cli/module_table.h"

#include <math.h>
#include <string.h>

#include "app/cli/filters.h"
#include "app/cli/lacks.h"
#include "app/cli/say.h"
#include "reduce/modules/modules.h"
#include "reduce/pipeline.h"

enum { INDENT = 2 };

static bool is_part_of_path(const rs_column *column)
{
    return strcmp(column->name, "path") == 0 || strcmp(column->name, "depth") == 0 ||
           strcmp(column->name, "region") == 0;
}

/* The tree stands last, where neither long names nor deep calls push the figures out of line. */
static bool print_tree(void *printer, const rs_table *rows, rs_error *error)
{
    rs_table tree = {.name = rows->name};
    for (size_t column = 0; column < rows->columns.count; column++)
        if (!is_part_of_path(&rows->columns.items[column]))
            rs_table_add_columns(&tree, &rows->columns.items[column], 1);
    rs_table_add_columns(&tree, &(rs_column){"region", RS_COLUMN_TEXT}, 1);
    size_t figures = tree.columns.count - 1;
    rs_value *values = RS_NEW(rs_value, figures + 1);
    for (size_t row = 0; row < rows->row_count; row++) {
        for (size_t column = 0; column < figures; column++)
            values[column] = rs_table_get(rows, row, tree.columns.items[column].name);
        int indent = INDENT * (int)rs_table_get(rows, row, "depth").integer;
        char *indented = rs_text_new("%*s%s", indent, "", rs_table_get(rows, row, "region").text);
        values[figures].text = indented;
        rs_table_add_row(&tree, values);
        free(indented);
    }
    bool printed = rs_table_print_rows(printer, &tree, error);
    free(values);
    rs_table_release(&tree);
    return printed;
}

typedef struct known_rows {
    rs_table_printer *printer;
    const rs_summary *summary;
    const rs_module *module;
} known_rows;

/* What the trace does not tell has no value, and is not 0. */
static bool print_known(void *context, const rs_table *rows, rs_error *error)
{
    const known_rows *self = context;
    if (!(self->summary->facts.lacks & self->module->misses) || rows->row_count == 0)
        return rs_table_print_rows(self->printer, rows, error);
    rs_table known = *rows;
    known.values.items =
        memcpy(RS_NEW(rs_value, rows->values.count), rows->values.items, rows->values.count * sizeof(rs_value));
    for (size_t index = 0; index < rows->values.count; index++) {
        rs_column column = rows->columns.items[index % rows->columns.count];
        if (rs_lacks_column(self->summary, self->module, column))
            known.values.items[index] = rs_value_of(column.type, NAN);
    }
    bool printed = rs_table_print_rows(self->printer, &known, error);
    free(known.values.items);
    return printed;
}

/* A helper that only wraps an MPI call would otherwise seem to do the work. */
static void explain_site_names(const rs_study *study)
{
    for (uint32_t number = RS_FIRST_NAMED_REGION; number < rs_source_summary(study->source)->region_count; number++) {
        rs_region region = rs_source_region(study->source, number);
        if (region.visited && rs_leads_to_call(region.group)) {
            rs_say("computing is named after the MPI call that follows it, in whichever function it is done.");
            return;
        }
    }
}

bool rs_module_table_print(const rs_study *study, rs_query *query, rs_table_printer *printer, rs_error *error)
{
    const rs_module *module = rs_module_find(query->module, error);
    if (!module)
        return false;
    memcpy(query->filter, study->filter, sizeof query->filter);
    rs_filters_say_unused(study->filter, module->name, rs_pipeline_filters(module, query->option));
    bool lacking = rs_lacks_say(study, module);
    bool as_tree = module == &rs_module_calltree && !printer->style;
    known_rows known = {printer, rs_source_summary(study->source), module};
    if (!(as_tree ? rs_source_stream(study->source, query, print_tree, printer, error)
                  : rs_source_stream(study->source, query, print_known, &known, error)))
        return false;
    if (printer->rows == 0 && module->if_empty && !lacking && !printer->style)
        rs_say("%s", module->if_empty);
    if (printer->rows > 0 && !printer->style &&
        (as_tree || module == &rs_module_profile || module == &rs_module_causes || module == &rs_module_critical_path))
        explain_site_names(study);
    return true;
}
