#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <string.h>
#include <unistd.h>

#include "app/window/keeper.h"
#include "base/file.h"
#include "base/user_file.h"
#include "scenes/scene.h"
#include "scenes/tour/notation.h"
#include "tests/support/scratch.h"

static rs_keeper keepers[2];
static rs_error error;

static void open_keepers(void)
{
    for (size_t index = 0; index < RS_COUNT(keepers); index++) {
        rs_keeper_release(&keepers[index]);
        rs_keeper_open(&keepers[index], rs_text_new("%s", scratch_path("settings.ini")));
    }
}

static void close_keepers(void)
{
    for (size_t index = 0; index < RS_COUNT(keepers); index++)
        rs_keeper_release(&keepers[index]);
}

TestSuite(keeper, .init = open_keepers, .fini = close_keepers);

static void check_sample(const char *path)
{
    rs_preference_file file;
    cr_assert(rs_preference_file_read(&file, path, &error), "%s", error.message);
    const rs_preferences *read = &file.preferences;
    cr_assert(read->size.width == 1280 && read->size.height == 720 && read->side_hidden);
    cr_assert(rs_theme_base(read->theme) == RS_THEME_LIGHT && read->charts_beside && read->charts_share == 0.4F);
    cr_assert_str_eq(rs_colors_text(&file.texts, read->theme), "computing=green,waiting=red");
    cr_assert(read->board.count == 2 && rs_board_is(&read->board, read->board.open[1], "measure", "calls"));
    cr_assert_str_eq(read->board.open[0]->name, "matrix");
    cr_assert(file.recent_count == 2 && strcmp(file.recent[1], "/runs/it's\nodd.rks") == 0);
    cr_assert(rs_preference_file_write(&file, scratch_path("copy.ini"), &error));
    rs_preference_file_release(&file);
}

Test(keeper, version_1_stays_readable_and_is_written_back_whole)
{
    check_sample(RS_TESTS_FOLDER "/window/settings-1.ini");
    check_sample(scratch_path("copy.ini"));
}

Test(keeper, each_window_saves_only_what_the_user_changed_in_it)
{
    keepers[0].present.theme = RS_THEME_LIGHT;
    rs_keeper_save(&keepers[0], &keepers[0].present);
    cr_assert_neq(access(keepers->path, F_OK), 0);

    rs_preferences one = keepers[0].present;
    rs_preferences other = keepers[1].present;
    one.side_hidden = true;
    rs_board_open(&other.board, rs_charts[0]);
    other.theme = rs_theme_painted(other.theme, RS_STATE_MPI, 3);
    rs_keeper_save(&keepers[1], &other);
    rs_keeper_save(&keepers[0], &one);
    open_keepers();
    cr_assert(keepers->present.side_hidden && keepers->present.board.count == 1);
    cr_assert_eq(keepers->present.theme, other.theme);
}

Test(keeper, of_a_chart_only_what_suits_any_trace_is_kept)
{
    const rs_scene *matrix = rs_scene_find("matrix", &error);
    rs_board board = {0};
    rs_board_open(&board, rs_scene_find("differences", &error));
    rs_board_open(&board, matrix);
    cr_assert(rs_board_read(&board, matrix, "senders=3-7", &error) &&
              rs_board_read(&board, matrix, "as=table", &error));
    board = rs_preferences_board(&board);
    cr_assert(board.count == 1 && board.open[0] == matrix);
    cr_assert_str_eq(rs_board_options(&board, matrix), "as=table\n");
}

Test(keeper, recent_traces_are_few_the_latest_first_and_of_any_name)
{
    const char *const names[] = {"a",        "b ",  " c",   "d ; e # f", "'g\"", "h\n[i]",
                                 "\xff\x1b", "%41", "j \\", "größer",    "k"};
    for (size_t index = 0; index <= RS_COUNT(names); index++) {
        const char *path = scratch_path(names[index < RS_COUNT(names) ? index : RS_COUNT(names) - 1]);
        cr_assert(rs_user_file_write(path, "", 0, &error));
        rs_keeper_add_recent(&keepers[index % 2], path);
    }
    open_keepers();
    const rs_preference_file *file = &keepers->file;
    cr_assert_eq(file->recent_count, RS_RECENT_LIMIT);
    for (size_t index = 0; index < RS_RECENT_LIMIT; index++)
        cr_assert_str_eq(basename(file->recent[index]), names[RS_COUNT(names) - 1 - index]);
    rs_keeper_forget_recent(keepers, file->recent[0]);
    cr_assert_str_eq(basename(file->recent[0]), "größer");
}

Test(keeper, a_file_that_cannot_be_read_is_reported_and_left_alone)
{
    cr_redirect_stderr();
    const char *const cases[][2] = {
        {"[window]\ntheme = ligth\n", "settings.ini:2: "},
        {"[window]\ncolors = mpi=gren\n", "Did you mean 'green'?"},
        {"[window]\nsize = 12\n", "such as 1280x720"},
        {"[charts]\nopen = matrx\n", "Did you mean 'matrix'?"},
        {"[chart matrix]\nmeasure = joy\n", "settings.ini:2: "},
        {"[windows]\n", "Did you mean 'window'?"},
        {"version = 2\n[other]\n", "Use a newer Rankscape"},
        {"\x89PNG\r\n\x1a\n", "settings.ini"},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        const char *text = cases[index][0];
        cr_assert(rs_user_file_write(scratch_path("settings.ini"), text, strlen(text), &error));
        open_keepers();
        rs_keeper_save(keepers, &(rs_preferences){.side_hidden = true});
        rs_keeper_add_recent(keepers, ".");
        cr_assert(strstr(keepers->trouble.message, cases[index][1]), "%s", keepers->trouble.message);
        rs_mapping kept;
        cr_assert(rs_mapping_open(&kept, keepers->path, &error));
        cr_assert(kept.size == strlen(text) && memcmp(kept.bytes, text, kept.size) == 0);
        rs_mapping_release(&kept);
    }
    cr_assert_eq(unlink(keepers->path), 0);
    rs_keeper_add_recent(keepers, ".");
    cr_assert(keepers->trouble.kind == RS_ERROR_NONE && keepers->file.recent_count == 1);
}

Test(keeper, an_archive_is_recent_once_by_its_folder_or_its_anchor)
{
    const char *const names[] = {"run/traces.otf2", "run/other.rks", "run", "run/traces.otf2"};
    cr_assert(rs_folder_create(scratch_path("run"), &error));
    for (size_t index = 0; index < RS_COUNT(names); index++) {
        cr_assert(!strchr(names[index], '/') || rs_user_file_write(scratch_path(names[index]), "", 0, &error));
        rs_keeper_add_recent(keepers, scratch_path(names[index]));
        cr_assert_eq(keepers->file.recent_count, index == 0 ? 1 : 2);
    }
}

Test(keeper, the_colours_of_functions_from_two_windows_are_both_kept)
{
    const char *const terms[] = {"region=f(a\\, b) ; c # %41", "group=IO"};
    for (size_t index = 0; index < RS_COUNT(keepers); index++) {
        rs_preferences now = keepers[index].present;
        cr_assert(rs_dyes_set(&now.dyes, terms[index], 2 + (unsigned)index, &error), "%s", error.message);
        rs_keeper_save(&keepers[index], &now);
    }
    open_keepers();
    rs_preferences now = keepers->present;
    cr_assert(rs_dyes_get(&now.dyes, terms[0]) == 2 && rs_dyes_get(&now.dyes, terms[1]) == 3);
    cr_assert(rs_dyes_set(&now.dyes, terms[0], 0, &error));
    rs_keeper_save(keepers, &now);
    open_keepers();
    cr_assert(rs_dyes_equal(&keepers->present.dyes, &now.dyes) && now.dyes.count == 1);
}
