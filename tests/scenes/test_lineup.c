#include <criterion/criterion.h>

#include "scenes/boxes.h"
#include "scenes/lineup.h"
#include "tests/scenes/fixture.h"
#include "tests/support/script.h"

typedef struct bench {
    fixture shown;
    rs_arena bindings;
    rs_error error;
} bench;

/* Two ranks on each of three nodes, of which the first has a thread and nested calls. */
static void open_nodes(bench *self, script *run)
{
    static const char *const nodes[] = {"n10", "n10", "n9", "n9", "login", "login"};
    *run = script_begin(RS_COUNT(nodes));
    for (size_t rank = 0; rank < RS_COUNT(nodes); rank++) {
        run->definitions.locations.items[rank].node = nodes[rank];
        script_enter(run, rank, 0, "main");
        script_call(run, rank, "work", (rs_window){100, 900}, NULL, 0);
        script_leave(run, rank, 1000, "main");
    }
    script_call(run, script_add_thread(run, 0), "help", (rs_window){200, 800}, NULL, 0);
    script_open(run, NULL);
    fixture_show(&self->shown, &rs_scene_timeline, run->source, (rs_window){0, 1000});
    run->source = NULL;
}

static void close_bench(bench *self)
{
    fixture_close(&self->shown);
    rs_rank_set_release(&self->shown.ranks);
    rs_arena_release(&self->bindings);
}

/* As the window does when the order or the filter has changed. */
static bool follow(bench *self)
{
    fixture *shown = &self->shown;
    rs_rank_set all = rs_rank_set_all(rs_source_summary(shown->source)->rank_count);
    rs_lineup_goal goal = {shown->source, &all, shown->view.filter, shown->view.order, shown->view.bounds};
    rs_rank_set ranks;
    if (!rs_lineup_make(&ranks, &goal, NULL, &self->error))
        return false;
    rs_view_carry_ranks(&shown->view, &shown->ranks, &ranks);
    rs_stage_destroy(&shown->stage);
    rs_asker_destroy(&shown->asker);
    rs_rank_set_release(&shown->ranks);
    shown->ranks = ranks;
    shown->asker = rs_asker_create(&(rs_asker_parameters){.source = shown->source, .blocking = true});
    shown->stage = rs_stage_create(&(rs_stage_parameters){shown->source, &shown->ranks, shown->asker, even_ruler});
    fixture_build(shown);
    return true;
}

static void sort(bench *self, const char *key)
{
    cr_assert(rs_order_read_key(&self->shown.view.order, key, &self->bindings, &self->error) && follow(self), "%s",
              self->error.message);
}

static void expect_order(const bench *self, const char *expected)
{
    char digits[16] = "";
    for (uint32_t position = 0; position < self->shown.ranks.count; position++)
        digits[position] = (char)('0' + rs_rank_set_at(&self->shown.ranks, position));
    cr_expect_str_eq(digits, expected);
}

static rs_point place_of(const fixture *shown, const char *node, const char *part)
{
    const rs_text *text = fixture_text(shown, node, part);
    cr_assert_not_null(text, "no '%s' in the %s", part, node);
    return (rs_point){text->anchor.x - 2, text->anchor.y};
}

static void click(fixture *shown, rs_point at)
{
    fixture_input(shown, (rs_input){RS_INPUT_CLICK, at.x, at.y});
}

Test(lineup, an_order_reads_back_from_its_text)
{
    static const char *const keys[] = {"rank", "-node", "cluster", "-waiting@1500ns..2000ns"};
    rs_arena bindings = {0};
    rs_order order = {0};
    rs_error error = {0};
    for (size_t index = 0; index < RS_COUNT(keys); index++) {
        cr_assert(rs_order_read_key(&order, keys[index], &bindings, &error), "%s", error.message);
        char *text = rs_order_key_text(&order);
        cr_expect_str_eq(text, keys[index]);
        free(text);
    }
    cr_expect_not(rs_order_read_key(&order, "waiting@2s..1s", &bindings, &error));
    cr_expect_not(rs_order_read_pins(&order, "0-16", &(rs_error){0}));
    cr_assert(rs_order_read_pins(&order, "7,0-2,7", &error));
    char *pins = rs_order_pins_text(&order);
    cr_expect_str_eq(pins, "7,0,1,2");
    free(pins);
    rs_arena_release(&bindings);
}

Test(lineup, nodes_sort_as_people_count_and_the_filter_chooses_ranks)
{
    bench self = {0};
    script run;
    open_nodes(&self, &run);
    sort(&self, "node");
    expect_order(&self, "452301");
    rs_order_toggle_pin(&self.shown.view.order, 1);
    rs_order_toggle_pin(&self.shown.view.order, 4);
    sort(&self, "-node");
    expect_order(&self, "140235");
    cr_assert(rs_terms_add(self.shown.view.filter, "node=n*", &self.error) && follow(&self));
    expect_order(&self, "1023");
    cr_assert(rs_terms_add(self.shown.view.filter, "rank=5", &self.error));
    cr_expect_not(follow(&self));
    cr_expect_not_null(strstr(self.error.message, "rank=5"));
    close_bench(&self);
    script_release(&run);
}

Test(lineup, a_node_opens_to_its_ranks_and_a_rank_to_its_threads_and_calls)
{
    bench self = {0};
    script run;
    open_nodes(&self, &run);
    fixture *shown = &self.shown;
    shown->view.expanded.chosen = true;
    fixture_build(shown);
    rs_point node = place_of(shown, "gutter", "n9");
    cr_expect_str_eq(rs_stage_pick(shown->stage, node.x, node.y).title, "n9");
    click(shown, node);
    cr_expect(rs_view_positions(&shown->view).first == 2 && rs_view_positions(&shown->view).count == 2);
    click(shown, place_of(shown, "gutter", "n9"));
    cr_expect_eq(rs_view_positions(&shown->view).count, 6);
    cr_expect_null(fixture_text(shown, "spans", "help"));
    click(shown, place_of(shown, "ranks", "0"));
    cr_expect(fixture_text(shown, "spans", "help") && fixture_text(shown, "ranks", "depth"));
    close_bench(&self);
    script_release(&run);
}

Test(lineup, a_metric_and_the_clusters_set_the_slow_rank_apart)
{
    bench self = {0};
    fixture_open(&self.shown, &rs_scene_timeline, "8 20 slow=5:80");
    sort(&self, "caused");
    cr_expect_eq(rs_rank_set_at(&self.shown.ranks, 0), 5);
    cr_expect_not_null(fixture_text(&self.shown, "gutter", "Waiting"));
    sort(&self, "waiting");
    cr_expect_eq(rs_rank_set_at(&self.shown.ranks, 7), 5);
    const float *keys = self.shown.ranks.ranking->keys;
    for (uint32_t position = 1; position < 8; position++)
        cr_expect_geq(keys[position - 1], keys[position]);
    sort(&self, "cluster");
    uint32_t slow = rs_rank_set_position(&self.shown.ranks, 5);
    keys = self.shown.ranks.ranking->keys;
    for (uint32_t position = 0; position < 8; position++)
        cr_expect_eq(keys[position] == keys[slow], position == slow);
    cr_expect_not_null(fixture_text(&self.shown, "gutter", "cluster"));
    close_bench(&self);
}

Test(lineup, a_pinned_rank_keeps_a_readable_row_wherever_the_view_goes)
{
    bench self = {0};
    fixture *shown = &self.shown;
    fixture_open(shown, &rs_scene_timeline, "400 2 slow=333:80");
    rs_order_toggle_pin(&shown->view.order, 333);
    cr_assert(follow(&self));
    const rs_positions parts[] = {{0, 400}, {100, 250}, {390, 10}};
    for (size_t index = 0; index < RS_COUNT(parts); index++) {
        rs_view_show_positions(&shown->view, parts[index]);
        fixture_build(shown);
        rs_box row = fixture_node(shown, "pinned", RS_NODE_IMAGE)->clip;
        cr_expect_geq(rs_box_height(row), 20);
        cr_expect_float_eq(place_of(shown, "ranks", "333").y, rs_box_middle(row).y, 1);
        cr_expect_eq(rs_stage_pick(shown->stage, row.left - 2, rs_box_middle(row).y).rank, 333);
        cr_expect_geq(fixture_node(shown, "grid", RS_NODE_IMAGE)->clip.top, row.bottom);
        cr_expect_not_null(fixture_text(shown, "spans", "compute"));
    }
    close_bench(&self);
}

Test(lineup, pinning_a_rank_in_sight_leaves_the_others_there)
{
    bench self = {0};
    fixture *shown = &self.shown;
    fixture_open(shown, &rs_scene_timeline, "64 2");
    rs_view_show_positions(&shown->view, (rs_positions){40, 12});
    fixture_build(shown);
    rs_point pin = {rs_stage_corner(shown->stage).left, place_of(shown, "ranks", "40").y};
    while (!strstr(rs_stage_hint(shown->stage, pin.x, pin.y), "pin the rank"))
        cr_assert_lt(pin.x++, 100);
    click(shown, pin);
    cr_assert(rs_order_pins(&shown->view.order, 40) && follow(&self));
    rs_positions positions = rs_view_positions(&shown->view);
    cr_expect(rs_rank_set_at(&shown->ranks, positions.first) == 41 && positions.count == 11);
    close_bench(&self);
}
