#include <criterion/criterion.h>

#include "app/window/moments.h"

static void move(rs_moments *moments, float x)
{
    rs_controls controls = rs_moments_newest(moments);
    controls.x = x;
    rs_moments_add(moments, &controls);
}

static void set_button(rs_moments *moments, bool down)
{
    rs_controls controls = rs_moments_newest(moments);
    controls.buttons[0] = down;
    rs_moments_add(moments, &controls);
}

static void happen(rs_moments *moments, uint32_t key, float notches)
{
    rs_controls controls = rs_moments_newest(moments);
    controls.key = key;
    controls.notches = notches;
    rs_moments_add(moments, &controls);
}

static void expect_queue(rs_moments *moments, const rs_controls *expected, size_t count)
{
    rs_controls taken;
    for (size_t index = 0; index < count; index++) {
        cr_assert(rs_moments_take(moments, &taken), "moment %zu is missing", index);
        cr_expect(taken.x == expected[index].x && taken.buttons[0] == expected[index].buttons[0] &&
                      taken.key == expected[index].key && taken.notches == expected[index].notches,
                  "moment %zu differs", index);
    }
    cr_expect_not(rs_moments_take(moments, &taken));
    rs_moments_release(moments);
}

Test(moments, a_drag_within_one_frame_keeps_where_it_began_and_ended)
{
    rs_moments moments = {0};
    move(&moments, 1);
    move(&moments, 2);
    set_button(&moments, true);
    move(&moments, 3);
    move(&moments, 4);
    set_button(&moments, false);
    move(&moments, 5);
    const rs_controls expected[] = {
        {.x = 2}, {.x = 2, .buttons = {true}}, {.x = 4, .buttons = {true}}, {.x = 4}, {.x = 5}};
    expect_queue(&moments, expected, RS_COUNT(expected));
}

Test(moments, equal_keys_never_merge)
{
    rs_moments moments = {0};
    happen(&moments, '+', 0);
    happen(&moments, '+', 0);
    move(&moments, 1);
    const rs_controls expected[] = {{.key = '+'}, {.key = '+'}, {.x = 1}};
    expect_queue(&moments, expected, RS_COUNT(expected));
}

Test(moments, wheel_turns_add_up_where_they_were_made)
{
    rs_moments moments = {0};
    happen(&moments, 0, 1);
    happen(&moments, 0, 2);
    move(&moments, 7);
    happen(&moments, 0, -1);
    const rs_controls expected[] = {{.notches = 3}, {.x = 7}, {.x = 7, .notches = -1}};
    expect_queue(&moments, expected, RS_COUNT(expected));
}

Test(moments, a_held_button_outlasts_the_queue_and_a_key_does_not)
{
    rs_moments moments = {0};
    rs_controls taken;
    set_button(&moments, true);
    happen(&moments, 'f', 0);
    while (rs_moments_take(&moments, &taken))
        continue;
    cr_expect(rs_moments_newest(&moments).buttons[0]);
    cr_expect_eq(rs_moments_newest(&moments).key, 0);
    rs_moments_release(&moments);
}
