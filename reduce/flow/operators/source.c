#include "reduce/flow/operators/source.h"

#include <string.h>

#include "reduce/flow/operators/operators.h"
#include "reduce/pipeline.h"

static const rs_option options[] = {
    {"module", 0, "NAME", "the module whose table it gives. Its options are further keys"},
    {"filter", 0, "TERM...", "what the module is to look at, as for --filter; a line for each term"},
    {0},
};

static bool check_keys(const rs_stanza *section, const rs_module *module, rs_error *error)
{
    RS_ARRAY(rs_option) known = {0};
    for (const rs_option *option = options; option->name; option++)
        RS_ARRAY_PUSH(known, *option);
    for (const rs_option *option = module->options; option && option->name; option++)
        RS_ARRAY_PUSH(known, *option);
    RS_ARRAY_PUSH(known, (rs_option){0});
    bool sound = rs_stanza_check(section, known.items, error);
    RS_ARRAY_RELEASE(known);
    return sound;
}

static bool add_term(rs_module_call *self, const char *term, rs_error *error)
{
    rs_terms terms = {0};
    bool sound = rs_terms_add(self->filter, term, error) && rs_terms_parse(&terms, term, error);
    if (sound && !(terms.items[0].subject & rs_pipeline_filters(self->module, self->option)))
        sound = rs_fail(error, "the filter '%s' has no effect on the module %s. Put a [filter] on its rows instead",
                        term, self->module->name);
    rs_terms_release(&terms);
    return sound;
}

static bool read_keys(rs_module_call *self, const rs_stanza *section, rs_error *error)
{
    const rs_module *module = self->module;
    const rs_setting *end = section->settings.items + section->settings.count;
    for (const rs_setting *setting = section->settings.items; setting < end; setting++)
        if (strcmp(setting->key, "module") != 0 && strcmp(setting->key, "filter") != 0 &&
            !rs_options_set(self->option, module->options, module->name, setting->key, setting->value, error))
            return rs_error_locate(error, setting->place);
    for (const rs_setting *setting = section->settings.items; setting < end; setting++)
        if (strcmp(setting->key, "filter") == 0 && !add_term(self, setting->value, error))
            return rs_error_locate(error, setting->place);
    return true;
}

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    rs_module_call *self = RS_ARENA_NEW(arena, rs_module_call, 1);
    node->plan = self;
    const rs_setting *name = rs_stanza_need(node->section, "module", error);
    if (!name)
        return false;
    rs_choice choice = {.nearest.typed = name->value};
    for (size_t index = 0; !self->module && rs_module_at(index); index++)
        self->module = rs_choice_offer(&choice, rs_module_at(index)->name) ? rs_module_at(index) : NULL;
    if (!self->module)
        return rs_fail_choice(error, name->place, &choice, "there is no module '%s'", name->value);
    if (!check_keys(node->section, self->module, error) || !read_keys(self, node->section, error))
        return false;
    self->module->describe(&(rs_reduction){.option = self->option}, &node->heading);
    return true;
}

static bool emit_rows(void *context, const rs_table *rows, rs_error *error)
{
    for (size_t row = 0; row < rows->row_count; row++)
        if (!rs_flow_emit(context, rs_table_row(rows, row), error))
            return false;
    return true;
}

static bool run(rs_flow_stage *stage, rs_error *error)
{
    const rs_module_call *self = stage->node->plan;
    rs_reduction job = *stage->job;
    rs_filter *filter;
    if (!rs_filter_create(&filter, job.index, job.filter, self->filter, error))
        return rs_error_locate(error, stage->node->section->place);
    job.option = self->option;
    job.filter = filter;
    job.sink = emit_rows;
    job.context = stage;
    bool done = rs_pipeline_run(self->module, &job, error);
    rs_filter_destroy(&filter);
    return done;
}

const rs_module_call *rs_node_source(const rs_flow_node *node)
{
    return node->operation == &rs_operator_source ? node->plan : NULL;
}

const rs_operator rs_operator_source = {
    .name = "source",
    .help = "the table of a module",
    .options = options,
    .has_own_keys = true,
    .plan = plan,
    .run = run,
};
