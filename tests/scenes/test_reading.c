/* What lets a user read the timeline right: its counts, edges, names and hints. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/text.h"
#include "tests/scenes/fixture.h"

static void choose_ranks(fixture *self, const char *list)
{
    rs_stage_destroy(&self->stage);
    rs_asker_destroy(&self->asker);
    cr_assert(rs_rank_set_parse(&self->ranks, list, self->ranks.count, &(rs_error){0}));
    rs_view_fit(&self->view, self->view.bounds, self->ranks.count);
    self->asker = rs_asker_create(&(rs_asker_parameters){.source = self->source, .blocking = true});
    self->stage = rs_stage_create(&(rs_stage_parameters){self->source, &self->ranks, self->asker, even_ruler});
}

static void expect_count_of_reduce(fixture *self)
{
    rs_query query = {RS_QUERY_MODULE, self->view.window, &self->ranks, .limit = 1, .module = "counts"};
    rs_answer *answer = rs_source_ask(self->source, &query, NULL, &(rs_error){0});
    char *wanted = rs_text_new("%s messages sent",
                               rs_label_count((uint64_t)rs_table_get(&answer->table, 0, "messages").integer).text);
    fixture_build(self);
    const rs_text *count = fixture_text(self, "message count", "sent");
    cr_assert(count && strstr(count->text, wanted) == count->text, "%s", wanted);
    free(wanted);
    rs_answer_destroy(&answer);
}

static size_t texts_in(const fixture *self, const char *name, const char *text)
{
    size_t count = 0;
    for (const rs_node *node = self->graph->nodes.items; node < self->graph->nodes.items + self->graph->nodes.count;
         node++)
        for (size_t index = 0; strcmp(node->name, name) == 0 && index < node->texts.count; index++)
            count += strcmp(node->texts.items[index].text, text) == 0;
    return count;
}

Test(reading, messages_with_ranks_that_are_not_chosen_are_stubs_and_counted_as_by_reduce)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "16 200");
    choose_ranks(&self, "0,10");
    expect_count_of_reduce(&self);
    cr_assert(fixture_text(&self, "message count", "bundled") && fixture_node(&self, "arrows", RS_NODE_LINES));
    cr_assert_null(fixture_node(&self, "bundles", RS_NODE_LINES), "the two are no neighbours");
    rs_view_zoom_time(&self.view, 37, 0.3);
    expect_count_of_reduce(&self);
    cr_assert_null(fixture_text(&self, "message count", "bundled"));
    const rs_line *stub = fixture_node(&self, "arrows", RS_NODE_LINES)->lines.items;
    rs_pick pick = rs_stage_pick(self.stage, (stub->from.x + stub->to.x) / 2, (stub->from.y + stub->to.y) / 2);
    cr_assert_eq(pick.kind, RS_PICK_MESSAGE);
    rs_rank_set_release(&self.ranks);
    fixture_close(&self);
}

Test(reading, messages_and_collectives_can_be_switched_off_and_stay_in_the_legend)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "8 3");
    for (unsigned hidden = 0; hidden < 1U << RS_OVERLAYS; hidden++) {
        self.view.hidden_overlays = hidden;
        fixture_build(&self);
        cr_assert_eq(!fixture_node(&self, "arrows", RS_NODE_LINES), rs_view_hides(&self.view, RS_OVERLAY_MESSAGES));
        cr_assert_eq(!fixture_node(&self, "collectives", RS_NODE_LINES),
                     rs_view_hides(&self.view, RS_OVERLAY_COLLECTIVES));
        rs_legend legend = rs_stage_legend(self.stage, &self.view);
        unsigned listed = 0;
        for (const rs_legend_entry *entry = legend.entries; entry < legend.entries + legend.count; entry++) {
            listed |= entry->overlay;
            cr_assert_eq(entry->hidden, (entry->overlay & hidden) != 0);
        }
        cr_assert_eq(listed, (1U << RS_OVERLAYS) - 1);
    }
    fixture_close(&self);
}

Test(reading, each_call_has_one_edge_and_one_name)
{
    const rs_time unit = RS_MILLISECOND;
    script run = script_begin(2);
    CALL(&run, 0, "MPI_Recv", 0, 4 * unit, receiving(1, 0, 0));
    script_call(&run, 0, "MPI_Start", (rs_window){4 * unit + 1, 6 * unit}, NULL, 0);
    script_call(&run, 0, "MPI_Start", (rs_window){6 * unit + 1, 8 * unit}, NULL, 0);
    script_call(&run, 1, "work", (rs_window){0, 2 * unit}, NULL, 0);
    CALL(&run, 1, "MPI_Send", 2 * unit, 8 * unit, sending(0, 0, 0));
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, 8 * unit});
    cr_assert(texts_in(&self, "spans", "MPI_Recv") == 1 && texts_in(&self, "spans", "MPI_Start") == 2);
    const rs_node *blocks = fixture_node(&self, "spans", RS_NODE_BLOCKS);
    size_t seams = 0;
    for (const rs_block *block = blocks->blocks.items; block < blocks->blocks.items + blocks->blocks.count; block++)
        seams += block->color.alpha < UINT8_MAX;
    cr_assert_eq(seams, 2);
    fixture_close(&self);
    script_release(&run);
}

Test(reading, ranks_that_alternate_between_nodes_get_a_hint)
{
    enum { RANKS = 40 };
    for (uint32_t nodes = 1; nodes <= 2; nodes++) {
        script run = script_begin(RANKS);
        for (uint32_t rank = 0; rank < RANKS; rank++) {
            run.definitions.locations.items[rank].node = rank % nodes ? "odd" : "even";
            script_call(&run, rank, "work", (rs_window){0, 1000}, NULL, 0);
        }
        fixture self;
        fixture_show_script(&self, &run, (rs_window){0, 1000});
        cr_assert_eq(fixture_text(&self, "message count", "Mixed from 2 nodes") != NULL, nodes == 2);
        fixture_close(&self);
        script_release(&run);
    }
}

Test(reading, the_cause_is_named_over_the_playhead)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "8 3 slow=5:80");
    self.frame.playhead = true;
    for (rs_time time = self.view.window.from; !fixture_text(&self, "cause", "Cause"); time += 10 * RS_MICROSECOND) {
        cr_assert_lt(time, self.view.window.to);
        self.view.selection = (rs_pick){RS_PICK_CALL, 0, 0, RS_NONE, time};
        fixture_build(&self);
    }
    cr_assert_lt(fixture_node(&self, "playhead", RS_NODE_TEXTS), fixture_node(&self, "cause", RS_NODE_LINES));
    fixture_close(&self);
}
