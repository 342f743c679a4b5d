/* Calls that never returned, in the timeline and in space. */
#include <criterion/criterion.h>

#include "scenes/hangs.h"
#include "scenes/portrait.h"
#include "tests/scenes/fixture.h"
#include "tests/support/scratch.h"
#include "tests/support/script.h"

Test(hangs, a_hung_call_lasts_to_the_end_and_says_whom_it_waits_for)
{
    script run = script_begin(2);
    CALL(&run, 0, "MPI_Send", 0, 10 * RS_MICROSECOND, sending(1, 3, RS_BLOCKING));
    CALL(&run, 1, "MPI_Recv", 0, 20 * RS_MICROSECOND, receiving(0, 3, RS_BLOCKING));
    for (uint32_t rank = 0; rank < 2; rank++) {
        rs_time since = (1 + 9 * rank) * RS_MILLISECOND;
        script_enter(&run, rank, since, "MPI_Recv");
        script_event(&run, rank, since, (rs_event){.kind = RS_EVENT_EXPECT, .peer = 1 - rank, .tag = 4});
    }
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, 10 * RS_MILLISECOND});

    const rs_text *name = fixture_text(&self, "hangs at fault", "waits for rank 1");
    cr_assert(name && fixture_text(&self, "hangs at fault", "waits for rank 0") &&
              fixture_text(&self, "hangs at fault", "MPI_Recv"));
    rs_pick pick = rs_stage_pick(self.stage, name->anchor.x - 200, name->anchor.y);
    cr_assert(pick.kind == RS_PICK_HANG && pick.rank == 0);
    cr_expect(pick.window.from == RS_MILLISECOND && pick.window.to == 10 * RS_MILLISECOND);
    rs_description description = fixture_describe(&self, pick);
    cr_expect_str_eq(description.title, "Unfinished: MPI_Recv");
    cr_expect_str_eq(fact_of(&description, "Waits for"), "rank 1");
    cr_expect_str_eq(fact_of(&description, "Because"), "no message with tag 4 is on its way from rank 1");
    cr_expect_str_eq(fact_of(&description, "Deadlock"), "on cycle 1");

    /* Rank 1's call has no length, so it shows only beside the plot. */
    const rs_text *tag = fixture_text(&self, "hangs at fault", "waits for rank 0");
    pick = rs_stage_pick(self.stage, tag->anchor.x, tag->anchor.y);
    cr_expect(pick.kind == RS_PICK_HANG && pick.rank == 1);
    cr_expect_eq(rs_stage_pick(self.stage, tag->anchor.x - 40, tag->anchor.y).kind, RS_PICK_CALL);

    for (const rs_scene *const *scene =
             (const rs_scene *[]){&rs_scene_terrain, &rs_scene_topology, &rs_scene_scatter, NULL};
         *scene; scene++) {
        self.view.scene = *scene;
        fixture_build(&self);
        cr_expect_not_null(fixture_text(&self, "hung calls", "Ranks 0, 1 hang in MPI_Recv"), "%s", (*scene)->name);
        const rs_node *marks = fixture_node(&self, "hangs", RS_NODE_LINES);
        rs_point last = marks->lines.items[marks->lines.count - 1].from;
        pick = rs_stage_pick(self.stage, last.x, last.y);
        cr_expect(pick.kind == RS_PICK_HANG && pick.rank == 1, "%s", (*scene)->name);
    }
    fixture_close(&self);
    script_release(&run);
}

Test(hangs, a_rank_outside_mpi_that_all_wait_for_is_named_however_thin_its_row)
{
    enum { RANKS = 3000, CULPRIT = 1234 };
    script run = script_begin(RANKS);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        CALL(&run, rank, "MPI_Init", 0, RS_MILLISECOND);
        script_enter(&run, rank, 10 * RS_MILLISECOND, rank == CULPRIT ? "solve" : "MPI_Recv");
        if (rank != CULPRIT)
            script_event(&run, rank, 10 * RS_MILLISECOND, (rs_event){.kind = RS_EVENT_EXPECT, .peer = CULPRIT});
    }
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, 10 * RS_MILLISECOND});
    const rs_text *name = fixture_text(&self, "hangs at fault", "Rank 1234: solve");
    cr_assert(name && fixture_text(&self, "hangs", "MPI_Recv"));
    rs_pick pick = rs_stage_pick(self.stage, name->anchor.x, name->anchor.y + 4);
    cr_expect(pick.kind == RS_PICK_HANG && pick.rank == CULPRIT);
    cr_expect_str_eq(fixture_describe(&self, pick).title, "Outside MPI: solve");

    self.view.scene = &rs_scene_terrain;
    fixture_build(&self);
    name = fixture_text(&self, "hung calls", "Rank 1234 is outside MPI, in solve");
    cr_assert_not_null(name);
    cr_expect_eq(rs_stage_pick(self.stage, name->anchor.x, name->anchor.y).rank, CULPRIT);

    self.view.scene = &rs_scene_timeline;
    self.view.window.to = 5 * RS_MILLISECOND;
    fixture_build(&self);
    cr_expect_null(fixture_text(&self, "hangs", "MPI_Recv"));
    fixture_close(&self);
    script_release(&run);
}

Test(hangs, a_selected_call_shows_its_own_line_even_without_a_length)
{
    rs_error error = {0};
    rs_source *source = rs_source_open(RS_TESTS_FOLDER "/../assets/recordings/deadlock-before.rks",
                                       &(rs_store_options){.index_folder = scratch_path("indexes")}, NULL, &error);
    cr_assert_not_null(source);
    fixture self;
    fixture_show(&self, &rs_scene_timeline, source, (rs_window){0, rs_source_summary(source)->duration});
    rs_stage_parameters trace = {self.source, &self.ranks, self.asker, even_ruler};
    for (uint32_t rank = 0; rank < self.ranks.count; rank++) {
        rs_hang hang;
        cr_assert(rs_hangs_find(&trace, rs_hangs_ask(&trace), rank, rank, &hang));
        rs_pick pick = {RS_PICK_HANG, rank, hang.location, RS_NONE, hang.time.from, hang.time};
        rs_portrait portrait;
        rs_portrait_make(&portrait, &trace, &self.view, &pick);
        cr_assert_neq(portrait.place, RS_NONE, "rank %u", rank);
        rs_code_place place = rs_source_place(source, portrait.place);
        rs_place_label label = rs_label_place(place.file, place.first_line);
        rs_description description = fixture_describe(&self, pick);
        cr_expect_str_eq(fact_of(&description, "Called at"), label.text);
    }
    fixture_close(&self);
}
