#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

#include "app/cli/pairing.h"
#include "app/cli/render_line.h"
#include "app/cli/staging.h"
#include "app/commands/command.h"
#include "base/user_file.h"
#include "scenes/charts/draft.h"
#include "scenes/lineup.h"
#include "scenes/pair.h"
#include "tests/support/halo.h"
#include "tests/support/scratch.h"

static halo run;
static rs_study study;
static rs_study second; /* has no source unless a test opens it */
static rs_view view;
static rs_arena bindings;
static rs_error error;

static void open_run(void)
{
    run = halo_open("16 10 slow=5:80");
    study = (rs_study){"/no/it's a \"run\" $HOME `x` \\ *.rks", run.source, run.work, run.ranks};
    view = rs_view_of(&rs_scene_timeline, run.work, run.ranks.count);
}

static void close_run(void)
{
    rs_study_release(&study);
    rs_study_release(&second);
    rs_arena_release(&bindings);
}

TestSuite(render_line, .init = open_run, .fini = close_run);

/* Splits the line as a shell would, and reads it as `render` does. */
static void check_read_back(const rs_view *wanted)
{
    rs_rank_set ranks;
    cr_assert(
        rs_lineup_make(&ranks, &(rs_lineup_goal){run.source, &run.ranks, "", view.order, view.bounds}, NULL, &error));
    char *line = rs_render_line(&study, second.source ? &second : NULL, &(rs_arguments){0}, &view, &ranks);
    wordexp_t words;
    cr_assert_eq(wordexp(line, &words, WRDE_NOCMD), 0, "%s", line);
    rs_arguments arguments = {0};
    rs_staging staging;
    rs_view back;
    cr_assert(rs_arguments_parse(&arguments, &(rs_syntax){rs_command_render.options}, words.we_wordv + 2, &error) &&
                  rs_staging_read(&staging, &arguments, &rs_scene_timeline, &error),
              "%s\n%s", error.message, line);
    staging.paired = second.source != NULL;
    cr_assert(rs_staging_view(&staging, &study, &arguments, &back, &error) &&
                  (!staging.paired || rs_pairing_apply(&back, &study, &second, &arguments, &error)),
              "%s\n%s", error.message, line);
    cr_assert_str_eq(arguments.operands.items[0], study.path);
    cr_assert_float_eq(back.camera.target.x + back.camera.turn, wanted->camera.target.x + wanted->camera.turn, 1e-3);
    back.camera_goal = wanted->camera_goal;
    cr_assert(!rs_view_differs(&back, wanted) && back.playback.playhead == wanted->playback.playhead, "%s", line);
    rs_staging_release(&staging);
    rs_arguments_release(&arguments);
    wordfree(&words);
    free(line);
    rs_rank_set_release(&ranks);
}

Test(render_line, a_plain_view_has_a_short_line)
{
    study.path = "/no/run.rks";
    char *line = rs_render_line(&study, NULL, &(rs_arguments){0}, &view, &run.ranks);
    cr_assert_str_eq(line, "rankscape render /no/run.rks --scene timeline -o timeline.png");
    free(line);
}

Test(render_line, a_timeline_reads_back_the_same)
{
    rs_time start = view.bounds.from;
    rs_view_show_window(&view, (rs_window){start + 100001, start + 234567});
    rs_view_show_positions(&view, (rs_positions){1, 7});
    rs_view_seek(&view, start + 150003);
    view.theme = rs_theme_painted(RS_THEME_LIGHT, RS_STATE_MPI, 4);
    view.hidden = 1U << RS_STATE_COMPUTING | 1U << RS_STATE_UNRECORDED;
    view.measured = (rs_window){start + 110000, start + 120000};
    view.hidden_overlays = 1U << RS_OVERLAY_COLLECTIVES;
    cr_assert(rs_dyes_set(&view.dyes, "region=operator=(a\\, b),MPI_*", 3, &error) &&
              rs_dyes_set(&view.dyes, "group=user", 5, &error));
    view.shows_path = true;
    view.selection = (rs_pick){RS_PICK_CALL, 3, 3, .depth = 1, .time = start + 170000};
    cr_assert(rs_terms_add(view.filter, "region~^(MPI_.*|a'b)$", &error) &&
              rs_terms_add(view.filter, "bytes>=4", &error) && rs_terms_add(view.highlight, "region!=$(x);y", &error) &&
              rs_order_read_key(&view.order, "-waiting@1ms..2ms", &bindings, &error) &&
              rs_order_read_pins(&view.order, "9,2", &error));
    check_read_back(&view);
}

Test(render_line, what_the_scene_does_not_use_is_left_out)
{
    view.scene = &rs_scene_terrain;
    view.bound[RS_CHANNEL_HEIGHT] = rs_binding_create("mpi", &bindings, &error);
    view.selection = rs_pick_of_rank(run.source, 5, view.window);
    rs_view_move_camera(&view, (rs_camera){0.3F, 0.1F, 0.5F, {0.5F, 0, -0.25F}}, false);
    rs_view wanted = view;
    view.bound[RS_CHANNEL_X] = view.bound[RS_CHANNEL_HEIGHT];
    view.arrangement.stacked = true;
    rs_view_toggle_expanded(&view, 2);
    rs_board_open(&view.board, rs_charts[0]);
    check_read_back(&wanted);
}

Test(render_line, a_chart_has_its_options)
{
    const rs_scene *matrix = rs_scene_find("matrix", &error);
    rs_board_open(&view.board, matrix);
    cr_assert(rs_board_read(&view.board, matrix, "senders=3-7", &error));
    cr_assert(rs_board_read(&view.board, matrix, "measure=bytes", &error));
    rs_view wanted = view;
    rs_board_open(&view.board, rs_charts[0]);
    view.scene = matrix;
    view.split = true;
    check_read_back(&wanted);
}

Test(render_line, no_name_can_steer_a_terminal)
{
    study.path = "/no/a\n\x1b\xff";
    char *line = rs_render_line(&study, NULL, &(rs_arguments){0}, &view, &run.ranks);
    cr_assert(strstr(line, " '/no/a'$'\\012'''$'\\033'''$'\\377''' "), "%s", line);
    free(line);
}

Test(render_line, two_runs_keep_a_view_beyond_the_first_and_the_selection_in_the_second)
{
    halo longer = halo_open("16 60");
    second = (rs_study){"/no/second.rks", longer.source, longer.work, longer.ranks};
    rs_pair pair = {.spans = {run.work, longer.work}};
    rs_pair_align(&pair, &view, run.work.from, rs_window_edge(longer.work, 1, 2));
    rs_window beyond = {view.bounds.from + 1001, view.bounds.to - 777};
    cr_assert(beyond.from < 0 && beyond.to > rs_source_summary(run.source)->duration);
    rs_view_show_window(&view, beyond);
    rs_view_seek(&view, beyond.to - 5);
    view.measured = (rs_window){beyond.from + 5, beyond.from + 500};
    view.pairing.selection = (rs_pick){RS_PICK_CALL, 3, 3, .depth = 1, .time = longer.work.to - 170000};
    check_read_back(&view);
}

Test(render_line, files_have_full_paths_and_shipped_pipelines_their_names)
{
    cr_assert(rs_user_file_write(scratch_path("mine.ini"), "", 0, &error) &&
              rs_user_file_write(scratch_path("latency"), "", 0, &error) && chdir(scratch_path("")) == 0);
    view.scene = &rs_chart_pipeline;
    const char *const names[][2] = {{"mine.ini", "file=/"}, {"latency", "file=latency "}};
    for (size_t index = 0; index < RS_COUNT(names); index++) {
        cr_assert(rs_board_set(&view.board, view.scene, "file", names[index][0]));
        char *line = rs_render_line(&study, NULL, &(rs_arguments){0}, &view, &run.ranks);
        cr_assert(strstr(line, names[index][1]) && strstr(line, names[index][0]), "%s", line);
        free(line);
    }
}
