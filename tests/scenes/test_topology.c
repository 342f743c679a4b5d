#include <criterion/criterion.h>
#include <math.h>

#include "base/map.h"
#include "scenes/space/orbit.h"
#include "tests/scenes/fixture.h"
#include "tests/support/script.h"

enum { ITERATION = 1000000, WORK = 600000, SLOW_WORK = 900000, MOST_PEERS = 8, NODE_RANKS = 6 };

/* Each iteration, every rank works and then exchanges a message with each of its peers. */
typedef struct program {
    uint32_t sizes[3]; /* of an open grid; their product is the number of ranks */
    uint32_t iterations;
    uint32_t slow;
    uint32_t later_slow; /* if not 0, takes over half way */
    bool tree;           /* the peers are those in a binary tree of shuffled ranks */
    bool silent;
    bool on_nodes;
} program;

static uint32_t ranks_of(const program *run)
{
    return run->sizes[0] * run->sizes[1] * run->sizes[2];
}

/* Its own inverse, for a power of two. */
static uint32_t shuffled(uint32_t number, uint32_t count)
{
    uint32_t reversed = 0;
    for (uint32_t bit = 1; bit < count; bit *= 2)
        reversed = 2 * reversed + ((number & bit) != 0);
    return reversed;
}

static size_t list_peers(const program *run, uint32_t rank, uint32_t *peers)
{
    size_t count = 0;
    uint32_t all = ranks_of(run);
    if (run->tree) {
        uint32_t place = shuffled(rank, all);
        const uint32_t kin[] = {place > 0 ? (place - 1) / 2 : all, 2 * place + 1, 2 * place + 2};
        for (size_t index = 0; index < RS_COUNT(kin); index++)
            if (kin[index] < all)
                peers[count++] = shuffled(kin[index], all);
        return count;
    }
    for (uint32_t dimension = 3, stride = 1; !run->silent && dimension-- > 0; stride *= run->sizes[dimension]) {
        uint32_t at = rank / stride % run->sizes[dimension];
        if (at > 0)
            peers[count++] = rank - stride;
        if (at + 1 < run->sizes[dimension])
            peers[count++] = rank + stride;
    }
    return count;
}

static void write_rank(script *trace, const program *run, uint32_t rank)
{
    uint32_t peers[MOST_PEERS];
    rs_event events[2 * MOST_PEERS];
    size_t count = list_peers(run, rank, peers);
    for (size_t index = 0; index < count; index++) {
        events[index] = sending(peers[index], 0, RS_BLOCKING);
        events[count + index] = receiving(peers[index], 0, RS_BLOCKING);
    }
    for (rs_time iteration = 0; iteration < run->iterations; iteration++) {
        uint32_t slow = run->later_slow && 2 * iteration >= run->iterations ? run->later_slow : run->slow;
        rs_time start = iteration * ITERATION;
        rs_time worked = start + (rank == slow ? SLOW_WORK : WORK);
        script_call(trace, rank, "work", (rs_window){start, worked}, NULL, 0);
        script_call(trace, rank, "MPI_Sendrecv", (rs_window){worked, start + ITERATION}, events, 2 * count);
    }
}

static void show(fixture *scene, program run)
{
    script trace = {.definitions.rank_count = ranks_of(&run)};
    for (uint32_t rank = 0; rank < ranks_of(&run); rank++) {
        char node[32];
        snprintf(node, sizeof node, "node%u", run.on_nodes ? rank / NODE_RANKS : 0);
        rs_definitions_location(&trace.definitions, (rs_location_definition){"main", node, rank, true, rank});
        write_rank(&trace, &run, rank);
    }
    script_open(&trace, NULL);
    rs_source *source = trace.source;
    trace.source = NULL;
    script_release(&trace);
    fixture_show(scene, &rs_scene_topology, source, (rs_window){0, (rs_time)run.iterations * ITERATION});
}

static const rs_solid *tallest(const fixture *scene, const char *name)
{
    const rs_node *node = fixture_node(scene, name, RS_NODE_SOLIDS);
    cr_assert_not_null(node);
    const rs_solid *best = node->solids.items;
    for (const rs_solid *solid = best; solid < node->solids.items + node->solids.count; solid++)
        best = solid->high.y > best->high.y ? solid : best;
    return best;
}

static rs_point top_of(const rs_solid *solid)
{
    return (rs_point){(solid->low.x + solid->high.x) / 2, solid->high.y, (solid->low.z + solid->high.z) / 2};
}

static void place_playhead(fixture *scene, rs_time time)
{
    scene->frame.playhead = true;
    rs_view_seek(&scene->view, time);
    fixture_build(scene);
}

static void check_slow_rank(uint32_t side, uint32_t x, uint32_t y)
{
    fixture scene;
    show(&scene, (program){{side, side, 1}, 1, x * side + y});
    char words[64];
    snprintf(words, sizeof words, "%u × %u grid, inferred from messages", side, side);
    cr_expect_not_null(fixture_text(&scene, "layout", words));
    snprintf(words, sizeof words, "Rank %u at (%u, %u): +50%% load", x * side + y, x, y);
    cr_expect_not_null(fixture_text(&scene, "call-out", words));

    const rs_solid *column = tallest(&scene, "columns");
    rs_point top = top_of(column);
    float pitch = fminf(2 / (float)side, 0.4F);
    cr_expect_float_eq(top.x / pitch + (float)(side - 1) / 2, (float)x, 0.01F);
    cr_expect_float_eq(top.z / pitch + (float)(side - 1) / 2, (float)y, 0.01F);
    cr_expect_gt(fixture_project(&scene, (rs_point){top.x, 0, top.z}).y - fixture_project(&scene, top).y, 100);
    cr_expect_gt(fixture_project(&scene, (rs_point){column->high.x, top.y, top.z}).x - fixture_project(&scene, top).x,
                 2);
    const rs_node *columns = fixture_node(&scene, "columns", RS_NODE_SOLIDS);
    for (const rs_solid *other = columns->solids.items; other < columns->solids.items + columns->solids.count; other++)
        cr_expect(other == column || other->high.y < top.y / 5);

    rs_description description = fixture_describe(&scene, fixture_pick(&scene, top));
    cr_expect_eq(fixture_pick(&scene, top).rank, x * side + y);
    cr_expect_str_eq(fact_of(&description, "Load above typical"), "+50%");
    fixture_close(&scene);
}

Test(topology, a_slow_rank_stands_at_its_place_among_4)
{
    check_slow_rank(2, 1, 0);
}

Test(topology, a_slow_rank_stands_at_its_place_among_65536)
{
    check_slow_rank(256, 82, 8);
}

Test(topology, a_healthy_run_is_flat)
{
    fixture scene;
    fixture_open(&scene, &rs_scene_topology, "16 20 slow=0:0");
    cr_expect_lt(tallest(&scene, "columns")->high.y, 0.15);
    cr_expect_null(fixture_text(&scene, "call-out", "Rank"));
    fixture_close(&scene);
}

Test(topology, a_skin_resolves_into_columns_within_the_budget)
{
    fixture scene;
    show(&scene, (program){{96, 96, 1}, 1, 100});
    scene.frame.moving = true;
    fixture_build(&scene);
    cr_expect_not_null(fixture_node(&scene, "deck", RS_NODE_SKIN));
    cr_expect_eq(fixture_node(&scene, "columns", RS_NODE_SOLIDS)->solids.count, 1);
    cr_expect_eq(fixture_pick(&scene, (rs_point){0.01F, 0, 0.01F}).rank, 48 * 96 + 48);
    rs_view_move_camera(&scene.view, (rs_camera){.closeness = 3}, false);
    place_playhead(&scene, WORK + ITERATION / 10);
    size_t count = fixture_node(&scene, "columns", RS_NODE_SOLIDS)->solids.count;
    cr_expect(count > 500 && 6 * count < 10000, "%zu", count);
    cr_expect_not_null(fixture_node(&scene, "pulses", RS_NODE_LINES));
    fixture_close(&scene);
}

Test(topology, columns_follow_the_playhead_and_the_stack_shows_both)
{
    fixture scene;
    show(&scene, (program){{4, 4, 1}, 12, 1, 14});
    place_playhead(&scene, 2 * (rs_time)ITERATION);
    cr_expect_not_null(fixture_text(&scene, "call-out", "Rank 1 at (0, 1): +50%"));
    place_playhead(&scene, 10 * (rs_time)ITERATION);
    cr_expect_not_null(fixture_text(&scene, "call-out", "Rank 14 at (3, 2): +50%"));

    scene.view.arrangement.stacked = true;
    scene.frame.playhead = false;
    fixture_build(&scene);
    cr_expect_not_null(fixture_text(&scene, "axes", "Time"));
    rs_pick last = fixture_pick(&scene, top_of(tallest(&scene, "stack")));
    cr_expect(last.rank == 14 && last.window.from > 9 * (rs_time)ITERATION);
    fixture_close(&scene);
}

Test(topology, pulses_and_lamps_can_be_picked)
{
    fixture scene;
    show(&scene, (program){{2, 1, 1}, 8, RS_NONE});
    place_playhead(&scene, 3 * ITERATION + (WORK + ITERATION) / 2);
    const rs_node *pulses = fixture_node(&scene, "pulses", RS_NODE_LINES);
    cr_assert(pulses && pulses->lines.count == 4);
    rs_pick pulse = fixture_pick(&scene, pulses->lines.items[1].to);
    cr_expect(pulse.kind == RS_PICK_MESSAGE && pulse.message.sent == 3 * ITERATION + WORK);
    const rs_node *lamps = fixture_node(&scene, "lamps", RS_NODE_BALLS);
    cr_assert_not_null(lamps);
    rs_description description = fixture_describe(&scene, fixture_pick(&scene, lamps->balls.items[0].at));
    cr_expect_str_eq(description.title, "MPI_Sendrecv");
    fixture_close(&scene);
}

Test(topology, a_cube_opens_at_the_slow_rank)
{
    static const char *const slices[][2] = {
        {"auto", "cut open at z = 1"}, {"y", "cut open at y = 2"},  {"x=0", "cut open at x = 0"},
        {"z-3", "cut open at z = 2"},  {"none", "topped by z = 3"},
    };
    fixture scene;
    show(&scene, (program){{4, 4, 4}, 2, 16 + 2 * 4 + 1});
    cr_expect_eq(fixture_pick(&scene, top_of(tallest(&scene, "columns"))).rank, 25);
    cr_expect_not_null(fixture_text(&scene, "layer numbers", "z = 0"));
    for (size_t index = 0; index < RS_COUNT(slices); index++) {
        cr_assert(rs_slice_read(&scene.view.arrangement.slice, slices[index][0], &(rs_error){0}));
        cr_expect_str_eq(rs_slice_name(scene.view.arrangement.slice).text, slices[index][0]);
        fixture_build(&scene);
        cr_expect_not_null(fixture_text(&scene, "layout", slices[index][1]), "%s", slices[index][0]);
        cr_expect_not_null(fixture_text(&scene, "call-out", "Rank 25 at (1, 2, 1)"));
    }
    fixture_close(&scene);
}

Test(topology, a_wrong_slice_is_refused)
{
    static const char *const texts[] = {"", "w", "x=", "x3", "x=3y", "none=1", "z=99999999999"};
    for (size_t index = 0; index < RS_COUNT(texts); index++)
        cr_expect_not(rs_slice_read(&(rs_slice){0}, texts[index], &(rs_error){0}), "%s", texts[index]);
}

Test(topology, without_a_grid_ranks_are_grouped_by_node)
{
    fixture scene;
    show(&scene, (program){{32, 1, 1}, 2, 13, .tree = true, .on_nodes = true});
    cr_expect_not_null(fixture_text(&scene, "layout", "Grouped by 6 nodes"));
    cr_expect_not_null(fixture_text(&scene, "call-out", "Rank 13 on node2"));
    cr_expect_not_null(fixture_text(&scene, "nodes", "node5"));
    scene.view.arrangement.layout = RS_PLACING_GRAPH;
    fixture_build(&scene);
    cr_expect_not_null(fixture_text(&scene, "layout", "Each rank near those it talks to"));
    fixture_close(&scene);
}

Test(topology, without_messages_it_says_so)
{
    fixture scene;
    show(&scene, (program){{1, 1, 1}, 2, .silent = true});
    cr_expect_not_null(fixture_text(&scene, "layout", "no point-to-point messages"));
    cr_expect_eq(fixture_node(&scene, "columns", RS_NODE_SOLIDS)->solids.count, 1);
    fixture_close(&scene);
}

Test(topology, the_graph_layout_keeps_peers_near_and_is_repeatable)
{
    fixture scene;
    show(&scene, (program){{1024, 1, 1}, 1, .tree = true});
    rs_query query = {RS_QUERY_PLAN, scene.view.bounds, &scene.ranks};
    rs_answer *one = rs_source_ask(scene.source, &query, NULL, &(rs_error){0});
    rs_answer *other = rs_source_ask(scene.source, &query, NULL, &(rs_error){0});
    const rs_floor_plan *plan = &one->plan;
    cr_assert_eq(plan->placing, RS_PLACING_GRAPH);
    cr_expect_arr_eq(plan->cells, other->plan.cells, plan->rank_count * sizeof *plan->cells);
    rs_map taken = RS_MAP_OF(bool);
    for (uint32_t rank = 0; rank < plan->rank_count; rank++)
        rs_map_insert(&taken, plan->cells[rank]);
    cr_expect_eq(taken.count, plan->rank_count);

    /* By chance, two cells of this disc are 16 apart. */
    int side = (int)plan->shape.sizes[1];
    double length = 0;
    for (const rs_plan_link *link = plan->links.items; link < plan->links.items + plan->links.count; link++) {
        div_t from = div((int)plan->cells[link->ranks[0]], side);
        div_t to = div((int)plan->cells[link->ranks[1]], side);
        length += hypot(from.quot - to.quot, from.rem - to.rem) / (double)plan->links.count;
    }
    cr_expect_lt(length, 3);
    rs_map_release(&taken);
    rs_answer_destroy(&one);
    rs_answer_destroy(&other);
    fixture_close(&scene);
}

Test(topology, metrics_give_height_and_colour)
{
    fixture scene;
    rs_arena arena = {0};
    show(&scene, (program){{4, 4, 1}, 2, 5});
    scene.view.bound[RS_CHANNEL_HEIGHT] = rs_binding_create("computing", &arena, &(rs_error){0});
    scene.view.bound[RS_CHANNEL_COLOR] = rs_binding_create("waiting", &arena, &(rs_error){0});
    scene.frame.legend = true;
    fixture_build(&scene);
    cr_expect_not_null(fixture_text(&scene, "axes", "Computing"));
    cr_expect_not_null(fixture_text(&scene, "legend", "Colour: Waiting, 0% to 100%"));
    rs_pick pick = fixture_pick(&scene, top_of(tallest(&scene, "columns")));
    cr_expect_eq(pick.rank, 5);
    cr_expect_str_eq(pick.notes[1].value, "90%");
    cr_expect_str_eq(pick.notes[2].name, "Waiting");
    fixture_close(&scene);
    rs_arena_release(&arena);
}
