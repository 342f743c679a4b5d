/* Colours of the user's own for functions and groups. */
#include <criterion/criterion.h>
#include <string.h>

#include "scenes/tour/notation.h"
#include "tests/scenes/fixture.h"

enum { GREEN = 5, PINK = 10, CALLS = 20000 };

static void dye(fixture *self, const char *text)
{
    rs_error error = {0};
    cr_assert(rs_colors_read(&self->view.theme, &self->view.dyes, text, &error), "%s", error.message);
    fixture_build(self);
}

static rs_color pixel(const fixture *self, float share)
{
    const rs_image *image = &fixture_node(self, "grid", RS_NODE_IMAGE)->image;
    return image->pixels[(size_t)(share * (float)image->width)];
}

static void expect_near(rs_color one, rs_color other)
{
    cr_assert(abs(one.red - other.red) + abs(one.green - other.green) + abs(one.blue - other.blue) <= 24,
              "%d %d %d is not %d %d %d", one.red, one.green, one.blue, other.red, other.green, other.blue);
}

Test(dyes, show_in_calls_far_narrower_than_a_pixel_and_the_last_that_matches_counts)
{
    static const char *const quarters[][2] = {{"pack", "pack"}, {"pack", "pick"}, {"pick", "pick"}, {"work", "work"}};
    script run = script_begin(1);
    for (rs_time call = 0; call < CALLS; call++)
        script_call(&run, 0, quarters[call * 4 / CALLS][call % 2], (rs_window){call * 10, call * 10 + 10}, NULL, 0);
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, (rs_time)CALLS * 10});
    rs_color usual = pixel(&self, 0.9F);
    rs_color green = rs_paint_color(GREEN, RS_THEME_DARK);
    rs_color pink = rs_paint_color(PINK, RS_THEME_DARK);
    dye(&self, "region:p*=green,region:absent=red,region:pick=pink");
    expect_near(pixel(&self, 0.1F), green);
    expect_near(pixel(&self, 0.4F), rs_color_mix(green, pink, 0.5F));
    expect_near(pixel(&self, 0.6F), pink);
    expect_near(pixel(&self, 0.9F), usual);
    self.frame.legend = true;
    fixture_build(&self);
    cr_assert(fixture_text(&self, "legend", "pick") && !fixture_text(&self, "legend", "absent"));

    rs_view_show_window(&self.view, (rs_window){0, 100});
    fixture_build(&self);
    expect_near(fixture_node(&self, "spans", RS_NODE_BLOCKS)->blocks.items->color, green);
    self.view.scene = rs_scene_find("functions", &(rs_error){0});
    fixture_build(&self);
    rs_point name = fixture_words(&self, "chart", "pack");
    expect_near(rs_stage_pick(self.stage, name.x, name.y).color, green);
    fixture_close(&self);
    script_release(&run);
}

Test(dyes, leave_the_waiting_its_colour)
{
    script run = script_begin(2);
    CALL(&run, 0, "MPI_Recv", 0, 100000, receiving(1, 0, 0));
    CALL(&run, 1, "MPI_Send", 50000, 100000, sending(0, 0, 0));
    fixture self;
    fixture_show_script(&self, &run, (rs_window){0, 100000});
    dye(&self, "group:MPI*=green");
    expect_near(pixel(&self, 0.2F), rs_palette_of(RS_THEME_DARK)->states[RS_STATE_WAITING]);
    expect_near(pixel(&self, 0.8F), rs_paint_color(GREEN, RS_THEME_DARK));
    self.view.dyes = (rs_dyes){0};
    dye(&self, "region:MPI_Recv=pink,group:MPI*=green");
    expect_near(pixel(&self, 0.8F), rs_paint_color(PINK, RS_THEME_DARK));
    fixture_close(&self);
    script_release(&run);
}

Test(dyes, mistakes_are_refused)
{
    static const char too_many[] =
        "group:1=red,group:2=red,group:3=red,group:4=red,group:5=red,group:6=red,group:7=red,group:8=red,group:9=red";
    static const char *const wrong[] = {"region:f", "region:=red", "region:f=gren", "MPI_Send=red", too_many};
    for (size_t index = 0; index < RS_COUNT(wrong); index++) {
        rs_error error = {0};
        cr_assert(!rs_colors_read(&(rs_theme){0}, &(rs_dyes){0}, wrong[index], &error) && error.kind == RS_ERROR_USAGE,
                  "%s", wrong[index]);
    }
}
