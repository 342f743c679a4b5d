#include <criterion/criterion.h>
#include <math.h>

#include "tests/audio/bench.h"

static rs_sound_value measure(const bench *run, rs_sound_metric metric, double from_s, double to_s, double speed)
{
    rs_passage passage = {.from = from_s * 1e9, .to = to_s * 1e9, .speed = speed, .window = {0, BENCH_LENGTH}};
    rs_sound_value result;
    cr_assert(rs_sound_metric_measure(metric, &run->excerpt, &passage, &result));
    return result;
}

Test(metric, efficiency_does_not_ripple_with_four_iterations_a_second)
{
    bench *run = bench_create();
    for (size_t rank = 0; rank < BENCH_RANKS; rank++)
        for (size_t column = 0; column < BENCH_COLUMNS; column++)
            run->cells[rank][column].computing = column % 50 < 30 ? 1 : 0;
    for (int step = 100; step < 300; step++)
        cr_assert_float_eq(measure(run, RS_HEARD_EFFICIENCY, 0, step / 100.0, 1).value, 0.6, 0.005);
    cr_assert_float_eq(measure(run, RS_HEARD_EFFICIENCY, 0, 1.07, 0.01).value, 1, 1e-6, "slowly, phases are heard");
    free(run);
}

Test(metric, a_last_row_with_fewer_ranks_weighs_less)
{
    bench *run = bench_create();
    run->grid.query.rows = 6; /* five of three ranks, and one of one */
    for (size_t column = 0; column < BENCH_COLUMNS; column++)
        run->cells[5][column].computing = 0;
    cr_assert_float_eq(measure(run, RS_HEARD_EFFICIENCY, 2, 2, 1).value, 15.0 / 16, 1e-6);
    free(run);
}

Test(metric, a_trend_does_not_sag_at_the_window_s_edge)
{
    bench *run = bench_create();
    cr_assert_float_eq(measure(run, RS_HEARD_EFFICIENCY, 0, 0, 1).value, 1, 1e-6);
    cr_assert_float_eq(measure(run, RS_HEARD_EFFICIENCY, 4, 4, -1000).value, 1, 1e-6);
    rs_passage beyond = {.to = 9e9, .speed = 1, .window = {0, 10 * RS_SECOND}};
    cr_assert_not(rs_sound_metric_measure(RS_HEARD_EFFICIENCY, &run->excerpt, &beyond, &(rs_sound_value){0}));
    free(run);
}

Test(metric, imbalance_is_placed_at_the_culprits)
{
    bench *run = bench_create();
    bench_blame(run, 3, 0.3F);
    bench_blame(run, 15, 0.1F);
    rs_sound_value imbalance = measure(run, RS_HEARD_IMBALANCE, 2, 2, 1);
    cr_assert_float_eq(imbalance.value, 0.4, 1e-6);
    cr_assert_float_eq(imbalance.zones[0].share, 0.75, 1e-6);
    cr_assert_float_eq(imbalance.zones[0].place, 3.0 / 15, 1e-6);
    cr_assert(imbalance.zones[0].at_rank && imbalance.zones[0].rank == 3);
    cr_assert_float_eq(imbalance.zones[1].place, 1, 1e-6);
    cr_assert_eq(imbalance.zones[2].share, 0);
    free(run);
}

Test(metric, a_fault_that_changes_hands_travels_unless_collectives_lie_between)
{
    bench *run = bench_create();
    for (size_t column = 0; column < BENCH_COLUMNS; column++) {
        uint32_t rank = (uint32_t)column / 50;
        run->cells[rank][column].caused = 4;
        run->cells[rank][column].culprit = rank;
    }
    cr_expect_gt(measure(run, RS_HEARD_TRAVEL, 2, 2, 1).value, 0.9);
    for (size_t rank = 0; rank < BENCH_RANKS; rank++)
        for (size_t column = 0; column < BENCH_COLUMNS; column += 50)
            run->cells[rank][column].collectives = 1;
    for (int step = 100; step < 300; step += 7)
        cr_assert_eq(measure(run, RS_HEARD_TRAVEL, 0, step / 100.0, 1).value, 0);
    free(run);
}

Test(metric, an_event_counts_once_in_either_direction_though_grids_overlap)
{
    bench *run = bench_create();
    for (size_t rank = 0; rank < BENCH_RANKS; rank++)
        for (size_t column = 25; column < BENCH_COLUMNS; column += 50)
            run->cells[rank][column].collectives = 1;
    run->excerpt.grids[run->excerpt.count++] = &run->grid;
    double forward = 0;
    double backward = 0;
    for (int step = 0; step < 700; step++) {
        forward += measure(run, RS_HEARD_COLLECTIVES, step / 175.0, (step + 1) / 175.0, 1).value;
        backward += measure(run, RS_HEARD_COLLECTIVES, (step + 1) / 175.0, step / 175.0, -1).value;
    }
    cr_assert_float_eq(forward, 16, 1e-6);
    cr_assert_float_eq(backward, 16, 1e-6);
    cr_assert_float_eq(measure(run, RS_HEARD_COLLECTIVE_RATE, 2, 2, -2).value, 8, 0.1);
    free(run);
}
