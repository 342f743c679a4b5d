#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#include "app/panels/chooser.h"
#include "scenes/scene.h"
#include "tests/support/halo.h"

typedef struct bench {
    halo run;
    rs_arena bindings;
    rs_chooser chooser;
    rs_view view;
} bench;

static void open_bench(bench *self)
{
    *self = (bench){halo_open("8 10")};
    self->chooser.trace = (rs_chooser_parameters){self->run.source, &self->run.ranks, &self->bindings};
    self->view = rs_view_of(&rs_scene_terrain, self->run.work, self->run.ranks.count);
}

static void close_bench(bench *self)
{
    rs_chooser_release(&self->chooser);
    rs_arena_release(&self->bindings);
    rs_source_destroy(&self->run.source);
}

/* Types the text and takes the first row. Returns the name that is then bound. */
static const char *choose(bench *self, const char *text)
{
    rs_chooser *chooser = &self->chooser;
    rs_chooser_open(chooser, RS_CHANNEL_COLOR);
    snprintf(chooser->text, sizeof chooser->text, "%s", text);
    rs_chooser_filter(chooser);
    rs_chooser_take(chooser, 0, &self->view);
    for (; chooser->tried; usleep(200))
        rs_chooser_advance(chooser, NULL, &self->view);
    const rs_binding *bound = self->view.bound[RS_CHANNEL_COLOR];
    return bound ? bound->name : "";
}

Test(chooser, every_offer_can_be_bound)
{
    bench self;
    open_bench(&self);
    cr_expect_str_eq(choose(&self, "WAIT"), "waiting");
    cr_expect_str_eq(choose(&self, "bandw"), "bandwidth:moved");
    for (size_t index = 1; index < self.chooser.offers.count; index++) {
        const char *name = self.chooser.offers.items[index].name;
        cr_expect_str_eq(choose(&self, name), name, "%s", self.chooser.failure.message);
        cr_expect_not(self.chooser.open);
    }
    cr_expect_str_eq(choose(&self, "default"), "");
    close_bench(&self);
}

Test(chooser, a_metric_that_fails_is_explained_and_not_bound)
{
    static const char *const wrong[] = {"counter:cycles", "absent.ini:cost", "volume", "noise:volume"};
    bench self;
    open_bench(&self);
    choose(&self, "mpi");
    for (size_t index = 0; index < RS_COUNT(wrong); index++) {
        cr_expect_str_eq(choose(&self, wrong[index]), "mpi");
        cr_expect(self.chooser.open && *self.chooser.failure.message, "%s", wrong[index]);
    }
    cr_expect_str_eq(choose(&self, "messages"), "messages");
    close_bench(&self);
}
