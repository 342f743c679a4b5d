#include <criterion/criterion.h>

#include "audio/sound_map.h"

Test(sound_map, curves_run_between_the_ends_and_stay_there)
{
    rs_sound_binding binding = {RS_HEARD_EFFICIENCY, 1, 100, RS_CURVE_LINEAR, 100, 400};
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 50.5), 250, 1e-9);
    binding.curve = RS_CURVE_EXPONENTIAL;
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 50.5), 200, 1e-9);
    binding.curve = RS_CURVE_LOGARITHMIC;
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 10), 250, 1e-9);
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 0), 100, 1e-9);
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 1e30), 400, 1e-9);
    cr_assert_eq(rs_sound_binding_apply(&(rs_sound_binding){.low = 7}, 3), 7);
}

Test(sound_map, a_solo_leaves_one_stream)
{
    rs_sound_choice choice;
    rs_error error;
    cr_assert(rs_sound_choose(&choice, "balance", "events", &error));
    cr_assert_eq(rs_sound_chosen(choice).stream_count, 1);
    cr_assert_str_eq(rs_sound_chosen(choice).streams->name, "events");
    cr_assert_eq(rs_sound_chosen((rs_sound_choice){0}).stream_count, 3);
}
