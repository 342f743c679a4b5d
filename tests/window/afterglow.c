/* Glows follow the sound, and stay calm whatever it does. */
#include <criterion/criterion.h>
#include <math.h>

#include "app/window/afterglow.h"

static const rs_time FRAME = 10 * RS_MILLISECOND;
static const rs_heard SILENCE = {0};

static float brightest(const rs_glows *glows)
{
    float most = 0;
    for (size_t index = 0; index < glows->count; index++)
        most = fmaxf(most, glows->items[index].brightness);
    return most;
}

Test(afterglow, a_cue_lights_up_when_it_is_heard_and_then_goes_out)
{
    rs_afterglow afterglow = {0};
    rs_glows glows;
    rs_afterglow_kindle(&afterglow, &(rs_cue){RS_CUE_MARKER, 77, 3, .strength = 1, .name = "solve"}, RS_SECOND);
    rs_afterglow_advance(&afterglow, &SILENCE, 0, RS_SECOND - FRAME, &glows);
    cr_assert_eq(brightest(&glows), 0);
    rs_afterglow_advance(&afterglow, &SILENCE, 0, RS_SECOND + 6 * FRAME, &glows);
    cr_assert_gt(brightest(&glows), 0.9);
    cr_assert(glows.items[0].kind == RS_GLOW_MARKER && glows.items[0].time == 77 && glows.items[0].rank == 3);
    cr_assert_str_eq(glows.items[0].name, "solve");
    rs_afterglow_advance(&afterglow, &SILENCE, 0, 4 * RS_SECOND, &glows);
    cr_assert_eq(glows.count, 0);
}

Test(afterglow, cues_that_come_three_times_a_second_or_oftener_do_not_flash)
{
    for (rs_time gap = FRAME; gap <= 33 * FRAME; gap += FRAME) {
        rs_afterglow afterglow = {0};
        rs_glows glows;
        for (rs_time clock = 0; clock < 4 * RS_SECOND; clock += FRAME) {
            if (clock % gap == 0)
                rs_afterglow_kindle(&afterglow, &(rs_cue){RS_CUE_COLLECTIVE, clock, RS_NONE, .strength = 1}, clock);
            rs_afterglow_advance(&afterglow, &SILENCE, clock, clock, &glows);
            cr_assert(clock < RS_SECOND || brightest(&glows) > 0.55);
            cr_assert_leq(glows.count, 6);
        }
    }
}

Test(afterglow, a_source_of_beating_eases_in_breathes_and_eases_out)
{
    rs_heard beating = {.sounding = true, .imbalance = 0.5F, .culprits = {{5, 0.9F}, {9, 0.01F}}, .culprit_count = 2};
    rs_afterglow afterglow = {0};
    rs_glows glows = {0};
    for (rs_time clock = FRAME; clock < 5 * RS_SECOND; clock += FRAME) {
        float before = brightest(&glows);
        bool sounds = clock < 4 * RS_SECOND;
        rs_afterglow_advance(&afterglow, sounds ? &beating : &SILENCE, clock, clock, &glows);
        cr_assert_lt(fabsf(brightest(&glows) - before), 0.05);
        cr_assert(!sounds || (glows.count == 1 && glows.items[0].rank == 5 && glows.items[0].time == clock));
    }
    cr_assert_eq(glows.count, 0);
}
