/* The keys that go from event to event, and what the selection then says. */
#include <criterion/criterion.h>

#include "app/panels/actions.h"
#include "app/panels/search.h"
#include "tests/support/script.h"

enum { RANKS = 3, NEXT = RS_KEY_CONTROL | RS_KEY_RIGHT, PREVIOUS = RS_KEY_CONTROL | RS_KEY_LEFT };

static script runs[RS_RUNS];
static rs_desk *desk;

/* Rank 0 waits for a message that rank 1 sends late, and then all wait for rank 1 in a barrier. */
static void write_run(script *run, rs_time sent)
{
    const rs_time solved[RANKS] = {1000, sent, 3000};
    const rs_time arrived[RANKS] = {6000, 8000, 7000};
    *run = script_begin(RANKS);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        script_enter(run, rank, 0, "main");
        script_call(run, rank, "solve", (rs_window){100, solved[rank]}, NULL, 0);
        if (rank == 0)
            CALL(run, rank, "MPI_Recv", 1000, 5200, receiving(1, 7, RS_BLOCKING));
        else if (rank == 1)
            CALL(run, rank, "MPI_Send", sent, sent + 100, sending(0, 7, RS_BLOCKING));
        else
            script_event(run, rank, 3500, (rs_event){.kind = RS_EVENT_MARKER, .name = "phase \x1b two"});
        CALL(run, rank, "MPI_Barrier", arrived[rank], 8100,
             joining(RS_COLLECTIVE_BARRIER, rank, RANKS, RS_NONE, RS_BLOCKING));
        script_call(run, rank, "blink", (rs_window){9000, 9000}, NULL, 0);
        script_leave(run, rank, 10000, "main");
    }
    script_open(run, NULL);
}

static void open_desk(void)
{
    write_run(runs, 5000);
    desk = RS_NEW(rs_desk, 1);
    desk->source = runs->source;
    desk->ranks = &runs->ranks;
    desk->asking = (rs_asker_parameters){runs->source, .blocking = true};
    desk->view = rs_view_of(&rs_scene_timeline, (rs_window){0, 10000}, RANKS);
    rs_desk_open_stages(desk);
}

static void close_desk(void)
{
    rs_desk_close_stages(desk);
    free(desk->wants_copied);
    free(desk);
    script_release(runs);
}

TestSuite(finder, .init = open_desk, .fini = close_desk);

static void press(uint32_t key)
{
    if (!desk->search.open || !rs_search_press(desk, key))
        rs_action_press(desk, key);
    rs_desk_advance_finder(desk);
    cr_assert(desk->finder.count == 0 && !rs_asker_error(desk->asker));
}

static void search_for(const char *text, uint32_t key)
{
    press('/');
    snprintf(desk->search.text, sizeof desk->search.text, "%s", text);
    press(key);
}

/* Each of the parts, which end with null, must be in the selection's text. */
static void expect_parts(const char *const *parts)
{
    rs_action_run(desk, RS_ACTION_COPY_SELECTION);
    rs_desk_advance_finder(desk);
    cr_assert_not_null(desk->wants_copied);
    for (; *parts; parts++)
        cr_expect(strstr(desk->wants_copied, *parts), "'%s' is not in\n%s", *parts, desk->wants_copied);
}

#define EXPECT(...) expect_parts((const char *[]){__VA_ARGS__, NULL})

Test(finder, the_worst_wait_leads_to_the_sender_and_its_message_back)
{
    press('!');
    EXPECT("Waiting in MPI_Recv\nRank: 0\n", "Waits for: rank 1, which sent late in MPI_Send",
           "From rank 1: 8 B, tag 7", "in main");
    cr_expect(desk->view.selection.window.from == 1000 && desk->view.selection.window.to == 5000);
    press(RS_KEY_ENTER);
    EXPECT("MPI_Send\nRank: 1\n", "Inclusive: 100 ns", "To rank 0");
    press(RS_KEY_ENTER);
    EXPECT("Message of 8 B", "Tag: 7", "In flight: 200 ns", "Sender\nCall: MPI_Send", "Receiver\nCall: MPI_Recv");
    press(RS_KEY_ENTER);
    EXPECT("MPI_Recv\nRank: 0\n", "(95");
    press(RS_KEY_SHIFT | RS_KEY_ENTER);
    press(RS_KEY_ENTER);
    EXPECT("MPI_Send\nRank: 1\n");
}

Test(finder, the_worst_wait_keeps_to_the_visible_time_and_the_filter)
{
    snprintf(desk->view.filter, sizeof desk->view.filter, "region=MPI_Barrier\n");
    press('!');
    EXPECT("Waiting in MPI_Barrier\nRank: 0\n", "Last to arrive: rank 1", " on 2 ranks");
    press(RS_KEY_SHIFT | RS_KEY_ENTER);
    EXPECT("Collective: MPI_Barrier", "Members: 3", "First to arrive: rank 0");
    press(RS_KEY_ENTER);
    EXPECT("MPI_Barrier\nRank: 1\n");
    rs_view_show_window(&desk->view, (rs_window){8500, 9500});
    press('!');
    cr_expect(strstr(desk->notice, "No rank waits"));
}

Test(finder, steps_go_through_a_rank_and_stop_at_its_ends)
{
    static const rs_time starts[] = {0, 100, 5000, 5100, 8000, 8100};
    search_for("1", RS_KEY_ENTER);
    for (size_t step = 0; step < RS_COUNT(starts); step++) {
        press(NEXT);
        cr_expect(desk->view.selection.rank == 1 && desk->view.selection.window.from == starts[step], "step %zu", step);
    }
    for (size_t step = RS_COUNT(starts) - 1; step-- > 0;) {
        press(PREVIOUS);
        cr_expect_eq(desk->view.selection.window.from, starts[step]);
        cr_expect(desk->view.window.from <= starts[step] && starts[step] < desk->view.window.to);
    }
    press(PREVIOUS);
    cr_expect(strstr(desk->notice, "no earlier event"));
}

Test(finder, matches_are_gone_through_in_a_circle)
{
    press(RS_KEY_F3);
    cr_expect(strstr(desk->notice, "Search for something first"));
    search_for("send|recv", RS_KEY_ENTER);
    cr_expect_str_eq(desk->notice, "Match 1 of 2");
    press(RS_KEY_F3);
    EXPECT("MPI_Send\n");
    press(RS_KEY_F3);
    cr_expect(strstr(desk->notice, "back at the first"));
    press(RS_KEY_SHIFT | RS_KEY_F3);
    cr_expect(strstr(desk->notice, "Match 2 of 2"));
    search_for("solve", RS_KEY_CONTROL | RS_KEY_ENTER);
    EXPECT("solve\nRank: 1\n", "By length: number 1 of 3");
}

Test(finder, markers_and_calls_without_length_are_found_too)
{
    search_for("blink", RS_KEY_ENTER);
    press(RS_KEY_F3);
    EXPECT("blink\nRank: 1\n", "of 3");
    search_for("phase", RS_KEY_ENTER);
    EXPECT("Marker: phase ", "Rank: 2");
    cr_expect(desk->view.selection.time == 3500 && !strchr(desk->wants_copied, '\x1b'));
}

Test(finder, the_run_that_was_last_clicked_is_the_one_that_is_followed)
{
    script *second = &runs[RS_RUN_SECOND];
    write_run(second, 4000);
    rs_study study = {.source = second->source};
    rs_desk_close_stages(desk);
    desk->second = (rs_second_run){&study, .picked = true};
    rs_desk_open_stages(desk);
    desk->view.pairing.shift = 500;
    press('!');
    press(RS_KEY_ENTER);
    EXPECT("MPI_Send\nRank: 1\n");
    cr_expect(desk->view.selection.kind == RS_PICK_NOTHING && desk->view.pairing.selection.window.from == 4000);
    cr_expect_eq(desk->view.playback.playhead, 3500);
    search_for("send", RS_KEY_ENTER);
    cr_expect(rs_desk_focus(desk).pane == RS_PANE_MAIN && desk->view.selection.window.from == 5000);
    rs_desk_close_stages(desk);
    script_release(second);
}
