/* Outliers, idle threads and loops, on traces written call by call. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "reduce/patterns/groups.h"
#include "tests/support/random.h"
#include "tests/support/script.h"

static const rs_time US = RS_MICROSECOND;

/* One location's calls, one after another. */
typedef struct writer {
    script *run;
    size_t location;
    rs_time now;
} writer;

static void call(writer *self, const char *region, rs_time microseconds)
{
    script_call(self->run, self->location, region, (rs_window){self->now, self->now + microseconds * US}, NULL, 0);
    self->now += microseconds * US;
}

static void enter(writer *self, const char *region)
{
    script_enter(self->run, self->location, self->now, region);
}

static void leave(writer *self, const char *region)
{
    script_leave(self->run, self->location, self->now, region);
}

static rs_answer *reduce(script *run, const char *module, const char *option, rs_time until)
{
    rs_query query = {RS_QUERY_MODULE, {0, until}};
    snprintf(query.option, sizeof query.option, "%s", option);
    snprintf(query.module, sizeof query.module, "%s", module);
    return script_ask(run, query);
}

static int64_t microseconds(const rs_answer *answer, size_t row, const char *column)
{
    return llround(rs_table_get(&answer->table, row, column).number * 1e6);
}

static int64_t integer(const rs_answer *answer, size_t row, const char *column)
{
    return rs_table_get(&answer->table, row, column).integer;
}

static const char *text(const rs_answer *answer, size_t row, const char *column)
{
    return rs_table_get(&answer->table, row, column).text;
}

Test(outliers, a_part_of_a_visit_is_named_and_a_step_of_all_ranks_is_none)
{
    script run = script_begin(4);
    writer out = {&run};
    for (out.location = 0; out.location < 4; out.location++) {
        out.now = 0;
        for (int iteration = 0; iteration < 200; iteration++) {
            enter(&out, "solve");
            out.now += (iteration == 50 ? 5000 : 1000) * US;
            call(&out, "pack", 20);
            out.now += (iteration == 120 && out.location == 2 ? 400 : 100) * US;
            call(&out, "unpack", 20);
            leave(&out, "solve");
        }
    }
    script_open(&run, NULL);
    rs_answer *answer = reduce(&run, "outliers", "", out.now + 300 * US);
    cr_assert_eq(answer->table.row_count, 1);
    cr_expect_eq(integer(answer, 0, "rank"), 2);
    cr_expect_str_eq(text(answer, 0, "region"), "solve");
    cr_expect_str_eq(text(answer, 0, "part"), "between pack and unpack");
    cr_expect_eq(microseconds(answer, 0, "start_s"), 120 * 1140 + 4000 + 1020);
    cr_expect_eq(microseconds(answer, 0, "excess_s"), 300);
    cr_expect_eq(integer(answer, 0, "visits"), 200);
    rs_answer_destroy(&answer);
    script_release(&run);
}

Test(outliers, a_long_visit_among_short_ones_is_judged_by_its_rhythm)
{
    script run = script_begin(1);
    writer out = {&run};
    for (int visit = 0; visit < 90; visit++) {
        call(&out, "work", visit == 45 ? 5200 : visit % 3 == 0 ? 4000 : 10);
        call(&out, "sum", 5);
    }
    script_open(&run, NULL);
    rs_answer *answer = reduce(&run, "outliers", "", out.now);
    cr_assert_eq(answer->table.row_count, 1);
    cr_expect_eq(microseconds(answer, 0, "typical_s"), 4000);
    rs_answer_destroy(&answer);
    script_release(&run);
}

Test(outliers, a_lone_visit_is_judged_against_other_ranks)
{
    script run = script_begin(5);
    for (size_t rank = 0; rank < 5; rank++)
        call(&(writer){&run, rank}, "read_input", rank == 3 ? 9000 : 1000);
    script_open(&run, NULL);
    rs_answer *answer = reduce(&run, "outliers", "", 9000 * US);
    cr_assert_eq(answer->table.row_count, 1);
    cr_expect_eq(integer(answer, 0, "rank"), 3);
    cr_expect_eq(microseconds(answer, 0, "typical_s"), 1000);
    rs_answer_destroy(&answer);
    script_release(&run);
}

static void write_parallel_region(writer *out, rs_time work)
{
    enter(out, "!$omp parallel @a.c:1");
    call(out, "!$omp for @a.c:2", work);
    call(out, "!$omp implicit barrier @a.c:3", 400 - work);
    leave(out, "!$omp parallel @a.c:1");
}

Test(threads, idle_time_goes_to_the_serial_and_the_unbalanced_region)
{
    script run = script_begin(1);
    writer main_thread = {&run};
    call(&main_thread, "serial", 500);
    write_parallel_region(&main_thread, 300);
    call(&main_thread, "MPI_Send", 100);
    write_parallel_region(&(writer){&run, script_add_thread(&run, 0), 500 * US}, 400);
    write_parallel_region(&(writer){&run, script_add_thread(&run, 0), 500 * US}, 150);
    call(&(writer){&run, script_add_thread(&run, 0)}, "device_kernel", 50);
    script_open(&run, NULL);

    rs_answer *answer = reduce(&run, "threads", "", 1000 * US);
    cr_assert_eq(answer->table.row_count, 1);
    cr_expect_eq(integer(answer, 0, "threads"), 3);
    cr_expect_eq(microseconds(answer, 0, "serial_s"), 2 * 600);
    cr_expect_eq(microseconds(answer, 0, "barrier_s"), 100 + 250);
    cr_expect_float_eq(rs_table_get(&answer->table, 0, "efficiency").number, (500.0 + 850) / (3 * 900), 1e-9);
    rs_answer_destroy(&answer);

    answer = reduce(&run, "threads", "by=region\n", 850 * US);
    cr_assert_eq(answer->table.row_count, 2);
    cr_expect_str_eq(text(answer, 0, "region"), "serial");
    cr_expect_str_eq(text(answer, 1, "region"), "!$omp parallel @a.c:1");
    cr_expect_eq(microseconds(answer, 1, "idle_s"), 50 + 200);
    rs_answer_destroy(&answer);
    script_release(&run);
}

static void write_loops(writer *out)
{
    call(out, "read_input", 900);
    call(out, "MPI_Bcast", 10);
    for (int iteration = 0; iteration < 30; iteration++) {
        call(out, "compute", 100);
        call(out, "MPI_Allreduce", 10);
        call(out, "dot", 20);
        call(out, "MPI_Allreduce", 10);
        for (int file = 0; iteration == 20 && file < 6; file++)
            call(out, "write_checkpoint", 50);
    }
    for (int iteration = 0; iteration < 12; iteration++) {
        call(out, "compute", 200);
        for (int neighbour = 0; neighbour < 2; neighbour++) {
            call(out, "MPI_Irecv", 5);
            call(out, "MPI_Isend", 5);
        }
        call(out, "MPI_Waitall", 30);
    }
    call(out, "write_output", 700);
}

Test(phases, two_loops_that_share_a_call_follow_a_set_up)
{
    script run = script_begin(1);
    writer out = {&run};
    write_loops(&out);
    script_open(&run, NULL);
    rs_answer *answer = reduce(&run, "phases", "by=phase\n", out.now);
    cr_assert_eq(answer->table.row_count, 2);
    cr_expect_eq(integer(answer, 0, "iterations"), 30);
    cr_expect_eq(microseconds(answer, 0, "time_s"), 910);
    cr_expect_eq(microseconds(answer, 0, "duration_s"), 30 * 140 + 300);
    cr_expect_str_eq(text(answer, 0, "calls"), "compute, 2 MPI_Allreduce, dot");
    cr_expect_eq(integer(answer, 1, "iterations"), 12);
    cr_expect_eq(microseconds(answer, 1, "period_s"), 250);
    rs_answer_destroy(&answer);
    script_release(&run);
}

Test(phases, an_outer_loop_is_preferred_to_the_short_loops_in_it)
{
    script run = script_begin(1);
    writer out = {&run};
    for (int step = 0; step < 7; step++) {
        for (int inner = 0; inner < 20; inner++)
            call(&out, "smooth", 50);
        for (int inner = 0; inner < 10 + step; inner++)
            call(&out, "MPI_Test", 60);
        call(&out, "MPI_Barrier", 10);
    }
    script_open(&run, NULL);
    rs_answer *answer = reduce(&run, "phases", "", out.now);
    cr_assert_eq(answer->table.row_count, 7);
    cr_expect_eq(microseconds(answer, 1, "time_s"), 1610);
    rs_answer_destroy(&answer);
    script_release(&run);
}

Test(groups, planted_clouds_and_one_stray_point_are_found)
{
    enum { POINTS = 30000, STRAY = 12345 };
    uint64_t seed = 7;
    rs_point *points = RS_NEW(rs_point, POINTS);
    for (uint32_t point = 0; point < POINTS; point++) {
        for (size_t feature = 0; feature < RS_FEATURE_LIMIT; feature++)
            points[point].features[feature] = 0.3F + (float)random_below(&seed, 1000) / 10000;
        points[point].features[2] += point % 4 == 0 ? 0.2F : 0;
    }
    points[STRAY].features[9] = 0.5F;
    uint8_t *group_of = RS_NEW(uint8_t, POINTS);
    rs_groups groups = rs_groups_find(points, POINTS, 0.05F, group_of);
    cr_assert_eq(groups.count, 3);
    cr_expect_eq(groups.items[2].representative, STRAY);
    uint32_t misplaced = 0;
    for (uint32_t point = 0; point < POINTS; point++)
        misplaced += group_of[point] != (point == STRAY ? 2 : point % 4 == 0);
    cr_expect_eq(misplaced, 0);
    free(group_of);
    free(points);
}
