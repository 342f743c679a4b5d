#include <criterion/criterion.h>
#include <string.h>

#include "scenes/blame.h"
#include "tests/scenes/fixture.h"

enum { RANKS = 2600, SLOW_RANK = 101 };

static void show_from(fixture *self, uint32_t first)
{
    self->view.first_shown = first;
    self->view.count_shown = RANKS - 200;
    fixture_build(self);
}

static rs_blame blame_of(const fixture *self)
{
    return rs_blame_ask(self->asker, &self->ranks, &self->view, RANKS);
}

Test(grids, aligned_rows_keep_their_colours_and_blame_no_unseen_rank)
{
    fixture self;
    fixture_open(&self, &rs_scene_timeline, "2600 2 slow=101:50");
    show_from(&self, SLOW_RANK);
    rs_blame blame = blame_of(&self);
    cr_assert(blame.head && blame.stands_out && blame.culprit == SLOW_RANK);
    const rs_node *grid = fixture_node(&self, "grid", RS_NODE_IMAGE);
    cr_assert(grid->box.top < grid->clip.top && grid->box.bottom >= grid->clip.bottom);
    rs_color first_row[256];
    memcpy(first_row, grid->image.pixels, sizeof first_row);

    show_from(&self, SLOW_RANK + 1);
    cr_assert_not(blame_of(&self).stands_out);
    cr_assert_arr_eq(fixture_node(&self, "grid", RS_NODE_IMAGE)->image.pixels, first_row, sizeof first_row);
    fixture_close(&self);
}
