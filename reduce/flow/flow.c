#include "reduce/flow/flow.h"

#include <string.h>
#include <unistd.h>

#include "reduce/flow/operators/operators.h"

/* Checking and running recurse along the inputs. */
enum { MOST_NODES = 256 };

static const rs_option top_options[] = {
    {"version", 0, "N", "of the format"},
    {"title", 0, "TEXT", "the question that the pipeline answers"},
    {0},
};

static rs_flow_node *find_node(const rs_flow *flow, rs_choice *choice)
{
    for (size_t index = 0; index < flow->nodes.count; index++)
        if (rs_choice_offer(choice, flow->nodes.items[index].heading.name))
            return &flow->nodes.items[index];
    return NULL;
}

static const rs_operator *find_operator(const char *name, rs_file_line place, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (size_t index = 0; rs_operator_at(index); index++)
        if (rs_choice_offer(&choice, rs_operator_at(index)->name))
            return rs_operator_at(index);
    rs_error_set_at(error, place, &choice, "a heading is [OPERATOR NAME], and there is no operator '%s'", name);
    return NULL;
}

/* A node without a name of its own is called after its operator. */
static bool add_node(rs_flow *flow, const rs_stanza *section, rs_error *error)
{
    size_t length = strcspn(section->name, " \t");
    const char *word = rs_arena_text(&flow->plans, section->name, length);
    const char *name = section->name[length] ? section->name + length + strspn(section->name + length, " \t") : word;
    const rs_operator *operation = find_operator(word, section->place, error);
    if (!operation)
        return false;
    if (flow->confined && operation == &rs_operator_sddf)
        return rs_fail_at(error, section->place,
                          "[sddf] reads a file, and a server reads only its trace. Log in there to run this pipeline");
    if (strchr(name, ':'))
        return rs_fail_at(error, section->place, "a node's name cannot hold a colon, as '%s' does", name);
    const rs_flow_node *namesake = find_node(flow, &(rs_choice){.nearest.typed = name});
    if (namesake)
        return rs_fail_at(error, section->place, "there is a node '%s' already, on line %u. Give this one another name",
                          name, namesake->section->place.line);
    if (flow->nodes.count == MOST_NODES)
        return rs_fail_at(error, section->place, "a pipeline has at most %d nodes. Split the file", MOST_NODES);
    RS_ARRAY_PUSH(flow->nodes, (rs_flow_node){operation, section, .heading.name = name});
    return operation->has_own_keys || rs_stanza_check(section, operation->options, error);
}

static bool connect(rs_flow *flow, rs_flow_node *node, rs_error *error)
{
    const rs_option *options = node->operation->options;
    for (size_t index = 0; index < RS_MOST_INPUTS && options[index].name && strcmp(options[index].value, "NODE") == 0;
         index++) {
        const char *key = options[index].name;
        rs_flow_node *input = node > flow->nodes.items ? node - 1 : NULL;
        if (!input || index > 0 || rs_stanza_find(node->section, key)) {
            const rs_setting *setting = rs_stanza_need(node->section, key, error);
            if (!setting)
                return false;
            rs_choice choice = {.nearest.typed = setting->value};
            input = find_node(flow, &choice);
            if (!input)
                return rs_fail_choice(error, setting->place, &choice, "there is no node '%s'", setting->value);
        }
        node->inputs[index] = input;
        input->readers++;
    }
    return true;
}

/* The nodes that wait for their inputs to be planned, the latest first. */
typedef struct path {
    rs_flow_node *node;
    const struct path *reader;
} path;

static bool fail_cycle(rs_flow *flow, const path *closing, rs_error *error)
{
    const rs_flow_node *reader = closing->reader->node;
    const char *cycle = closing->node->heading.name;
    for (const path *step = closing->reader; step; step = step->node == closing->node ? NULL : step->reader)
        cycle = rs_arena_format(&flow->plans, "%s -> %s", cycle, step->node->heading.name);
    const char *key = reader->operation->options[reader->inputs[0] != closing->node].name;
    const rs_setting *setting = rs_stanza_find(reader->section, key);
    return rs_fail_at(error, setting ? setting->place : reader->section->place,
                      "the rows would flow in a cycle: %s. Give one of these another input", cycle);
}

static bool plan(rs_flow *flow, const path *here, rs_error *error)
{
    rs_flow_node *node = here->node;
    if (node->heading.columns.count > 0)
        return true;
    for (const path *step = here->reader; step; step = step->reader)
        if (step->node == node)
            return fail_cycle(flow, here, error);
    for (size_t index = 0; index < RS_MOST_INPUTS && node->inputs[index]; index++)
        if (!plan(flow, &(path){&flow->nodes.items[node->inputs[index] - flow->nodes.items], here}, error))
            return false;
    return node->operation->plan(node, &flow->plans, error) &&
           (node->heading.columns.count > 0 ||
            rs_fail_at(error, node->section->place, "[%s] would have no column", node->section->name));
}

static bool build(rs_flow *flow, rs_error *error)
{
    const rs_settings *settings = &flow->settings;
    const rs_stanza *top = &settings->sections.items[0];
    if (!rs_settings_version(settings, "pipeline", RS_FLOW_VERSION, NULL, error) ||
        !rs_stanza_check(top, top_options, error))
        return false;
    flow->title = rs_stanza_find(top, "title") ? rs_stanza_find(top, "title")->prose : "";
    for (size_t index = 1; index < settings->sections.count; index++)
        if (!add_node(flow, &settings->sections.items[index], error))
            return false;
    if (flow->nodes.count == 0)
        return rs_fail_at(error, top->place, "there is no node. Begin with [source] and `module = profile`");
    for (size_t index = 0; index < flow->nodes.count; index++)
        if (!connect(flow, &flow->nodes.items[index], error))
            return false;
    for (size_t index = 0; index < flow->nodes.count; index++)
        if (!plan(flow, &(path){&flow->nodes.items[index]}, error))
            return false;
    return true;
}

rs_flow *rs_flow_open(const char *name, rs_error *error)
{
    rs_flow *flow = RS_NEW(rs_flow, 1);
    if (!rs_settings_open(&flow->settings, RS_FLOW_FOLDER, name, error) || !build(flow, error))
        rs_flow_destroy(&flow);
    return flow;
}

rs_flow *rs_flow_parse(rs_flow_text text, rs_error *error)
{
    rs_flow *flow = RS_NEW(rs_flow, 1);
    flow->confined = text.confined;
    if (!rs_settings_parse(&flow->settings, text.file, text.text, strlen(text.text), error) || !build(flow, error))
        rs_flow_destroy(&flow);
    return flow;
}

void rs_flow_destroy(rs_flow **flow)
{
    rs_flow *doomed = *flow;
    if (!doomed)
        return;
    for (size_t index = 0; index < doomed->nodes.count; index++)
        rs_table_release(&doomed->nodes.items[index].heading);
    RS_ARRAY_RELEASE(doomed->nodes);
    rs_arena_release(&doomed->plans);
    rs_settings_release(&doomed->settings);
    free(doomed);
    *flow = NULL;
}

const rs_flow_node *rs_flow_output(const rs_flow *flow, const char *name, rs_error *error)
{
    if (!*name) {
        size_t index = 0;
        while (index + 1 < flow->nodes.count && flow->nodes.items[index].operation != &rs_operator_table)
            index++;
        return &flow->nodes.items[index];
    }
    rs_choice choice = {.nearest.typed = name};
    const rs_flow_node *node = find_node(flow, &choice);
    if (!node)
        rs_error_set_at(error, (rs_file_line){flow->settings.file}, &choice, "there is no node '%s'", name);
    return node;
}

bool rs_flow_is_named(rs_choice *choice)
{
    for (size_t index = 0; *rs_settings_built_in(RS_FLOW_FOLDER, index).text; index++)
        if (rs_choice_offer(choice, rs_settings_built_in(RS_FLOW_FOLDER, index).text))
            return true;
    return strpbrk(choice->nearest.typed, "./") || access(choice->nearest.typed, F_OK) == 0;
}

bool rs_flow_text_equal(rs_flow_text one, rs_flow_text other)
{
    return one.text == other.text || (one.text && other.text && strcmp(one.text, other.text) == 0);
}
