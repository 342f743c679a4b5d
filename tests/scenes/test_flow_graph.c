/* The chart `pipeline`, and the layout of its graph. */
#include <criterion/criterion.h>
#include <string.h>

#include "scenes/charts/chart.h"
#include "scenes/charts/draft.h"
#include "scenes/charts/layers.h"
#include "tests/scenes/fixture.h"

static void expect_clear_link(const rs_layers *layers, size_t from, size_t to, size_t input)
{
    const rs_layer_place *places = layers->places.items;
    cr_expect_lt(places[from].layer, places[to].layer);
    for (const rs_layer_place *other = places; other < places + layers->places.count; other++)
        cr_expect_not(other->layer > places[from].layer && other->layer < places[to].layer &&
                      other->lane == places[to].link_lanes[input]);
}

Test(flow_graph, nodes_lie_apart_and_beyond_their_inputs_and_no_link_crosses_one)
{
    rs_layers layers = {0};
    size_t number = 0;
    for (rs_label name; *(name = rs_settings_built_in(RS_FLOW_FOLDER, number)).text; number++) {
        rs_flow *flow = rs_flow_open(name.text, &(rs_error){0});
        rs_layers_arrange(&layers, flow);
        const rs_flow_node *nodes = flow->nodes.items;
        const rs_layer_place *places = layers.places.items;
        for (size_t node = 0; node < flow->nodes.count; node++) {
            cr_expect(places[node].layer < layers.layer_count && places[node].lane < layers.lane_count);
            for (size_t other = 0; other < node; other++)
                cr_expect(places[node].layer != places[other].layer || places[node].lane != places[other].lane);
            for (size_t input = 0; input < RS_MOST_INPUTS && nodes[node].inputs[input]; input++)
                expect_clear_link(&layers, (size_t)(nodes[node].inputs[input] - nodes), node, input);
        }
        rs_flow_destroy(&flow);
    }
    cr_assert_gt(number, 0);
    rs_layers_release(&layers);
}

Test(flow_graph, a_click_shows_a_nodes_table_whose_rows_select)
{
    fixture self;
    fixture_open(&self, &rs_chart_pipeline, "8 10 slow=3:50");
    const rs_table *table = rs_stage_figures(self.stage).table;
    cr_assert(strcmp(table->name, "ranks") == 0 && rs_table_get(table, 0, "rank").integer == 3);
    fixture_press(&self, "graph", "module = waits", RS_INPUT_CLICK);
    table = rs_stage_figures(self.stage).table;
    cr_assert(strcmp(table->name, "suffered") == 0 && table->row_count == 8);

    fixture_press(&self, "chart", "total", RS_INPUT_CLICK);
    fixture_press(&self, "chart", "total", RS_INPUT_CLICK);
    rs_point heading = fixture_words(&self, "chart", "total");
    fixture_input(&self, (rs_input){RS_INPUT_CLICK, heading.x, heading.y + 19});
    cr_assert(self.view.selection.kind == RS_PICK_RANK && self.view.selection.rank == 3);
    fixture_close(&self);
}

Test(flow_graph, the_table_follows_the_text_the_window_and_the_filter)
{
    fixture self;
    fixture_open(&self, &rs_chart_pipeline, "8 10 slow=3:50");
    self.view.board.draft = (rs_draft){"blame", "[source]\nmodule = messages\n[group]\nsent = count()\n", true};
    fixture_build(&self);
    cr_assert(fixture_text(&self, "chart", "blame (edited)"));
    cr_assert_eq(rs_table_get(rs_stage_figures(self.stage).table, 0, "sent").integer, 8L * 10 * 4);
    snprintf(self.view.filter, sizeof self.view.filter, "sender=2\n");
    fixture_build(&self);
    cr_assert_eq(rs_table_get(rs_stage_figures(self.stage).table, 0, "sent").integer, 10L * 4);
    self.view.window.to = (self.view.window.from + self.view.window.to) / 2;
    fixture_build(&self);
    cr_assert_eq(rs_table_get(rs_stage_figures(self.stage).table, 0, "sent").integer, 5L * 4);
    fixture_close(&self);
}
