/* What all charts share: the board, the host, the table, and two runs under one view. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "reduce/labels.h"
#include "scenes/pair.h"
#include "tests/scenes/fixture.h"

static const rs_scene *chart_named(const char *name)
{
    return rs_scene_find(name, &(rs_error){0});
}

static void click(fixture *self, const char *words)
{
    fixture_press(self, "chart", words, RS_INPUT_CLICK);
}

static rs_value listed(const fixture *self, size_t line, const char *column)
{
    rs_figures figures = rs_stage_figures(self->stage);
    return rs_table_get(figures.table, figures.order[line], column);
}

Test(board, charts_open_once_move_and_give_way)
{
    rs_board board = {0};
    for (size_t number = 0; number <= RS_BOARD_OPEN_LIMIT; number++) {
        rs_board_open(&board, rs_charts[number]);
        rs_board_open(&board, rs_charts[number]);
    }
    cr_assert(board.count == RS_BOARD_OPEN_LIMIT && board.open[0] == rs_charts[1]);
    rs_board_move(&board, 2, 0);
    rs_board_close(&board, rs_charts[1]);
    cr_assert(board.open[0] == rs_charts[3] && board.open[1] == rs_charts[2] && board.open[2] == rs_charts[4]);
}

Test(board, an_option_at_its_default_leaves_no_trace_and_a_wrong_one_is_explained)
{
    const rs_scene *chart = chart_named("functions");
    rs_board board = {0};
    rs_error error;
    cr_assert(rs_board_read(&board, chart, "measure=calls", &error) && rs_board_is(&board, chart, "measure", "calls"));
    cr_assert(rs_board_read(&board, chart, "measure=exclusive", &error) && rs_board_equal(&board, &(rs_board){0}));
    cr_assert(!rs_board_read(&board, chart, "mesure=calls", &error) && strstr(error.message, "mean 'measure'"));
    cr_assert(!rs_board_read(&board, chart, "measure=weight", &error) && strstr(error.message, "inclusive"));
}

Test(board, a_click_on_a_bar_highlights_its_region_and_another_ends_that)
{
    fixture self;
    fixture_open(&self, chart_named("functions"), "8 10 slow=3:50");
    click(&self, "MPI_Waitall");
    cr_assert_str_eq(self.view.highlight, "region=MPI_Waitall\n");
    click(&self, "MPI_Waitall");
    cr_assert_str_empty(self.view.highlight);
    fixture_close(&self);
}

Test(board, a_table_sorts_by_a_heading_and_scrolls_to_its_end)
{
    fixture self;
    fixture_open(&self, chart_named("functions"), "8 10 slow=3:50");
    rs_board_set(&self.view.board, self.view.scene, "as", "table");
    fixture_build(&self);
    size_t last = rs_stage_figures(self.stage).table->row_count - 1;
    click(&self, "calls");
    cr_assert_eq(listed(&self, 0, "calls").integer, 8L * 10 * 4);
    click(&self, "calls");
    for (size_t line = 0; line < last; line++)
        cr_assert_leq(listed(&self, line, "calls").integer, listed(&self, line + 1, "calls").integer);

    self.frame.height = 80;
    fixture_build(&self);
    cr_assert_null(fixture_text(&self, "chart", listed(&self, last, "region").text));
    fixture_input(&self, (rs_input){RS_INPUT_WHEEL, 100, 50, .notches = -100});
    cr_assert(fixture_text(&self, "chart", listed(&self, last, "region").text));
    fixture_close(&self);
}

Test(board, every_chart_stays_finite_at_any_size_and_on_any_window)
{
    static const uint32_t sizes[][2] = {{1, 1}, {40, 300}, {330, 30}, {330, 110}, {2560, 1440}};
    fixture self;
    fixture_open(&self, rs_charts[0], "8 10 slow=3:50");
    self.frame.legend = true;
    for (const rs_scene *const *chart = rs_charts; *chart; chart++) {
        for (size_t step = 0; step < 2 * RS_COUNT(sizes); step++) {
            self.view.scene = *chart;
            self.view.window = self.view.bounds;
            rs_view_zoom_time(&self.view, step % 3 == 0 ? 1e9 : 1, 0.5);
            rs_board_set(&self.view.board, *chart, "as", step % 2 ? "table" : "");
            self.frame.width = sizes[step / 2][0];
            self.frame.height = sizes[step / 2][1];
            fixture_build(&self);
            for (const rs_node *node = self.graph->nodes.items;
                 node < self.graph->nodes.items + self.graph->nodes.count; node++)
                for (size_t index = 0; index < node->vertices.count; index++)
                    cr_assert(isfinite(node->vertices.items[index].at.x + node->vertices.items[index].at.y), "%s",
                              (*chart)->name);
        }
    }
    fixture_close(&self);
}

Test(board, copied_names_stay_text_and_a_term_matches_its_name_alone)
{
    rs_table table = {0};
    rs_table_add_columns(&table, (rs_column[]){{"region", RS_COLUMN_TEXT}, {"time_s", RS_COLUMN_TIME}}, 2);
    rs_table_add_row(&table, (rs_value[]){{.text = "=f(a,\tb)*"}, {.number = 0.25}});
    rs_table_add_row(&table, (rs_value[]){{.text = "g"}, {.number = NAN}});
    char *text = rs_table_tabbed(&table, (uint32_t[]){1, 0});
    cr_assert(strstr(text, "region\ttime_s\ng\t\n'=f(a,") == text && !strstr(text, "\tb") && strstr(text, "*\t0.25\n"),
              "%s", text);
    free(text);
    rs_table_release(&table);

    char filter[RS_FILTER_SIZE] = "";
    rs_terms terms = {0};
    cr_assert(rs_terms_add_name(filter, "region", "=f(a, b[1])*") && rs_terms_parse(&terms, filter, &(rs_error){0}));
    cr_assert(rs_term_keeps_name(terms.items, "=f(a, b[1])*") && !rs_term_keeps_name(terms.items, "=f(a, b1)x"));
    rs_terms_release(&terms);
}

Test(pair, the_view_holds_both_runs_and_a_zoom_in_the_second_comes_back)
{
    rs_rank_set ranks = rs_rank_set_all(64);
    rs_pair pair = {.spans = {{1000, 2000}, {5000, 8000}}, .second.ranks = &ranks};
    rs_view view = rs_view_of(&rs_scene_timeline, pair.spans[RS_RUN_FIRST], 16);
    rs_pair_align(&pair, &view, 2000, 8000);
    cr_assert(view.window.from == -1000 && view.window.to == 2000);
    cr_assert_eq(rs_pair_visible(&pair, &view, RS_RUN_FIRST).from, 1000);

    rs_view second = rs_pair_second_view(&pair, &view);
    cr_assert(second.window.from == 5000 && second.count_shown == 64);
    rs_view_show_window(&second, (rs_window){7000, 7500});
    rs_view_show_positions(&second, (rs_positions){32, 16});
    second.selection = (rs_pick){RS_PICK_RANK, 40};
    rs_pair_take_back(&pair, &view, &second);
    cr_assert(view.window.from == 1000 && view.window.to == 1500 && view.first_shown == 8 && view.count_shown == 4);
    cr_assert(view.selection.kind == RS_PICK_NOTHING && view.pairing.selection.rank == 40);
}
