/* Call stacks as they come in real traces, seen through the profile. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/support/script.h"

typedef struct expected_row {
    const char *region;
    int64_t calls;
    rs_time inclusive;
    rs_time exclusive;
} expected_row;

static rs_time nanoseconds(const rs_table *table, size_t row, const char *column)
{
    return llround(rs_table_get(table, row, column).number * 1e9);
}

static void expect_profile(script *run, rs_window window, const expected_row *rows, size_t count)
{
    rs_answer *answer = script_ask(run, (rs_query){RS_QUERY_MODULE, window, .module = "profile"});
    cr_assert_eq(answer->table.row_count, count);
    for (size_t row = 0; row < count; row++) {
        cr_expect_str_eq(rs_table_get(&answer->table, row, "region").text, rows[row].region);
        cr_expect_eq(rs_table_get(&answer->table, row, "calls").integer, rows[row].calls, "%s", rows[row].region);
        cr_expect_eq(nanoseconds(&answer->table, row, "inclusive_s"), rows[row].inclusive, "%s", rows[row].region);
        cr_expect_eq(nanoseconds(&answer->table, row, "exclusive_s"), rows[row].exclusive, "%s", rows[row].region);
    }
    rs_answer_destroy(&answer);
}

Test(visits, recursion_counts_once_and_a_window_clips)
{
    script run = script_begin(1);
    script_enter(&run, 0, 1000, "solve");
    script_enter(&run, 0, 1010, " solve ");
    script_call(&run, 0, "kernel", (rs_window){1020, 1050}, NULL, 0);
    script_leave(&run, 0, 1060, "solve");
    script_call(&run, 0, "instant", (rs_window){1100, 1100}, NULL, 0);
    script_leave(&run, 0, 1100, "solve");
    script_open(&run, NULL);
    expect_profile(&run, (rs_window){0, 100},
                   (expected_row[]){{"solve", 2, 100, 70}, {"kernel", 1, 30, 30}, {"instant", 1}}, 3);
    expect_profile(&run, (rs_window){30, 55}, (expected_row[]){{"kernel", 1, 20, 20}, {"solve", 2, 25, 5}}, 2);
    expect_profile(&run, (rs_window){60, 70}, (expected_row[]){{"solve", 1, 10, 10}}, 1);
    script_release(&run);
}

Test(visits, overlapping_unclosed_and_stray_ones_keep_their_times_and_are_counted)
{
    script run = script_begin(1);
    script_enter(&run, 0, 0, "early");
    script_enter(&run, 0, 10, "late");
    script_leave(&run, 0, 25, "early");
    script_leave(&run, 0, 26, "stray");
    script_enter(&run, 0, 30, "open");
    script_leave(&run, 0, 40, "late");
    script_event(&run, 0, 100, (rs_event){.kind = RS_EVENT_OTHER});
    script_open(&run, NULL);
    expect_profile(&run, (rs_window){0, 100},
                   (expected_row[]){{"open", 1, 70, 70}, {"late", 1, 30, 20}, {"early", 1, 25, 10}}, 3);
    const uint64_t *problems = rs_source_summary(run.source)->problems;
    cr_expect_eq(problems[RS_PROBLEM_OVERLAPPING_VISITS], 2);
    cr_expect_eq(problems[RS_PROBLEM_STRAY_LEAVES], 1);
    cr_expect_eq(problems[RS_PROBLEM_UNCLOSED_VISITS], 1);
    script_release(&run);
}

Test(visits, useful_time_leaves_out_mpi_the_tracer_and_other_threads)
{
    script run = script_begin(1);
    script_call(&run, script_add_thread(&run, 0), "MPI_Test", (rs_window){0, 200}, NULL, 0);
    script_call(&run, 0, "MPI_Test", (rs_window){10, 30}, NULL, 0);
    script_event(&run, 0, 40, (rs_event){.kind = RS_EVENT_FLUSH, .count = 15});
    script_event(&run, 0, 110, (rs_event){.kind = RS_EVENT_OTHER});
    script_open(&run, NULL);
    rs_answer *answer = script_ask(&run, (rs_query){RS_QUERY_MODULE, {0, 200}, .module = "ranks"});
    cr_expect_eq(nanoseconds(&answer->table, 0, "useful_s"), 65);
    cr_expect_eq(nanoseconds(&answer->table, 0, "mpi_s"), 20);
    rs_answer_destroy(&answer);
    script_release(&run);
}
