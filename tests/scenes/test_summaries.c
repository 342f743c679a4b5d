/* The rank summary, the call tree, the flame graph and the efficiency. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "scenes/charts/relatives.h"
#include "tests/scenes/fixture.h"
#include "tests/support/script.h"

static const rs_scene *named(const char *name)
{
    return rs_scene_find(name, &(rs_error){0});
}

static void set(fixture *self, const char *name, const char *value)
{
    rs_board_set(&self->view.board, self->view.scene, name, value);
    fixture_build(self);
}

static bool says(const fixture *self, const char *words)
{
    return fixture_text(self, "chart", words) != NULL;
}

static rs_description describe(fixture *self, const char *words)
{
    rs_point at = fixture_words(self, "chart", words);
    return fixture_describe(self, rs_stage_pick(self->stage, at.x, at.y));
}

static void expect_fact(fixture *self, const char *words, const char *name, const char *value)
{
    rs_description description = describe(self, words);
    cr_expect_str_eq(fact_of(&description, name), value, "%s of %s is %s", name, words, fact_of(&description, name));
}

static void press(fixture *self, const char *words, rs_input_kind kind)
{
    fixture_press(self, "chart", words, kind);
}

static void work(script *run, size_t rank, const char *region, rs_time from, rs_time to)
{
    script_call(run, rank, region, (rs_window){from, to}, NULL, 0);
}

/* Two ranks for 1,000 ns. `kernel` has two callers, and rank 0 waits 200 ns for rank 1. */
static void open_program(fixture *self, const char *chart)
{
    script run = script_begin(2);
    for (size_t rank = 0; rank < 2; rank++) {
        rs_time solved = rank ? 800 : 600;
        script_enter(&run, rank, 0, "main");
        script_enter(&run, rank, 0, "setup");
        work(&run, rank, "kernel", 50, 150);
        script_leave(&run, rank, 200, "setup");
        script_enter(&run, rank, 200, "solve");
        work(&run, rank, "kernel", 200, 400);
        work(&run, rank, "kernel", 450, solved);
        if (rank == 0)
            CALL(&run, rank, "MPI_Recv", solved, 900, receiving(1, 0, RS_BLOCKING));
        else
            CALL(&run, rank, "MPI_Send", solved, 850, sending(0, 0, RS_BLOCKING));
        script_leave(&run, rank, 900, "solve");
        script_leave(&run, rank, 1000, "main");
    }
    script_open(&run, NULL);
    fixture_show(self, named(chart), run.source, (rs_window){0, 1000});
    run.source = NULL;
    script_release(&run);
}

Test(summaries, a_rank_has_its_states_in_the_visible_time_and_a_click_selects_it)
{
    fixture self;
    open_program(&self, "ranks");
    expect_fact(&self, "Computing  700 ns", "Waiting", "200 ns  (20%)");
    expect_fact(&self, "Computing  700 ns", "MPI", "100 ns  (10%)");
    press(&self, "Computing  950 ns", RS_INPUT_CLICK);
    cr_assert(self.view.selection.kind == RS_PICK_RANK && self.view.selection.rank == 1);
    self.view.window = (rs_window){500, 700};
    fixture_build(&self);
    cr_assert(says(&self, "Waiting  100 ns") && says(&self, "Computing  200 ns"));
    fixture_close(&self);
}

Test(summaries, regions_divide_a_rank_and_follow_the_filter)
{
    fixture self;
    open_program(&self, "ranks");
    set(&self, "by", "region");
    expect_fact(&self, "kernel  650 ns", "On", "Rank 1");
    press(&self, "MPI_Recv", RS_INPUT_CLICK);
    cr_assert_str_eq(self.view.highlight, "region=MPI_Recv\n");
    snprintf(self.view.filter, sizeof self.view.filter, "region=kernel\n");
    fixture_build(&self);
    cr_assert(says(&self, "kernel  450 ns") && !says(&self, "MPI_Recv"));
    fixture_close(&self);
}

Test(summaries, ranks_are_in_the_order_of_the_timeline)
{
    fixture self;
    open_program(&self, "ranks");
    uint32_t *members = RS_NEW(uint32_t, 2);
    members[0] = 1;
    self.ranks = rs_rank_set_arrange(members, 2);
    fixture_build(&self);
    cr_assert_lt(fixture_words(&self, "chart", "950 ns").y, fixture_words(&self, "chart", "Computing  700 ns").y);
    fixture_close(&self);
    rs_rank_set_release(&self.ranks);
}

Test(summaries, ranks_that_do_not_fit_are_clustered_and_a_click_highlights_the_members)
{
    fixture self;
    fixture_open(&self, named("ranks"), "64 10 slow=27:60");
    cr_assert_eq(rs_stage_figures(self.stage).table->row_count, 64);
    self.frame.height = 200;
    fixture_build(&self);
    const rs_table *table = rs_stage_figures(self.stage).table;
    const rs_rank_list *members = rs_table_get(table, 0, "ranks").ranks;
    bool belongs[64] = {0};
    for (size_t member = 0; member < members->count; member++)
        belongs[members->items[member]] = true;
    cr_assert(members->count > 50 && !belongs[27]);

    press(&self, " ranks", RS_INPUT_CLICK);
    rs_terms terms = {0};
    cr_assert(rs_terms_parse(&terms, self.view.highlight, &(rs_error){0}) && terms.count == 1);
    for (size_t rank = 0; rank < RS_COUNT(belongs); rank++)
        cr_assert_eq(rs_term_keeps_number(terms.items, (int64_t)rank), belongs[rank]);
    rs_terms_release(&terms);
    press(&self, "Rank 27", RS_INPUT_CLICK);
    cr_assert_eq(self.view.selection.rank, 27);
    fixture_close(&self);
}

Test(summaries, a_fold_hides_the_callees_in_any_window)
{
    fixture self;
    open_program(&self, "call-tree");
    expect_fact(&self, "solve", "Inclusive", "1.4 µs");
    expect_fact(&self, "solve", "Waiting", "200 ns");
    expect_fact(&self, "kernel", "Calls", "4");
    rs_point name = fixture_words(&self, "chart", "solve");
    rs_input arrow = {RS_INPUT_CLICK, name.x - 16, name.y};
    fixture_input(&self, arrow);
    cr_assert(!says(&self, "MPI_Recv") && !*self.view.highlight);
    self.view.window = (rs_window){100, 950};
    fixture_build(&self);
    cr_assert(!says(&self, "MPI_Recv") && says(&self, "kernel"));
    fixture_input(&self, arrow);
    cr_assert(says(&self, "MPI_Recv") && !*rs_chart_option(&self.view, "folds").text);
    set(&self, "levels", "2");
    cr_assert(says(&self, "setup") && !says(&self, "kernel"));
    fixture_close(&self);
}

Test(summaries, a_region_has_the_callers_and_callees_of_all_its_paths)
{
    fixture self;
    open_program(&self, "call-tree");
    press(&self, "kernel", RS_INPUT_DOUBLE_CLICK);
    cr_assert(rs_chart_is(&self.view, "show", "callers") && !says(&self, "main") && !says(&self, "Callees"));
    expect_fact(&self, "kernel", "Inclusive", "1.1 µs");
    expect_fact(&self, "kernel", "Calls", "6");
    expect_fact(&self, "solve", "Inclusive", "900 ns");
    expect_fact(&self, "setup", "Inclusive", "200 ns");
    press(&self, "solve", RS_INPUT_CLICK);
    cr_assert(says(&self, "main") && !says(&self, "setup"));
    expect_fact(&self, "MPI_Recv", "Waiting", "200 ns");
    fixture_close(&self);
}

Test(summaries, a_call_within_another_of_its_region_counts_once)
{
    rs_call_paths paths = {.serial = 1};
    for (uint32_t depth = 0; depth < 4; depth++)
        RS_ARRAY_PUSH(paths.items, (rs_call_path){depth % 2 ? "odd" : "even", depth % 2, depth, depth - 1, 4,
                                                  .calls = 1, .inclusive = 10 - depth});
    rs_relatives relatives = {0};
    rs_relatives_find(&relatives, &paths, "", "even");
    cr_assert(relatives.chosen.calls == 2 && relatives.chosen.inclusive == 10);
    cr_assert(relatives.callers.count == 1 && relatives.callers.items[0].inclusive == 8);
    cr_assert(relatives.callees.count == 1 && relatives.callees.items[0].inclusive == 9);
    rs_relatives_release(&relatives);
    rs_call_paths_release(&paths);
}

/* The share of the row's figures that the region's frames take, on the row of these words. */
static double width_of(const fixture *self, const char *region)
{
    float y = fixture_words(self, "chart", region).y;
    float top = fixture_words(self, "chart", "All paths").y;
    double own = 0;
    double all = 0;
    for (uint32_t x = 0; x < self->frame.width; x++) {
        own += strcmp(rs_stage_pick(self->stage, (float)x, y).title, region) == 0;
        all += rs_stage_pick(self->stage, (float)x, top).kind == RS_PICK_FIGURE;
    }
    return own / all;
}

Test(summaries, a_frame_is_as_wide_as_its_time_and_a_double_click_zooms)
{
    fixture self;
    open_program(&self, "flame");
    cr_assert(says(&self, "All paths: 2 µs, of which 200 ns waiting"));
    cr_assert_float_eq(width_of(&self, "solve"), 0.7, 0.003);
    cr_assert_float_eq(width_of(&self, "MPI_Recv"), 0.15, 0.003);
    press(&self, "setup", RS_INPUT_CLICK);
    cr_assert_str_eq(self.view.highlight, "region=setup\n");
    press(&self, "setup", RS_INPUT_DOUBLE_CLICK);
    cr_assert_str_eq(rs_chart_option(&self.view, "frame").text, "main/setup");
    cr_assert(!*self.view.highlight && !says(&self, "solve"));
    expect_fact(&self, "kernel", "Inclusive", "200 ns");
    press(&self, "↑", RS_INPUT_DOUBLE_CLICK);
    cr_assert_str_eq(rs_chart_option(&self.view, "frame").text, "main");
    fixture_close(&self);
}

Test(summaries, a_caller_that_is_filtered_out_is_as_wide_as_its_callees)
{
    fixture self;
    open_program(&self, "flame");
    snprintf(self.view.filter, sizeof self.view.filter, "region=kernel\n");
    fixture_build(&self);
    cr_assert_float_eq(width_of(&self, "solve"), 9.0 / 11, 0.003);
    cr_assert_not(says(&self, "MPI_Recv"));
    fixture_close(&self);
}

Test(summaries, the_efficiency_names_its_losses_and_leads_to_the_rank)
{
    fixture self;
    open_program(&self, "efficiency");
    expect_fact(&self, "Parallel", "Efficiency", "82.5%");
    expect_fact(&self, "Load balance", "Lost by the mean rank", "125 ns");
    expect_fact(&self, "Communication", "Lost by the mean rank", "50 ns");
    expect_fact(&self, "Late sender", "Lost by the mean rank", "100 ns");
    press(&self, "Load balance", RS_INPUT_CLICK);
    cr_assert_eq(self.view.selection.rank, 1);
    press(&self, "Late sender", RS_INPUT_CLICK);
    cr_assert_eq(self.view.selection.rank, 0);
    fixture_close(&self);
}
