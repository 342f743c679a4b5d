#include <criterion/criterion.h>

#include "scenes/space/orbit.h"
#include "tests/scenes/fixture.h"

/* The first pick of that kind along the node's lines, which must have a note if one is wanted. */
static rs_pick pick_along(const fixture *self, const char *name, rs_pick_kind kind, bool noted)
{
    const rs_node *node = fixture_node(self, name, RS_NODE_LINES);
    cr_assert_not_null(node, "%s", name);
    for (size_t index = node->lines.count; index-- > 0;) {
        rs_pick pick = fixture_pick(self, node->lines.items[index].from);
        if (pick.kind == kind && (!noted || *pick.notes[0].name))
            return pick;
    }
    return (rs_pick){0};
}

static rs_answer *ask(const fixture *self, rs_query query)
{
    query.ranks = &self->ranks;
    query.count = self->ranks.count;
    query.window = self->view.bounds;
    rs_answer *answer = rs_source_ask(self->source, &query, NULL, &(rs_error){0});
    cr_assert_not_null(answer);
    return answer;
}

Test(tunnel, holds_six_iterations_and_names_the_slow_rank)
{
    fixture self;
    fixture_open(&self, &rs_scene_tunnel, "16 40 slow=3:50");
    cr_expect(fixture_text(&self, "summary", "6 collectives"));
    cr_expect(fixture_text(&self, "summary", "384 messages"));
    cr_expect(fixture_text(&self, "ring names", "MPI_Allreduce"));
    cr_expect(fixture_text(&self, "call-out", "Rank 3 "));
    rs_pick pick = fixture_pick(&self, fixture_node(&self, "rank at fault", RS_NODE_LINES)->lines.items[1].from);
    cr_expect(pick.kind == RS_PICK_CALL && pick.rank == 3);
    fixture_close(&self);
}

Test(tunnel, picks_messages_and_rings)
{
    fixture self;
    fixture_open(&self, &rs_scene_tunnel, "16 40 slow=3:50");
    rs_pick message = pick_along(&self, "chords", RS_PICK_MESSAGE, false);
    cr_assert_eq(message.kind, RS_PICK_MESSAGE);
    cr_expect(message.message.bytes > 0 && message.message.received > message.message.sent);

    self.view.selection = pick_along(&self, "rings", RS_PICK_CALL, true);
    rs_description ring = fixture_describe(&self, self.view.selection);
    cr_expect_str_eq(ring.title, "Waiting in MPI_Allreduce");
    cr_expect_str_eq(fact_of(&ring, "Collective of"), "16 of the visible ranks");
    self.frame.playhead = true;
    fixture_build(&self);
    cr_expect(fixture_node(&self, "picked threads", RS_NODE_LINES));
    fixture_close(&self);
}

Test(tunnel, scrolls_on_the_same_answer)
{
    enum { FRAMES = 120, FRAMES_AN_ITERATION = 15, ITERATIONS = 40 };
    fixture self;
    fixture_open(&self, &rs_scene_tunnel, "16 40 slow=0:0");
    self.frame.playhead = self.frame.moving = true;
    rs_time step = (self.view.bounds.to - self.view.bounds.from) / ITERATIONS / FRAMES_AN_ITERATION;
    uint64_t stamp = 0;
    float across = 0;
    int changes = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        rs_view_seek(&self.view, self.view.playback.playhead + step);
        fixture_build(&self);
        const rs_node *wall = fixture_node(&self, "wall", RS_NODE_SKIN);
        changes += wall->image.stamp != stamp;
        cr_expect_neq(wall->skin.items[0].across, across);
        stamp = wall->image.stamp;
        across = wall->skin.items[0].across;
    }
    cr_expect(changes >= 2 && changes <= FRAMES / FRAMES_AN_ITERATION, "%d", changes);
    cr_expect_null(fixture_node(&self, "rank at fault", RS_NODE_LINES));
    fixture_close(&self);
}

Test(tunnel, zooms_from_what_is_in_sight_and_opens_to_the_side)
{
    fixture self;
    fixture_open(&self, &rs_scene_tunnel, "16 40");
    fixture_input(&self, (rs_input){RS_INPUT_WHEEL, 640, 360, .notches = 3, .alternate = true});
    cr_expect(fixture_text(&self, "summary", "2 collectives"));

    size_t whole = fixture_node(&self, "wall", RS_NODE_SKIN)->skin.count;
    rs_view_look_from(&self.view, RS_VIEW_SIDE);
    rs_view_advance(&self.view, 10 * RS_SECOND);
    fixture_build(&self);
    size_t cut = fixture_node(&self, "wall", RS_NODE_SKIN)->skin.count;
    cr_expect(cut > whole / 3 && cut < 2 * whole / 3);
    fixture_close(&self);
}

Test(tunnel, a_still_picture_shows_a_single_delay)
{
    fixture self;
    fixture_open(&self, &rs_scene_tunnel, "16 40 spike=9:25:900000");
    cr_expect(fixture_text(&self, "worst abnormal", "Rank 9"));
    fixture_close(&self);
}

Test(tunnel, relief_rises_at_the_rank_that_has_the_most)
{
    fixture self;
    rs_arena arena = {0};
    fixture_open(&self, &rs_scene_tunnel, "16 40 slow=7:50");
    self.view.bound[RS_CHANNEL_HEIGHT] = rs_binding_create("caused", &arena, &(rs_error){0});
    fixture_build(&self);
    /* Rank 7 is at the top, where the ceiling then comes down. */
    const rs_node *rail = fixture_node(&self, "rank at fault", RS_NODE_LINES);
    float lowest = INFINITY;
    for (size_t index = 0; index < rail->lines.count; index++)
        lowest = fminf(lowest, rail->lines.items[index].from.y);
    cr_expect_lt(lowest, 0.43F);
    rs_pick pick = pick_along(&self, "rank at fault", RS_PICK_CALL, true);
    cr_expect_eq(pick.kind, RS_PICK_CALL);
    fixture_close(&self);
    rs_arena_release(&arena);
}

Test(tunnel, bundles_hold_every_message_and_keep_its_distance)
{
    enum { LIMIT = 200 };
    fixture self;
    fixture_open(&self, &rs_scene_tunnel, "64 4");
    rs_answer *all = ask(&self, (rs_query){RS_QUERY_CHORDS, .limit = UINT16_MAX});
    rs_answer *few = ask(&self, (rs_query){RS_QUERY_CHORDS, .limit = LIMIT, .ranks_a_row = 1, .columns = 2});
    cr_assert(!all->truncated && few->truncated && !few->estimated);
    cr_expect(few->bundles.count > 0 && few->bundles.count <= LIMIT);
    double messages = 0;
    for (const rs_bundle *bundle = few->bundles.items; bundle < few->bundles.items + few->bundles.count; bundle++) {
        messages += bundle->messages;
        int distance = abs((int)bundle->senders.first - (int)bundle->receivers.first);
        cr_expect(distance == 1 || distance == 7 || distance == 8 || distance == 56, "%d", distance);
    }
    cr_expect_eq(messages, (double)all->messages.count);
    rs_answer_destroy(&all);
    rs_answer_destroy(&few);
    fixture_close(&self);
}

Test(tunnel, collectives_are_listed_once_or_not_at_all)
{
    fixture self;
    fixture_open(&self, &rs_scene_tunnel, "64 4");
    rs_answer *all = ask(&self, (rs_query){RS_QUERY_COLLECTIVES, .limit = 4});
    cr_assert_eq(all->collectives.count, 4);
    for (size_t index = 0; index < all->collectives.count; index++) {
        const rs_collective *collective = &all->collectives.items[index];
        cr_expect(collective->members == 64 && collective->sectors == UINT64_MAX);
        cr_expect_lt(collective->first_entered, collective->last_entered);
    }
    rs_answer *few = ask(&self, (rs_query){RS_QUERY_COLLECTIVES, .limit = 3});
    cr_expect(few->truncated && few->collectives.count == 0);
    rs_answer_destroy(&all);
    rs_answer_destroy(&few);
    fixture_close(&self);
}
