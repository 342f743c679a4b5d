#include <string.h>
#include <strings.h>

#include "app/cli/staging.h"
#include "app/commands/command.h"
#include "app/export/benchmark.h"
#include "base/clock.h"
#include "base/file.h"

static const rs_size LEAST_SIZE = {320, 200};

static const rs_option options[] = {
    {"output", 'o', "FILE.png", "the picture to write"},
    {"size", 0, "WxH", "in pixels; 1600x900 by default, and 1280x720 for --benchmark"},
    {"expand", 0, "RANKS", "show the threads and nested calls of these ranks in the timeline, or of none"},
    {"benchmark", 0, NULL, "write no picture, but time the frames of a fixed path through the trace"},
    {"json", 0, NULL, "print the benchmark's figures as one JSON document"},
    {0},
};

static bool check_output(const rs_arguments *arguments, rs_error *error)
{
    const char *path = rs_arguments_text(arguments, "output");
    if (rs_arguments_has(arguments, "benchmark"))
        return !path || rs_fail_usage(error, "--benchmark writes no picture. Leave out -o, or --benchmark.");
    if (rs_arguments_has(arguments, "json"))
        return rs_fail_usage(error, "--json prints the figures of --benchmark. Add that, or leave --json out.");
    if (!path)
        return rs_fail_usage(error, "render needs a file to write. Add -o FILE.png.");
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".png") != 0)
        return rs_fail_usage(error, "%s: render writes PNG pictures. Give a name that ends in .png.", path);
    return true;
}

static bool can_write(const rs_arguments *arguments, rs_error *error)
{
    const char *path = rs_arguments_text(arguments, "output");
    return !path || rs_output_check(path, error);
}

static bool read_look(const rs_arguments *arguments, rs_staging *staging, rs_picture *picture, rs_error *error)
{
    picture->has_playhead = rs_arguments_has(arguments, "at");
    if (!rs_staging_read(staging, arguments, &rs_scene_timeline, error))
        return false;
    if (staging->wanted.scene->spatial && !staging->wanted.split && rs_arguments_has(arguments, "expand"))
        return rs_fail_usage(error, "--expand does nothing in the %s. Leave it out, or choose --scene timeline.",
                             staging->wanted.scene->name);
    return rs_look_size(arguments, LEAST_SIZE, &picture->size, error);
}

static bool read_expansion(const rs_study *study, const char *text, rs_expansion *expanded, rs_error *error)
{
    expanded->chosen = text != NULL;
    if (!text || strcmp(text, "none") == 0)
        return true;
    rs_rank_set ranks = {0};
    if (!rs_rank_set_parse(&ranks, text, rs_source_summary(study->source)->rank_count, error))
        return false;
    bool fits = ranks.count <= RS_VIEW_EXPANDED_LIMIT ||
                rs_fail_usage(error, "--expand %s: choose at most %d ranks.", text, RS_VIEW_EXPANDED_LIMIT);
    while (fits && expanded->count < ranks.count) {
        uint32_t rank = rs_rank_set_at(&ranks, expanded->count);
        expanded->ranks[expanded->count++] = rank;
        fits = rs_rank_set_position(&study->ranks, rank) != RS_NONE ||
               rs_fail_usage(error, "--expand %s: rank %u is not shown. Add it to --ranks.", text, rank);
    }
    rs_rank_set_release(&ranks);
    return fits;
}

static bool measure(const rs_study *study, const rs_picture *picture, rs_time started, bool json, rs_error *error)
{
    rs_benchmark result;
    if (!rs_benchmark_run(study, picture, started, &result, error))
        return false;
    if (json)
        rs_benchmark_print_json(&result);
    else
        rs_benchmark_print(&result);
    return true;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_time started = rs_clock_now();
    const char *path = rs_arguments_text(arguments, "output");
    rs_picture picture = {0};
    rs_staging staging = {0};
    rs_study study = {0};
    bool done = check_output(arguments, error) && read_look(arguments, &staging, &picture, error) &&
                can_write(arguments, error) &&
                rs_study_open(&study, arguments->operands.items[0], arguments, RS_STUDY_WORK, NULL, error) &&
                rs_staging_view(&staging, &study, arguments, &picture.view, error) &&
                read_expansion(&study, rs_arguments_text(arguments, "expand"), &picture.view.expanded, error) &&
                (path ? rs_picture_write(&study, &picture, path, error)
                      : measure(&study, &picture, started, rs_arguments_has(arguments, "json"), error));
    rs_study_release(&study);
    rs_staging_release(&staging);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_render = {
    .name = "render",
    .operands = "TRACE -o FILE.png | TRACE --benchmark",
    .summary = "draw a scene into a picture, with no display",
    .description =
        "Draws a scene of the window into a PNG file, with its title, axes and legend. The timeline shows what\n"
        "each rank does; in the terrain, a rank that keeps the others waiting rises as a ridge.\n"
        "--benchmark zooms from the whole trace to single calls and back as the window would, with pans and\n"
        "stops, and says how long the frames took, and how long the picture took to be final at the stops.",
    .example = "render run.rks --scene terrain -o terrain.png",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {options, rs_staging_options, rs_study_options},
    .run = run,
};
