#include <criterion/criterion.h>

#include "scenes/canvas.h"
#include "scenes/ticks.h"
#include "tests/scenes/fixture.h"

Test(ticks, are_round)
{
    rs_time_ticks ticks = rs_time_ticks_of((rs_window){1234567, 9876543}, 10);
    cr_assert_eq(ticks.step, RS_MILLISECOND);
    cr_assert_str_eq(rs_time_ticks_label(&ticks, ticks.first).text, "2 ms");
    cr_assert_eq(rs_rank_step(100, 4096), 128);
    cr_assert_eq(rs_rank_step(30, 100), 50);
}

Test(ticks, tell_nanoseconds_apart_late_in_a_run)
{
    rs_time late = 50 * RS_SECOND;
    rs_time_ticks ticks = rs_time_ticks_of((rs_window){late + 3, late + 13}, 100);
    cr_assert_eq(ticks.step, 1);
    cr_assert_str_eq(rs_time_ticks_label(&ticks, ticks.first).text, "50.000000003 s");
}

Test(ticks, a_share_does_not_round_to_nothing)
{
    cr_assert_str_eq(rs_label_share(0.29).text, "29%");
    cr_assert_str_eq(rs_label_share(0.042).text, "4.2%");
    cr_assert_str_eq(rs_label_share(0.997).text, "99.7%");
    cr_assert_str_eq(rs_label_share(1e-7).text, "under 0.01%");
}

Test(names, are_made_printable_and_cut_between_characters)
{
    char clean[16];
    rs_name_clean(clean, sizeof clean, "a\033b\xff%s");
    cr_assert_str_eq(clean, "a\uFFFDb\uFFFD%s");
    rs_name_clean(clean, sizeof clean, "aµµµµµµµµµµ");
    cr_assert_str_eq(clean, "aµµµµµ…");
}

Test(names, are_shortened_to_their_room_or_left_out)
{
    rs_canvas canvas = {.ruler = even_ruler};
    rs_font_style style = {.size = 20};
    cr_assert_str_eq(rs_canvas_fit(&canvas, "MPI_Allreduce", style, 150), "MPI_Allreduce");
    cr_assert_str_eq(rs_canvas_fit(&canvas, "MPI_Allreduce", style, 90), "MPI_All…");
    cr_assert_str_eq(rs_canvas_fit(&canvas, "MPI_Allreduce", style, 30), "");
    rs_canvas_release(&canvas);
}

Test(palette, a_cell_of_one_state_has_that_colour_unless_it_is_hidden)
{
    const rs_palette *palette = rs_palette_of(RS_THEME_DARK);
    rs_color shown = rs_palette_cell(palette, 0, &(rs_cell){.waiting = 1});
    rs_color hidden = rs_palette_cell(palette, 1U << RS_STATE_WAITING, &(rs_cell){.waiting = 1});
    cr_assert_arr_eq(&shown, &palette->states[RS_STATE_WAITING], sizeof shown);
    cr_assert_arr_eq(&hidden, &palette->muted, sizeof hidden);
    cr_assert_eq(rs_palette_cell(palette, 0, &(rs_cell){0}).alpha, 0);
}
