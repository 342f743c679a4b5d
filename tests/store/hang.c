/* Unfinished runs that are too large, or too uncertain, to stage with a real MPI. */
#include <criterion/criterion.h>

#include "reduce/hang/standstill.h"
#include "reduce/hang/whereabouts.h"
#include "tests/support/script.h"

static void hang_in(script *run, size_t location, const char *function, rs_event event)
{
    script_enter(run, location, 100, function);
    script_event(run, location, 100, event);
}

static rs_event expecting(uint32_t peer)
{
    return (rs_event){.kind = RS_EVENT_EXPECT, .peer = peer, .communicator = WORLD};
}

static rs_event meeting(uint32_t position, uint32_t members)
{
    return joining(RS_COLLECTIVE_ALL_TO_ALL, position, members, RS_NONE, RS_BLOCKING);
}

static rs_standstill conclude(script *run)
{
    rs_index *index = script_index(run);
    rs_standstill standstill = rs_standstill_find(index);
    rs_index_destroy(&index);
    script_release(run);
    return standstill;
}

Test(hang, long_lists_are_cut_and_the_cycle_stays_whole)
{
    enum { HALF = 3000 };
    script run = script_begin(2 * HALF);
    for (uint32_t rank = 0; rank < HALF; rank++) {
        hang_in(&run, rank, "MPI_Allreduce", meeting(rank, 2 * HALF));
        hang_in(&run, HALF + rank, "MPI_Recv", expecting(rank));
    }
    rs_standstill standstill = conclude(&run);
    cr_assert_eq(standstill.calls.count, 2 * HALF);
    size_t on_cycle = 0;
    for (size_t call = 0; call < standstill.calls.count; call++)
        on_cycle += standstill.calls.items[call].cycle == 1;
    cr_expect_eq(on_cycle, 2 * HALF);
    const rs_unfinished_call *first = &standstill.calls.items[0];
    cr_expect(first->awaited == HALF && first->waits_for.count < HALF && first->waits_for.items[0] == HALF);
    rs_standstill_release(&standstill);
}

Test(hang, different_collectives_wait_for_each_other)
{
    script run = script_begin(2);
    hang_in(&run, 0, "MPI_Barrier", meeting(0, 2));
    hang_in(&run, 1, "MPI_Allreduce", meeting(1, 2));
    rs_standstill standstill = conclude(&run);
    cr_expect_str_eq(standstill.calls.items[0].reason, "rank 1 called MPI_Allreduce instead");
    cr_expect(standstill.calls.items[0].cycle == 1 && standstill.calls.items[1].cycle == 1);
    rs_standstill_release(&standstill);
}

Test(hang, a_rank_can_wait_for_itself_but_not_through_a_wildcard)
{
    script run = script_begin(2);
    hang_in(&run, 0, "MPI_Recv", expecting(RS_NONE));
    hang_in(&run, 1, "MPI_Recv", expecting(1));
    rs_standstill standstill = conclude(&run);
    cr_expect(standstill.calls.items[0].cycle == 0 && standstill.calls.items[1].cycle == 1);
    cr_expect_eq(standstill.calls.items[0].awaited, 1);
    rs_standstill_release(&standstill);
}

Test(hang, members_are_known_from_earlier_collectives_or_counted_as_unnamed)
{
    script run = script_begin(5);
    for (uint32_t rank = 0; rank < 4; rank += 3)
        CALL(&run, rank, "MPI_Allreduce", 0, 10, meeting(rank / 3, 3));
    hang_in(&run, 0, "MPI_Allreduce", meeting(0, 3));
    rs_standstill standstill = conclude(&run);
    const rs_unfinished_call *call = &standstill.calls.items[0];
    cr_expect(call->waits_for.count == 1 && call->waits_for.items[0] == 3 && call->awaited == 2);
    cr_expect(standstill.waited_for[3] && !standstill.waited_for[1]);
    rs_standstill_release(&standstill);
}

Test(hang, the_last_call_is_found_behind_any_number_of_visits)
{
    enum { RANKS = 12, STRIDE = 397 };
    script run = script_begin(RANKS);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        uint32_t last = rank % 4 * STRIDE;
        for (uint32_t visit = 0; visit <= last + rank / 4 * 3 * STRIDE; visit++) {
            const char *name = visit < last ? "MPI_Test" : visit == last ? "MPI_Wait" : "work";
            script_enter(&run, rank, 2 * (rs_time)visit, name);
            script_leave(&run, rank, 2 * (rs_time)visit + 1, name);
        }
    }
    rs_index *index = script_index(&run);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        rs_last_call last = rs_last_call_find(index, rank);
        cr_assert_neq(last.region, RS_NONE, "rank %u", rank);
        cr_expect_str_eq(rs_index_region(index, last.region).name, "MPI_Wait");
    }
    rs_index_destroy(&index);
    script_release(&run);
}
