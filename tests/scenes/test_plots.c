/* The charts of activity, counters, metrics, messages, lengths and collectives. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "reduce/labels.h"
#include "tests/scenes/fixture.h"
#include "tests/support/halo.h"

enum { RANKS = 16, ITERATIONS = 10, SENDS = 4, STEP_PIXELS = 3 };

static void open_chart(fixture *self, const char *name)
{
    fixture_open(self, rs_scene_find(name, &(rs_error){0}), "16 10 slow=5:80");
}

static void set(fixture *self, const char *name, const char *value)
{
    cr_assert(rs_board_set(&self->view.board, self->view.scene, name, value));
    fixture_build(self);
}

static void filter(fixture *self, const char *terms)
{
    snprintf(self->view.filter, sizeof self->view.filter, "%s", terms);
    fixture_build(self);
}

static const rs_table *figures(const fixture *self)
{
    return rs_stage_figures(self->stage).table;
}

static double number(const rs_table *table, size_t row, const char *column)
{
    return rs_value_number(table->columns.items[rs_table_column(table, column)].type, rs_table_get(table, row, column));
}

static double sum(const rs_table *table, const char *column)
{
    double total = 0;
    for (size_t row = 0; row < table->row_count; row++)
        total += number(table, row, column);
    return total;
}

/* What `reduce` gives for the visible time. */
static rs_answer *reduce(const fixture *self, const char *module, const char *options, const char *terms)
{
    rs_query query = {RS_QUERY_MODULE, self->view.window, &self->ranks, .limit = UINT32_MAX};
    snprintf(query.module, sizeof query.module, "%s", module);
    snprintf(query.option, sizeof query.option, "%s", options);
    snprintf(query.filter, sizeof query.filter, "%s", terms);
    rs_error error = {0};
    rs_answer *answer = rs_source_ask(self->source, &query, NULL, &error);
    cr_assert(answer, "%s", error.message);
    return answer;
}

static double reduced(const fixture *self, const char *module, const char *terms, const char *column)
{
    rs_answer *answer = reduce(self, module, "", terms);
    double total = sum(&answer->table, column);
    rs_answer_destroy(&answer);
    return total;
}

/* At the first point, from the top left, whose tooltip has that title. */
static rs_input at(const fixture *self, rs_input_kind kind, const char *title)
{
    for (uint32_t y = 0; y < self->frame.height; y += STEP_PIXELS)
        for (uint32_t x = 0; x < self->frame.width; x += STEP_PIXELS)
            if (strcmp(rs_stage_pick(self->stage, (float)x, (float)y).title, title) == 0)
                return (rs_input){kind, (float)x, (float)y};
    cr_assert_fail("nothing is called %s", title);
    return (rs_input){0};
}

static void expect_fact(fixture *self, rs_input place, const char *name, const char *value)
{
    rs_description description = fixture_describe(self, rs_stage_pick(self->stage, place.x, place.y));
    cr_assert_str_eq(fact_of(&description, name), value);
}

Test(activity, follows_the_window_and_the_filter_and_zooms_the_view)
{
    fixture self;
    open_chart(&self, "activity");
    rs_input wheel = at(&self, RS_INPUT_WHEEL, "Waiting");
    wheel.notches = 3;
    fixture_input(&self, wheel);
    cr_assert_lt(self.view.window.to, self.view.bounds.to);
    filter(&self, "tag=1\n");
    const rs_table *table = figures(&self);
    double waiting = 0;
    for (size_t row = 0; row < table->row_count; row++)
        waiting += number(table, row, "waiting") * number(table, row, "duration_s") * RANKS;
    cr_assert_gt(waiting, 0);
    cr_assert_float_eq(waiting, reduced(&self, "waits", "", "total_s"), 1e-12);
    cr_assert_eq(sum(table, "messages"), reduced(&self, "counts", "tag=1\n", "messages"));
    cr_assert_lt(sum(table, "messages"), reduced(&self, "counts", "", "messages"));
    fixture_close(&self);
}

Test(activity, a_click_on_a_region_highlights_it)
{
    fixture self;
    open_chart(&self, "activity");
    set(&self, "show", "regions");
    fixture_input(&self, at(&self, RS_INPUT_CLICK, "MPI_Allreduce"));
    cr_assert_str_eq(self.view.highlight, "region=MPI_Allreduce\n");
    fixture_close(&self);
}

Test(heat_map, equals_the_activity_of_each_rank_under_a_filter_too)
{
    static const char *const filters[] = {"", "region=MPI_Waitall\n"};
    fixture self;
    open_chart(&self, "heat-map");
    rs_view_zoom_time(&self.view, 3, 0.4);
    set(&self, "bins", "37");
    for (size_t index = 0; index < RS_COUNT(filters); index++) {
        filter(&self, filters[index]);
        rs_answer *answer = reduce(&self, "activity", "by=rank\nas=shares\nbins=37\n", filters[index]);
        cr_assert_eq(figures(&self)->row_count, answer->table.row_count);
        cr_assert_gt(sum(&answer->table, "waiting"), 0);
        for (size_t row = 0; row < answer->table.row_count; row++) {
            cr_assert_eq(number(figures(&self), row, "time_s"), number(&answer->table, row, "time_s"));
            cr_assert_float_eq(number(figures(&self), row, "value"), number(&answer->table, row, "waiting"), 1e-6);
        }
        rs_answer_destroy(&answer);
    }
    fixture_close(&self);
}

Test(heat_map, shows_the_bound_metric_for_the_visible_ranks_and_selects_one)
{
    fixture self;
    open_chart(&self, "heat-map");
    self.view.bound[RS_CHANNEL_COLOR] = &(rs_binding){"messages", {RS_METRIC_CELLS, "messages"}};
    rs_view_show_positions(&self.view, (rs_positions){8, 4});
    set(&self, "bins", "1");
    cr_assert_eq(sum(figures(&self), "value"), 4 * ITERATIONS * SENDS);
    rs_input click = at(&self, RS_INPUT_CLICK, "Messages sent");
    expect_fact(&self, click, "Value", "40");
    fixture_input(&self, click);
    cr_assert(self.view.selection.kind == RS_PICK_RANK && self.view.selection.rank == 8);
    fixture_input(&self, (rs_input){RS_INPUT_WHEEL, click.x, click.y, .notches = -20, .alternate = true});
    cr_assert_eq(figures(&self)->row_count, RANKS);
    fixture_close(&self);
}

Test(counters, tell_rates_or_values_and_one_can_be_shown_alone)
{
    fixture self;
    fixture_show(&self, rs_scene_find("counters", &(rs_error){0}), sensors_open(), (rs_window){0, 3 * RS_SECOND});
    set(&self, "bins", "3");
    fixture_input(&self, at(&self, RS_INPUT_CLICK, "cycles"));
    cr_assert_eq(figures(&self)->row_count, 3);
    rs_input late = {RS_INPUT_CLICK, 1200, 300};
    expect_fact(&self, late, "Mean", "300 1/s");
    set(&self, "show", "value");
    expect_fact(&self, late, "Mean", "700");

    set(&self, "counter", "power");
    fixture_input(&self, late);
    cr_assert(self.view.selection.kind == RS_PICK_RANK && self.view.selection.rank == 1);
    expect_fact(&self, late, "Selected: rank 1", "2.5 W");
    fixture_close(&self);
}

Test(counters, say_so_if_there_are_none)
{
    fixture self;
    open_chart(&self, "counters");
    cr_assert(fixture_text(&self, "chart", "has no counters"));
    fixture_close(&self);
}

Test(matrix, a_cell_tells_its_messages_and_highlights_just_those)
{
    fixture self;
    open_chart(&self, "matrix");
    rs_input click = at(&self, RS_INPUT_CLICK, "Rank 0 to rank 1");
    expect_fact(&self, click, "Messages", "10");
    expect_fact(&self, click, "Bytes", "80 KiB");
    fixture_input(&self, click);
    cr_assert_eq(reduced(&self, "counts", self.view.highlight, "messages"), ITERATIONS);
    cr_assert_eq(sum(figures(&self), "messages"), RANKS * ITERATIONS * SENDS);

    rs_view_zoom_time(&self.view, 2, 0);
    filter(&self, "bytes<8K\n");
    cr_assert_eq(figures(&self)->row_count, 2UL * RANKS);
    cr_assert_eq(sum(figures(&self), "bytes"), reduced(&self, "counts", "bytes<8K\n", "message_bytes"));
    fixture_close(&self);
}

Test(matrix, groups_many_ranks_without_loss_and_zooms_to_single_ones)
{
    fixture self;
    fixture_open(&self, rs_scene_find("matrix", &(rs_error){0}), "64 2");
    self.frame = (rs_frame){.width = 330, .height = 110};
    fixture_build(&self);
    cr_assert(fixture_text(&self, "chart", "in groups of 4"));
    cr_assert_eq(sum(figures(&self), "messages"), 64 * 2 * SENDS);
    fixture_input(&self, at(&self, RS_INPUT_DOUBLE_CLICK, "Ranks 8-11 to ranks 16-19"));
    cr_assert_str_eq(rs_board_options(&self.view.board, self.view.scene), "senders=8-11\nreceivers=16-19\n");
    rs_input drag = at(&self, RS_INPUT_DRAG, "Rank 9 to rank 17");
    fixture_input(&self, (rs_input){RS_INPUT_DRAG, -9000, drag.y, .moved_x = -9000 - drag.x, .pressed_x = drag.x,
                                    .pressed_y = drag.y});
    cr_assert_str_eq(rs_board_option(&self.view.board, self.view.scene, "receivers").text, "60-63");
    cr_assert(fixture_text(&self, "cells", "No message goes"));
    fixture_input(&self, (rs_input){RS_INPUT_WHEEL, drag.x, drag.y, .notches = -30});
    cr_assert_str_empty(rs_board_options(&self.view.board, self.view.scene));
    fixture_close(&self);
}

Test(histogram, a_bar_or_a_drag_highlights_the_events_that_it_counts)
{
    fixture self;
    open_chart(&self, "histogram");
    rs_input first = at(&self, RS_INPUT_CLICK, "200 ns to under 500 ns");
    fixture_input(&self, first);
    double highlighted = reduced(&self, "counts", self.view.highlight, "visits");
    cr_assert_geq(highlighted, 2 * RANKS * ITERATIONS * SENDS);
    expect_fact(&self, first, "Visits", rs_label_count((uint64_t)highlighted).text);
    rs_input last = at(&self, RS_INPUT_DRAG, "2 µs to under 5 µs");
    fixture_input(&self, (rs_input){RS_INPUT_DRAG, first.x, first.y, .pressed_x = last.x, .pressed_y = last.y});
    cr_assert_str_eq(self.view.highlight, "duration>=200ns\nduration<5000ns\n");

    set(&self, "of", "size");
    fixture_input(&self, at(&self, RS_INPUT_CLICK, "4 KiB to under 8 KiB"));
    cr_assert_eq(reduced(&self, "counts", self.view.highlight, "messages"), number(figures(&self), 0, "messages"));
    filter(&self, "tag=0\n");
    cr_assert(figures(&self)->row_count == 1 && sum(figures(&self), "messages") == RANKS * ITERATIONS);
    fixture_close(&self);
}

Test(collectives, agree_with_the_profile_and_lead_to_the_rank_that_comes_last)
{
    fixture self;
    open_chart(&self, "collectives");
    const char *region = "region=MPI_Allreduce\n";
    rs_input click = at(&self, RS_INPUT_CLICK, "MPI_Allreduce");
    expect_fact(&self, click, "Collectives", "10");
    cr_assert_float_eq(sum(figures(&self), "time_s"), reduced(&self, "profile", region, "inclusive_s"), 1e-12);
    cr_assert_float_eq(sum(figures(&self), "waiting_s"), reduced(&self, "waits", region, "collective_s"), 1e-12);
    fixture_input(&self, click);
    cr_assert_eq(reduced(&self, "collectives", self.view.highlight, "collectives"), ITERATIONS);
    fixture_input(&self, at(&self, RS_INPUT_DOUBLE_CLICK, "MPI_Allreduce"));
    cr_assert_eq(self.view.selection.kind, RS_PICK_RANK);
    cr_assert_eq(self.view.selection.rank, rs_table_get(figures(&self), 0, "last_rank").integer);
    filter(&self, "collective=barrier\n");
    cr_assert(fixture_text(&self, "chart", "No collective"));
    fixture_close(&self);
}

Test(histogram, a_visit_that_the_window_cuts_is_in_the_bar_that_highlights_it)
{
    fixture self;
    open_chart(&self, "histogram");
    rs_view_zoom_time(&self.view, 45, 0.31);
    fixture_build(&self);
    const rs_table *table = figures(&self);
    double longest = number(table, table->row_count - 1, "at_least_s");
    cr_assert_gt(longest, rs_seconds(self.view.window.to - self.view.window.from));
    for (size_t row = 0; row < table->row_count; row++) {
        char terms[RS_FILTER_SIZE];
        snprintf(terms, sizeof terms, "duration>=%.0fns\nduration<%.0fns\n", 1e9 * number(table, row, "at_least_s"),
                 1e9 * number(table, row, "below_s"));
        cr_assert_eq(reduced(&self, "counts", terms, "visits"), number(table, row, "visits"), "%s", terms);
    }
    fixture_close(&self);
}

Test(activity, regions_have_distinct_colours_and_those_of_the_rank_summary)
{
    static const char *const names[] = {"MPI_Test",    "MPI_Iprobe",  "MPI_Probe",   "MPI_Testall",
                                        "MPI_Testany", "MPI_Waitany", "MPI_Wait",    "MPI_Waitall",
                                        "MPI_Start",   "MPI_Cancel",  "MPI_Waitsome"};
    script run = script_begin(1);
    rs_time end = 0;
    for (size_t name = 0; name < RS_COUNT(names); name++) {
        rs_time start = end;
        end += (rs_time)(name * 7 % RS_COUNT(names) + 1) * 1000;
        script_call(&run, 0, names[name], (rs_window){start, end}, NULL, 0);
    }
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, end});
    self.view.scene = rs_scene_find("ranks", &(rs_error){0});
    set(&self, "by", "region");
    rs_legend bars = rs_stage_legend(self.stage, &self.view);
    self.view.scene = rs_scene_find("activity", &(rs_error){0});
    set(&self, "show", "regions");
    rs_legend layers = rs_stage_legend(self.stage, &self.view);
    cr_assert(bars.count == 9 && layers.count == 10);
    for (const rs_legend_entry *layer = layers.entries; layer < layers.entries + layers.count; layer++) {
        for (const rs_legend_entry *other = layers.entries; other < layer; other++)
            cr_assert_neq(memcmp(layer->colors, other->colors, sizeof(rs_color)), 0);
        for (const rs_legend_entry *bar = bars.entries; bar + 1 < bars.entries + bars.count; bar++)
            cr_assert_eq(memcmp(layer->colors, bar->colors, sizeof(rs_color)) == 0,
                         strcmp(layer->name, bar->name) == 0);
    }
    fixture_close(&self);
    script_release(&run);
}

/* From the lowest top of the computing to the highest, as a share of the picture's height. The ends are left out. */
static float swing(const fixture *self)
{
    const rs_node *node = fixture_node(self, "chart", RS_NODE_BLOCKS);
    float foot = node->blocks.items->box.bottom;
    float lowest = 0;
    float highest = foot;
    for (const rs_block *block = node->blocks.items; block < node->blocks.items + node->blocks.count; block++) {
        if (block->box.bottom == foot && block->box.left > 100 && block->box.right < (float)self->frame.width - 50) {
            lowest = fmaxf(lowest, block->box.top);
            highest = fminf(highest, block->box.top);
        }
    }
    return (lowest - highest) / (float)self->frame.height;
}

Test(activity, iterations_about_as_long_as_a_bin_give_no_false_rhythm)
{
    enum { ROUNDS = 290 };
    script run = script_begin(1);
    for (rs_time round = 0; round < ROUNDS; round++) {
        script_call(&run, 0, "work", (rs_window){round * 1000, round * 1000 + 500}, NULL, 0);
        script_call(&run, 0, "MPI_Test", (rs_window){round * 1000 + 500, (round + 1) * 1000}, NULL, 0);
    }
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, (rs_time)ROUNDS * 1000});
    self.view.scene = rs_scene_find("activity", &(rs_error){0});
    self.frame.width = 400;
    fixture_build(&self);
    cr_assert_eq(figures(&self)->row_count, 400);
    cr_assert_lt(swing(&self), 0.04);
    set(&self, "bins", "400");
    cr_assert_gt(swing(&self), 0.2);
    fixture_close(&self);
    script_release(&run);
}

Test(efficiency, a_factor_without_a_value_is_not_shown_as_zero)
{
    fixture self;
    open_chart(&self, "efficiency");
    cr_assert_null(fixture_text(&self, "chart", "–"));
    filter(&self, "region=MPI_*\n");
    const rs_text *dash = fixture_text(&self, "chart", "–");
    cr_assert(dash && dash->anchor.y == fixture_text(&self, "chart", "Load balance")->anchor.y);
    fixture_close(&self);
}
