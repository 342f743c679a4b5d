#include <criterion/criterion.h>

#include "audio/tempo.h"
#include "tests/support/halo.h"

static double seconds_to_play(const halo *run, rs_window window)
{
    return rs_seconds(window.to - window.from) / rs_tempo_default(run->source, &run->ranks, window);
}

Test(tempo, plays_four_iterations_a_second)
{
    halo run = halo_open("8 200 slow=1:80");
    double seconds = seconds_to_play(&run, run.work);
    cr_assert_float_eq(seconds, 50, 2.5);
    rs_source_destroy(&run.source);
}

Test(tempo, has_bounds_for_few_iterations_and_for_none)
{
    halo run = halo_open("4 10");
    double few = seconds_to_play(&run, run.work);
    double none = seconds_to_play(&run, (rs_window){0, run.work.from});
    cr_assert_float_eq(few, 4, 1e-9);
    cr_assert_float_eq(none, RS_OVERVIEW_SECONDS, 1e-9);
    cr_assert_gt(rs_tempo_default(run.source, &run.ranks, (rs_window){5, 5}), 0);
    rs_source_destroy(&run.source);
}
