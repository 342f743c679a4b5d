/* Which run, time and ranks a picture's figures are about, and that it says so. */
#include <criterion/criterion.h>
#include <string.h>

#include "scenes/pair.h"
#include "tests/scenes/fixture.h"
#include "tests/support/halo.h"

static fixture self;
static halo longer;
static rs_pair pair;

static void show(const char *name)
{
    self.view.scene = rs_scene_find(name, &(rs_error){0});
    rs_asker_begin_frame(pair.second.asker);
    fixture_build(&self);
}

static double parallel_efficiency(void)
{
    show("efficiency");
    return rs_table_get(rs_stage_figures(self.stage).table, 0, "efficiency").number;
}

static double efficiency_of(rs_source *source, rs_window window)
{
    rs_query query = {RS_QUERY_MODULE, window, &self.ranks, .limit = 1, .module = "efficiency"};
    rs_answer *answer = rs_source_ask(source, &query, NULL, &(rs_error){0});
    double share = rs_table_get(&answer->table, 0, "parallel").number;
    rs_answer_destroy(&answer);
    return share;
}

static void open_runs(void)
{
    fixture_open(&self, &rs_scene_timeline, "16 10 slow=5:80");
    longer = halo_open("16 40 slow=2:20");
    rs_asker *asker = rs_asker_create(&(rs_asker_parameters){.source = longer.source, .blocking = true});
    pair = (rs_pair){{"a", "b"}, {self.view.bounds, longer.work}, {longer.source, &self.ranks, asker, even_ruler}};
    rs_stage_destroy(&self.stage);
    self.stage = rs_stage_create(&(rs_stage_parameters){self.source, &self.ranks, self.asker, even_ruler, &pair});
    rs_pair_align(&pair, &self.view, pair.spans[RS_RUN_FIRST].to, longer.work.to);
}

static void close_runs(void)
{
    fixture_close(&self);
    rs_asker_destroy(&pair.second.asker);
    rs_source_destroy(&longer.source);
}

TestSuite(scope, .init = open_runs, .fini = close_runs);

Test(scope, a_chart_is_about_the_own_time_of_the_run_that_is_chosen)
{
    cr_assert_lt(self.view.window.from, 0);
    cr_assert_eq(parallel_efficiency(), efficiency_of(self.source, pair.spans[RS_RUN_FIRST]));
    fixture_press(&self, "scope", "Second run", RS_INPUT_CLICK);
    cr_assert_eq(parallel_efficiency(), efficiency_of(longer.source, longer.work));
    fixture_press(&self, "chart", "Load balance", RS_INPUT_CLICK);
    cr_assert(self.view.pairing.selection.rank == 2 && self.view.selection.kind == RS_PICK_NOTHING);
}

Test(scope, no_chart_has_figures_where_its_run_is_not)
{
    rs_view_show_window(&self.view, (rs_window){self.view.bounds.from, 0});
    for (const rs_scene *const *chart = rs_charts; *chart; chart++) {
        show((*chart)->name);
        cr_assert(fixture_text(&self, "chart", "outside the visible time"), "%s", (*chart)->name);
        fixture_input(&self, (rs_input){RS_INPUT_WHEEL, 300, 300, .notches = 1});
    }
    self.frame.title = "a";
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++) {
        show((*scene)->name);
        cr_assert(fixture_text(&self, "heading", "begins after this time"), "%s", (*scene)->name);
    }
}

Test(scope, a_rank_is_described_over_its_own_run)
{
    rs_description whole = fixture_describe(&self, rs_pick_of_rank(self.source, 3, self.view.window));
    rs_description own = fixture_describe(&self, rs_pick_of_rank(self.source, 3, pair.spans[RS_RUN_FIRST]));
    cr_assert_str_not_empty(fact_of(&own, "Computing"));
    cr_assert_str_eq(fact_of(&whole, "Computing"), fact_of(&own, "Computing"));
}

Test(scope, a_chart_says_when_it_sums_more_ranks_than_are_in_sight)
{
    show("functions");
    cr_assert_null(fixture_text(&self, "scope", "ranks"));
    rs_view_show_positions(&self.view, (rs_positions){2, 4});
    show("functions");
    cr_assert(fixture_text(&self, "scope", "All 16 ranks, not only the 4 in sight"));
    show("heat-map");
    cr_assert_null(fixture_text(&self, "scope", "ranks"));
    self.frame.title = "a";
    show("heat-map");
    cr_assert(fixture_text(&self, "heading", "4 of 16 ranks"));
    show("functions");
    cr_assert(fixture_text(&self, "heading", " 16 ranks") && !fixture_text(&self, "heading", "4 of"));
}
