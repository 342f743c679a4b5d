#include "reduce/query/metric.h"

#include <string.h>
#include <unistd.h>

#include "reduce/flow/operators/metric.h"

static const char COUNTER_PREFIX[] = "counter:";

/* `name` is empty for the only one. */
static const rs_flow_node *find_metric(const rs_flow *flow, const char *name, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    const rs_flow_node *last = NULL;
    size_t count = 0;
    for (const rs_flow_node *node = flow->nodes.items; node < flow->nodes.items + flow->nodes.count; node++) {
        if (!rs_node_metric(node))
            continue;
        if (rs_choice_offer(&choice, node->heading.name))
            return node;
        last = node;
        count++;
    }
    rs_file_line file = {flow->settings.file};
    if (count == 1 && !*name)
        return last;
    if (count == 0)
        rs_error_set_at(error, file, NULL, "there is no metric. Add a [metric NAME] with `value = COLUMN`");
    else if (!*name)
        rs_error_set_at(error, file, NULL, "name one of its metrics after a colon: %s", choice.offered);
    else
        rs_error_set_at(error, file, &choice, "there is no metric '%s'", name);
    return NULL;
}

static bool resolve_pipeline(rs_metric *metric, const char *file, const char *name, rs_arena *arena, rs_error *error)
{
    rs_flow *flow = rs_flow_open(file, error);
    const rs_flow_node *node = flow ? find_metric(flow, name, error) : NULL;
    if (node) {
        *metric =
            (rs_metric){RS_METRIC_PIPELINE, .pipeline = {file, rs_arena_format(arena, "%s", flow->settings.text)}};
        snprintf(metric->name, sizeof metric->name, "%s", node->heading.name);
    }
    rs_flow_destroy(&flow);
    return node != NULL;
}

bool rs_metric_resolve(rs_metric *metric, const char *name, rs_arena *arena, rs_error *error)
{
    *metric = (rs_metric){0};
    if (strncmp(name, COUNTER_PREFIX, strlen(COUNTER_PREFIX)) == 0) {
        const char *counter = name + strlen(COUNTER_PREFIX);
        metric->kind = RS_METRIC_COUNTER;
        snprintf(metric->name, sizeof metric->name, "%s", counter);
        return (*counter && strlen(counter) < sizeof metric->name) ||
               rs_fail_usage(error, "'%s' names no counter. `rankscape reduce TRACE counters` lists them", name);
    }
    const char *colon = access(name, F_OK) == 0 ? NULL : strrchr(name, ':');
    const char *file = rs_arena_text(arena, name, colon ? (size_t)(colon - name) : strlen(name));
    rs_choice choice = {.nearest.typed = file};
    for (size_t index = 0; !colon && rs_metric_built_in(index); index++) {
        if (rs_choice_offer(&choice, rs_metric_built_in(index))) {
            snprintf(metric->name, sizeof metric->name, "%s", name);
            return true;
        }
    }
    if (rs_flow_is_named(&choice))
        return resolve_pipeline(metric, file, colon ? colon + 1 : "", arena, error);
    rs_choice_offer(&choice, "counter");
    if (*choice.suggested)
        return rs_fail_usage(error, "there is no metric '%s'. Did you mean '%s%s'?", name, choice.suggested,
                             colon ? colon : "");
    choice = (rs_choice){.nearest.typed = name};
    for (size_t index = 0; rs_metric_built_in(index); index++)
        rs_choice_offer(&choice, rs_metric_built_in(index));
    return rs_fail_usage(error, "there is no metric '%s'. Name one of %s, counter:NAME or PIPELINE:NAME", name,
                         choice.offered);
}

bool rs_metric_equal(const rs_metric *one, const rs_metric *other)
{
    return one->kind == other->kind && strcmp(one->name, other->name) == 0 &&
           rs_flow_text_equal(one->pipeline, other->pipeline);
}
