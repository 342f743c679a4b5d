#include <criterion/criterion.h>
#include <string.h>

#include "scenes/scatter/clusters.h"
#include "tests/scenes/fixture.h"

static size_t pixels_unlike(const rs_image *image, rs_color color)
{
    size_t count = 0;
    for (size_t index = 0; index < (size_t)image->width * image->height; index++)
        count += memcmp(&image->pixels[index], &color, sizeof color) != 0;
    return count;
}

Test(sifting, one_highlighted_call_among_many_stays_in_sight)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "4 4000 slow=0:0 spike=2:1500:250000");
    rs_color muted = rs_palette_of(RS_THEME_DARK)->muted;
    rs_query query = {RS_QUERY_ABNORMAL, self.view.window, &self.ranks, .count = 4,
                      .rows = 1,         .columns = 1,     .limit = 1};
    rs_answer *worst = rs_source_ask(self.source, &query, NULL, &(rs_error){0});
    rs_window time = worst->oddities.items[0].time;
    snprintf(self.view.highlight, sizeof self.view.highlight, "region=compute\nduration>=%lldns\n",
             (long long)(time.to - time.from));
    rs_answer_destroy(&worst);
    fixture_build(&self);
    const rs_image *image = &fixture_node(&self, "grid", RS_NODE_IMAGE)->image;
    cr_assert_lt(time.to - time.from, (self.view.window.to - self.view.window.from) / image->width);
    size_t lit = pixels_unlike(image, muted);
    cr_assert(lit >= 3 && lit <= 4, "%zu pixels", lit);
    fixture_close(&self);
}

static void show_all(fixture *self, const rs_scene *const *scenes)
{
    for (const rs_scene *const *scene = scenes; *scene; scene++) {
        self->view.scene = *scene;
        fixture_build(self);
        cr_assert(fixture_text(self, "heading", "Filter: "), "%s", (*scene)->name);
    }
}

Test(sifting, a_filter_that_keeps_nothing_fails_no_scene_or_chart)
{
    static const char *const filters[] = {"region=absent\ncommunicator=absent\n", "node=absent\nmember=9\nrank=99\n",
                                          "duration>1s\nbytes>1T\n"};
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "8 20");
    self.frame.title = "halo";
    for (size_t index = 0; index < RS_COUNT(filters); index++) {
        snprintf(self.view.filter, sizeof self.view.filter, "%s", filters[index]);
        show_all(&self, rs_scenes);
        show_all(&self, rs_charts);
        self.view.scene = &rs_scene_timeline;
        fixture_build(&self);
        cr_assert(fixture_text(&self, "heading", "No call here passes the filter."));
        cr_assert_null(fixture_node(&self, "arrows", RS_NODE_LINES));
    }
    fixture_close(&self);
}

static size_t balls_in(const fixture *self, const char *name, rs_color color)
{
    const rs_node *node = fixture_node(self, name, RS_NODE_BALLS);
    size_t count = 0;
    for (size_t index = 0; node && index < node->balls.count; index++)
        count += memcmp(&node->balls.items[index].color, &color, sizeof color) == 0;
    return count;
}

Test(sifting, a_crowd_of_balls_swallows_no_highlighted_rank)
{
    fixture self;
    fixture_open(&self, &rs_scene_scatter, "400 8 slow=0:0");
    rs_color usual = rs_cluster_color(self.view.theme, 0);
    cr_assert_gt(balls_in(&self, "crowd", usual), 1);
    snprintf(self.view.highlight, sizeof self.view.highlight, "rank=399\n");
    fixture_build(&self);
    cr_assert_eq(balls_in(&self, "crowd", usual), 1);
    fixture_close(&self);
}
