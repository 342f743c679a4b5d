#include "app/panels/chooser.h"

#include <string.h>

#include "reduce/flow/operators/metric.h"
#include "scenes/lineup.h"

/* The table has a row for each rank and counter, and ranks seldom differ in their counters. */
enum { COUNTER_ROWS = 4096 };

static void offer(rs_chooser *chooser, const char *name, const char *remark)
{
    RS_ARRAY_PUSH(chooser->offers, ((rs_offer){name, remark}));
}

static void offer_pipeline(rs_chooser *chooser, const char *name)
{
    rs_arena *texts = chooser->trace.bindings;
    rs_flow *flow = rs_flow_open(name, &(rs_error){0});
    for (size_t index = 0; flow && index < flow->nodes.count; index++) {
        const rs_flow_node *node = &flow->nodes.items[index];
        if (rs_node_metric(node))
            offer(chooser, rs_arena_format(texts, "%s:%s", name, node->heading.name),
                  rs_arena_format(texts, "%s", rs_node_metric(node)->title));
    }
    rs_flow_destroy(&flow);
}

static void offer_shipped(rs_chooser *chooser)
{
    offer(chooser, NULL, "The scene's own choice");
    for (size_t index = 0; rs_metric_built_in(index); index++)
        offer(chooser, rs_metric_built_in(index), rs_metric_built_in_title(index));
    for (size_t index = 0; *rs_settings_built_in(RS_FLOW_FOLDER, index).text; index++)
        offer_pipeline(chooser, rs_settings_built_in(RS_FLOW_FOLDER, index).text);
}

static bool is_offered(const rs_chooser *chooser, const char *name)
{
    for (size_t index = 0; index < chooser->offers.count; index++)
        if (chooser->offers.items[index].name && strcmp(chooser->offers.items[index].name, name) == 0)
            return true;
    return false;
}

static void offer_once(rs_chooser *chooser, const char *name, const char *remark)
{
    if (!is_offered(chooser, name))
        offer(chooser, rs_arena_format(chooser->trace.bindings, "%s", name), remark);
}

/* A name that is typed in full comes first. */
static void list_rows(rs_chooser *chooser)
{
    const char *text = chooser->text;
    chooser->rows.count = 0;
    for (int whole = 1; whole >= 0; whole--) {
        for (size_t index = 0; index < chooser->offers.count; index++) {
            rs_offer known = chooser->offers.items[index];
            const char *name = known.name ? known.name : "default";
            if (strcasestr(name, text) && (strcmp(name, text) == 0) == whole)
                RS_ARRAY_PUSH(chooser->rows, known);
        }
    }
    if (*text && !is_offered(chooser, text))
        RS_ARRAY_PUSH(chooser->rows, ((rs_offer){text, "As typed"}));
}

static void offer_counters(rs_chooser *chooser, rs_asker *asker, rs_window bounds)
{
    rs_query query = {RS_QUERY_MODULE, bounds, chooser->trace.ranks, .limit = COUNTER_ROWS, .module = "counters"};
    const rs_answer *answer = rs_asker_get(asker, "counters on offer", 0, &query);
    if (!answer)
        return;
    for (size_t row = 0; row < answer->table.row_count; row++) {
        char *name = rs_text_new("counter:%s", rs_table_get(&answer->table, row, "counter").text);
        offer_once(chooser, name, "Counter");
        free(name);
    }
    chooser->has_counters = true;
    list_rows(chooser);
}

static void end_trial(rs_chooser *chooser)
{
    rs_asker_destroy(&chooser->trial);
    chooser->tried = NULL;
}

void rs_chooser_filter(rs_chooser *chooser)
{
    end_trial(chooser);
    chooser->failure = (rs_error){0};
    chooser->highlighted = chooser->first_shown = 0;
    list_rows(chooser);
}

void rs_chooser_open(rs_chooser *chooser, rs_channel channel)
{
    if (chooser->offers.count == 0)
        offer_shipped(chooser);
    chooser->open = true;
    chooser->channel = channel;
    chooser->chart = NULL;
    chooser->text[0] = '\0';
    rs_chooser_filter(chooser);
}

void rs_chooser_close(rs_chooser *chooser)
{
    end_trial(chooser);
    chooser->open = false;
}

void rs_chooser_release(rs_chooser *chooser)
{
    rs_chooser_close(chooser);
    RS_ARRAY_RELEASE(chooser->rows);
    RS_ARRAY_RELEASE(chooser->offers);
}

/* An asker keeps its first failure for good, so each trial has its own. */
void rs_chooser_retry(rs_chooser *chooser)
{
    rs_asker_destroy(&chooser->trial);
    if (chooser->tried)
        chooser->trial = rs_asker_create(&(rs_asker_parameters){chooser->trace.source, .wake = chooser->trace.wake});
}

static void bind_metric(const rs_chooser *chooser, const rs_binding *metric, rs_view *view)
{
    if (chooser->channel == RS_CHANNEL_COUNT)
        rs_view_sort(view, metric ? RS_ORDER_METRIC : RS_ORDER_RANK, metric);
    else
        view->bound[chooser->channel] = metric;
}

void rs_chooser_take(rs_chooser *chooser, size_t row, rs_view *view)
{
    const char *name = chooser->rows.items[row].name;
    end_trial(chooser);
    chooser->failure = (rs_error){0};
    if (!name) {
        bind_metric(chooser, NULL, view);
        rs_chooser_close(chooser);
        return;
    }
    chooser->tried = rs_binding_create(name, chooser->trace.bindings, &chooser->failure);
    rs_chooser_retry(chooser);
}

rs_query rs_chooser_trial(const rs_binding *binding, const rs_rank_set *ranks, rs_window bounds)
{
    return rs_binding_query(binding, (rs_query){.window = bounds, .ranks = ranks, .count = 1, .rows = 1, .columns = 1},
                            bounds);
}

static void advance_trial(rs_chooser *chooser, rs_view *view)
{
    rs_query query = rs_chooser_trial(chooser->tried, chooser->trace.ranks, view->bounds);
    rs_asker_begin_frame(chooser->trial);
    if (rs_asker_get(chooser->trial, "trial", 0, &query)) {
        bind_metric(chooser, chooser->tried, view);
        offer_once(chooser, chooser->tried->name, "Typed before");
        rs_chooser_close(chooser);
    } else if (rs_asker_error(chooser->trial)) {
        chooser->failure = *rs_asker_error(chooser->trial);
        end_trial(chooser);
    }
}

void rs_chooser_advance(rs_chooser *chooser, rs_asker *asker, rs_view *view)
{
    if (chooser->open && !chooser->has_counters && rs_source_summary(chooser->trace.source)->series > 0)
        offer_counters(chooser, asker, view->bounds);
    if (chooser->tried)
        advance_trial(chooser, view);
}
