#include <criterion/criterion.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/tours/projector.h"
#include "app/tours/shelf.h"
#include "tests/support/halo.h"
#include "tests/support/scratch.h"

static halo run;
static rs_arena bindings;
static rs_shelf shelves[2];
static rs_view view;

static void open_shelves(void)
{
    setenv("XDG_DATA_HOME", scratch_path("data"), 1);
    run = halo_open("8 10");
    view = rs_view_of(&rs_scene_timeline, run.work, run.ranks.count);
    for (size_t index = 0; index < RS_COUNT(shelves); index++)
        rs_shelf_open(&shelves[index], "run.rks", &(rs_tour_ground){run.source, &run.ranks, view, &bindings});
    cr_assert(rs_shelf_add(shelves, &view), "%s", shelves->trouble.message);
}

static void close_shelves(void)
{
    for (size_t index = 0; index < RS_COUNT(shelves); index++)
        rs_shelf_release(&shelves[index]);
    rs_source_destroy(&run.source);
    rs_arena_release(&bindings);
}

TestSuite(shelf, .init = open_shelves, .fini = close_shelves);

static void overwrite(const char *bytes, size_t size)
{
    FILE *stream = fopen(shelves->path, "we");
    cr_assert(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
    rs_shelf_refresh(shelves);
}

static bool file_holds(const char *path, const char *part)
{
    char bytes[4096];
    FILE *stream = fopen(path, "re");
    cr_assert(stream);
    size_t size = fread(bytes, 1, sizeof bytes, stream);
    fclose(stream);
    return memmem(bytes, size, part, strlen(part)) != NULL;
}

static const char *caption_of(const rs_shelf *shelf, size_t mark)
{
    cr_assert_lt(mark, shelf->marks.stops.count);
    return shelf->marks.stops.items[mark].caption;
}

Test(shelf, two_windows_keep_each_others_changes)
{
    rs_shelf *other = &shelves[1];
    cr_assert(rs_shelf_add(other, &view) && rs_shelf_caption(other, 1, "second"));
    cr_assert(rs_shelf_caption(shelves, 0, "first") && rs_shelf_caption(other, 0, "also first"));
    cr_assert_str_eq(caption_of(other, 0), "first");
    cr_assert_str_eq(caption_of(other, 2), "also first");
    cr_assert(rs_shelf_swap(shelves, 0, 1) && rs_shelf_delete(other, 0));
    cr_assert_str_eq(caption_of(other, 0), "second");
    cr_assert(rs_shelf_restore(other));
    cr_assert_str_eq(caption_of(other, 2), "first");
}

Test(shelf, two_programs_that_add_at_once_lose_none)
{
    enum { EACH = 10 };
    pid_t child = fork();
    for (int count = 0; count < EACH; count++)
        rs_shelf_add(shelves, &view);
    if (child == 0)
        _exit(0);
    cr_assert_eq(waitpid(child, NULL, 0), child);
    rs_shelf_refresh(&shelves[1]);
    cr_assert_eq(shelves[1].marks.stops.count, 1 + 2 * EACH);
}

Test(shelf, mistakes_and_comments_outlast_changes)
{
    static const char text[] = "[stop]\ncaption = a \\\n [b]\nranks = 4-99\n# mine\n[stop]\nscene = terain\n[stop]\n";
    overwrite(text, strlen(text));
    cr_assert_eq(shelves->marks.stops.count, 2);
    cr_assert(strstr(shelves->trouble.message, ".ini:7: there is no scene"), "%s", shelves->trouble.message);
    cr_assert(rs_shelf_caption(shelves, 0, "new\n[stop]") && rs_shelf_delete(shelves, 1));
    cr_assert_eq(shelves->marks.stops.count, 1);
    cr_assert(file_holds(shelves->path, "ranks = 4-99\n\n# mine\n[stop]\nscene = terain\n"));
    cr_assert_not(file_holds(shelves->path, "[b]"));
}

Test(shelf, a_file_that_is_no_text_is_set_aside)
{
    static const char bytes[] = "[stop]\ncaption = precious\n\0\0";
    overwrite(bytes, sizeof bytes);
    cr_assert(rs_shelf_add(shelves, &view));
    char *aside = rs_text_new("%s.damaged-1", shelves->path);
    cr_assert(file_holds(aside, "precious") && strstr(shelves->trouble.message, aside));
    free(aside);
}

Test(shelf, a_newer_file_is_left_alone)
{
    static const char text[] = "version = 2\n[stop]\n";
    overwrite(text, strlen(text));
    cr_assert_not(rs_shelf_add(shelves, &view));
    cr_assert(strstr(shelves->trouble.message, "newer") && !file_holds(shelves->path, "scene"));
}

Test(projector, the_user_takes_over_without_a_jump_and_resumes)
{
    const rs_time frame = 100 * RS_MILLISECOND;
    rs_view seen = rs_view_of(&rs_scene_terrain, (rs_window){0, RS_SECOND}, 16);
    rs_stop stop = {seen, .seconds = 1, .travel = 2, .still = true};
    rs_tour tour = {0};
    rs_tour_add(&tour, &stop);
    rs_view_zoom_time(&stop.view, 100, 0.3);
    rs_tour_add(&tour, &stop);
    rs_projector projector = {0};
    rs_projector_start(&projector, &tour, &seen);
    while (projector.second < 2)
        cr_assert(rs_projector_advance(&projector, &seen, frame));

    rs_view_pan_time(&seen, 0.1);
    rs_view taken = seen;
    cr_assert_not(rs_projector_advance(&projector, &seen, frame));
    cr_assert(projector.paused && !rs_view_differs(&seen, &taken));

    rs_projector_resume(&projector, &seen);
    cr_assert(rs_projector_advance(&projector, &seen, 0) && !rs_view_differs(&seen, &taken));
    while (rs_projector_advance(&projector, &seen, frame))
        continue;
    cr_assert(projector.second == 4 && !rs_view_differs(&seen, &stop.view));
    rs_projector_release(&projector);
}
