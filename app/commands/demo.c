#include "app/cli/say.h"
#include "app/commands/command.h"
#include "app/launch/record.h"
#include "app/report/print.h"
#include "base/assets.h"
#include "base/file.h"
#include "base/user_file.h"

#if RS_HAVE_VIEWER
#include "app/export/picture.h"
#include "app/listening/sound_file.h"
#include "app/window/window.h"
#endif

enum { DEMO_RANKS = 16 };

static const rs_option options[] = {
    {"output", 'o', "DIR", "the folder for the demo's files (default: rankscape-demo)"},
    {"built-in", 0, NULL, "run nothing, and use the recording that is built into this program"},
    {"no-window", 0, NULL, "write the pictures and the sound even if there is a display"},
    {0},
};

static bool write_built_in(const char *path, rs_error *error)
{
    const rs_asset *recording = rs_asset_find("recordings/imbalance.rks");
    return rs_user_file_write(path, recording->bytes, recording->size, error);
}

static bool make_recording(const char *path, const rs_arguments *arguments, rs_error *error)
{
    if (!rs_output_check(path, error))
        return false;
    if (!rs_arguments_has(arguments, "built-in")) {
        rs_say("recording a heat solver on %d ranks, one of which has more work than the others.", DEMO_RANKS);
        rs_error reason;
        if (rs_record_example("imbalance", DEMO_RANKS, path, &reason))
            return true;
        rs_say("%s. The demo uses its built-in recording of that program.", reason.message);
    }
    return write_built_in(path, error);
}

#if RS_HAVE_VIEWER
static void print_path(const char *what, const char *path)
{
    printf("  %-12s ", what);
    rs_text_print(stdout, path);
    putchar('\n');
}

static bool write_files(const rs_study *study, const char *folder, rs_arena *paths, rs_error *error)
{
    static const char *const scenes[] = {"terrain", "timeline"};
    puts("\nIn place of the window:");
    print_path("recording", study->path);
    for (size_t index = 0; index < RS_COUNT(scenes); index++) {
        const char *path = rs_arena_format(paths, "%s/%s.png", folder, scenes[index]);
        rs_picture picture = {.view =
                                  rs_view_of(rs_scene_find(scenes[index], error), study->window, study->ranks.count)};
        if (!rs_picture_write(study, &picture, path, error))
            return false;
        print_path(scenes[index], path);
    }
    const char *path = rs_arena_format(paths, "%s/balance.wav", folder);
    rs_listening listening = {0};
    rs_programme programme = rs_programme_of_runs(study, 1, &listening);
    if (!rs_sound_file_write(&programme, &listening, path, NULL, error))
        return false;
    print_path("sound", path);
    return true;
}

static bool present(const rs_study *study, const rs_arguments *arguments, const char *folder, rs_error *error)
{
    if (!rs_arguments_has(arguments, "no-window") && rs_window_possible()) {
        puts("\nThe ridge is the rank that the others wait for, and the beating comes from it. Press ? for the keys.");
        fflush(stdout);
        rs_window_request request = {.path = study->path, .arguments = arguments, .scene = "terrain", .playing = true};
        return rs_window_run(&request, error);
    }
    rs_arena paths = {0};
    bool written = write_files(study, folder, &paths, error);
    rs_arena_release(&paths);
    return written;
}
#else
static bool present(const rs_study *study, const rs_arguments *arguments, const char *folder, rs_error *error)
{
    rs_say("this build has no viewer. To see and hear %s, copy it to a machine with a full build.", study->path);
    return true;
}
#endif

static bool print_report(const rs_study *study, rs_error *error)
{
    rs_report report;
    bool gathered = rs_report_gather(&report, study, error);
    if (gathered)
        rs_report_print(&report, false);
    rs_report_release(&report);
    return gathered;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    const char *folder =
        rs_arguments_has(arguments, "output") ? rs_arguments_text(arguments, "output") : "rankscape-demo";
    char *path = rs_text_new("%s/imbalance.rks", folder);
    rs_study study = {0};
    bool done = rs_folder_create(folder, error) && make_recording(path, arguments, error) &&
                rs_study_open(&study, path, arguments, RS_STUDY_SUMMARY, NULL, error);
    if (done) {
        study.window = rs_study_work(&study);
        done = print_report(&study, error) && present(&study, arguments, folder, error);
    }
    rs_study_release(&study);
    free(path);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_demo = {
    .name = "demo",
    .operands = "",
    .summary = "record an imbalanced example, then show and play it",
    .description = "Records a small MPI program on 16 ranks, prints its report, and opens the terrain with sound.\n"
                   "With no display it writes two pictures and a WAV file. With no MPI it uses a built-in recording.",
    .example = "demo",
    .options = {options},
    .run = run,
};
