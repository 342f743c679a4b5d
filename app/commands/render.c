#include <string.h>
#include <strings.h>

#include "app/cli/bar.h"
#include "app/cli/chart_help.h"
#include "app/cli/filters.h"
#include "app/cli/pairing.h"
#include "app/cli/say.h"
#include "app/cli/staging.h"
#include "app/cli/stereo.h"
#include "app/commands/command.h"
#include "app/export/benchmark.h"
#include "app/export/film.h"
#include "app/export/mp4_file.h"
#include "app/export/paper.h"
#include "app/listening/notice.h"
#include "app/listening/output.h"
#include "app/tours/touring.h"
#include "base/clock.h"
#include "base/file.h"
#include "scenes/pair.h"

enum { MOST_FRAMES_A_SECOND = 120, CRAMPED_HEIGHT = 280 };

static const rs_size LEAST_SIZE = {320, 200};
static const double FEWEST_SECONDS = 0.1;
static const double MOST_SECONDS = 3600;

static const rs_option options[] = {
    {"output", 'o', "FILE", "the .png picture, .svg or .pdf figure, or .mp4 video to write"},
    {"size", 0, "WxH",
     "in pixels, up to 8192x8192; 1600x900 for a picture, 1280x720 for a video,\n"
     "and 800x450 for a figure, in which 96 are an inch"},
    {"bare", 0, NULL, "leave out the title and the summary, for a figure with a caption of its own"},
    {"expand", 0, "RANKS", "show the threads and nested calls of these ranks in the timeline, or of none"},
    {"seconds", 0, "N", "how long the video lasts; 20 by default, and a tour takes its own time"},
    {"fps", 0, "N", "the video's frames a second (default 30)"},
    {"mute", 0, NULL, "give the video no sound"},
    {"map", 0, "NAME|FILE", "how the trace becomes sound (default balance; see `rankscape sounds`)"},
    {"solo", 0, "STREAM", "only this stream of the map"},
    {"benchmark", 0, NULL, "write no picture, but time the frames of a fixed path through the trace"},
    {"json", 0, NULL, "print the benchmark's figures as one JSON document"},
    {0},
};

typedef enum product { PICTURE, SVG, PDF, VIDEO, FIGURES } product;

static const char *const endings[] = {[PICTURE] = ".png", [SVG] = ".svg", [PDF] = ".pdf", [VIDEO] = ".mp4"};

typedef struct order {
    product product;
    const char *path; /* null for figures */
    rs_staging staging;
    rs_touring touring;
    rs_film film; /* its picture serves every product */
} order;

static bool read_product(const rs_arguments *arguments, order *wanted, rs_error *error)
{
    const char *path = wanted->path = rs_arguments_text(arguments, "output");
    wanted->product = FIGURES;
    if (rs_arguments_has(arguments, "benchmark"))
        return !path || rs_fail_usage(error, "--benchmark writes no picture. Leave out -o, or --benchmark.");
    if (rs_arguments_has(arguments, "json"))
        return rs_fail_usage(error, "--json prints the figures of --benchmark. Add that, or leave --json out.");
    if (!path)
        return rs_fail_usage(error, "render needs a file to write. Add -o FILE.png, .svg, .pdf or .mp4.");
    const char *ending = strrchr(path, '.');
    for (wanted->product = PICTURE; ending && wanted->product < RS_COUNT(endings); wanted->product++)
        if (strcasecmp(ending, endings[wanted->product]) == 0)
            return true;
    return rs_fail_usage(
        error, "%s: render writes pictures and videos. Give a name that ends in .png, .svg, .pdf or .mp4.", path);
}

static bool check_video_options(const rs_arguments *arguments, product made, rs_error *error)
{
    static const char *const for_video[] = {"seconds", "fps", "tour", "mute", "map", "solo"};
    static const char *const conflicts[][2] = {{"map", "mute"}, {"solo", "mute"}, {"at", "tour"}};
    for (size_t index = 0; index < RS_COUNT(for_video) && made != VIDEO; index++)
        if (rs_arguments_has(arguments, for_video[index]))
            return rs_fail_usage(error, "--%s is for a video. Leave it out, or write -o FILE.mp4.", for_video[index]);
    if (made >= VIDEO && rs_arguments_has(arguments, "bare"))
        return rs_fail_usage(error, "--bare is for a still picture. Leave it out, or write -o FILE.pdf.");
    for (size_t index = 0; index < RS_COUNT(conflicts); index++)
        if (rs_arguments_has(arguments, conflicts[index][0]) && rs_arguments_has(arguments, conflicts[index][1]))
            return rs_fail_usage(error, "--%s does nothing with --%s. Leave one of them out.", conflicts[index][0],
                                 conflicts[index][1]);
    return true;
}

static bool read_video(const rs_arguments *arguments, rs_film *film, rs_error *error)
{
    uint64_t frames_a_second = 0;
    bool read =
        rs_arguments_count(arguments, "fps", 1, MOST_FRAMES_A_SECOND, &frames_a_second, error) &&
        rs_arguments_number(arguments, "seconds", FEWEST_SECONDS, MOST_SECONDS, &film->listening.seconds, error) &&
        rs_sound_output_read(&film->listening.output, arguments, false, error) &&
        rs_sound_choose(&film->listening.choice, rs_arguments_text(arguments, "map"),
                        rs_arguments_text(arguments, "solo"), error);
    film->frames_a_second = (uint32_t)frames_a_second;
    film->muted = rs_arguments_has(arguments, "mute");
    return read;
}

static bool check_stereo(const rs_arguments *arguments, const order *wanted, rs_error *error)
{
    if (wanted->film.picture.stereo.mode == RS_STEREO_NONE)
        return true;
    if (wanted->product != PICTURE && wanted->product != VIDEO)
        return rs_fail_usage(error, "--stereo is for a picture or a video. Write -o FILE.png or -o FILE.mp4.");
    return wanted->staging.wanted.scene->spatial || rs_arguments_has(arguments, "tour") ||
           rs_fail_usage(error, "--stereo needs a 3D scene, and '%s' is flat. Choose --scene terrain, or another.",
                         wanted->staging.wanted.scene->name);
}

static bool read_look(const rs_arguments *arguments, order *wanted, rs_error *error)
{
    rs_staging *staging = &wanted->staging;
    rs_picture *picture = &wanted->film.picture;
    picture->bare = rs_arguments_has(arguments, "bare");
    picture->has_playhead = rs_arguments_has(arguments, "at");
    if (!rs_stereo_read(&picture->stereo, arguments, error) ||
        !rs_staging_read(staging, arguments, picture->stereo.mode ? &rs_scene_terrain : &rs_scene_timeline, error))
        return false;
    staging->paired = arguments->operands.count == RS_RUNS;
    if ((wanted->product == SVG || wanted->product == PDF) && !rs_arguments_has(arguments, "theme"))
        staging->wanted.theme = rs_theme_with_base(staging->wanted.theme, RS_THEME_LIGHT);
    const rs_board *board = &staging->wanted.board;
    if (board->count > 1 || (board->count == 1 && staging->wanted.scene->spatial))
        return rs_fail_usage(error, "a picture holds one scene or one chart. Run render once for each.");
    if (board->count == 1)
        staging->wanted.scene = board->open[0];
    if (staging->wanted.scene->spatial && !staging->wanted.split && rs_arguments_has(arguments, "expand"))
        return rs_fail_usage(error, "--expand does nothing in the %s. Leave it out, or choose --scene timeline.",
                             staging->wanted.scene->name);
    return check_stereo(arguments, wanted, error) && rs_look_size(arguments, LEAST_SIZE, &picture->size, error);
}

static bool check_second_run(const rs_arguments *arguments, const order *wanted, rs_error *error)
{
    const rs_view *view = &wanted->staging.wanted;
    bool differences = view->scene == &rs_chart_differences;
    if (!rs_pairing_check(arguments, wanted->staging.paired, error))
        return false;
    if (arguments->operands.count < RS_RUNS)
        return !differences || rs_fail_usage(error, "the chart of differences needs two traces. Name a second one.");
    if (wanted->product >= VIDEO)
        return rs_fail_usage(error, "two traces make a still picture only. Leave one out, or write -o FILE.png.");
    if (view->scene->chart && !differences)
        return rs_fail_usage(error, "the chart '%s' shows one run. Leave a trace out, or choose --chart differences.",
                             view->scene->name);
    return !view->split || rs_fail_usage(error, "--split has no room beside a second run. Leave one of them out.");
}

static bool open_second_run(rs_study *second, const rs_study *first, const rs_arguments *arguments, rs_picture *picture,
                            rs_error *error)
{
    if (arguments->operands.count < RS_RUNS)
        return true;
    picture->second = second;
    return rs_study_open(second, arguments->operands.items[RS_RUN_SECOND], arguments, RS_STUDY_SHOWN, NULL, error) &&
           rs_pairing_apply(&picture->view, first, second, arguments, error);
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

/* Finds whatever would fail and shows without the trace, which can take long to open. */
static bool read_order(const rs_arguments *arguments, order *wanted, rs_error *error)
{
    return read_product(arguments, wanted, error) && check_video_options(arguments, wanted->product, error) &&
           read_look(arguments, wanted, error) && check_second_run(arguments, wanted, error) &&
           read_video(arguments, &wanted->film, error) && rs_study_check(arguments, error) &&
           rs_touring_read(&wanted->touring, arguments, error) &&
           (wanted->product == FIGURES || rs_output_check(wanted->path, error)) &&
           (wanted->product != VIDEO || rs_mp4_check(wanted->path, error));
}

static bool film_tour(const rs_study *study, order *wanted, rs_error *error)
{
    rs_tour tour = {0};
    rs_film film = wanted->film;
    film.tour = &tour;
    film.picture.view.playback.speed = rs_tempo_default(study->source, &study->ranks, study->window);
    rs_progress progress = {0};
    rs_bar *bar = rs_bar_create(&progress);
    bool made = rs_touring_make(&wanted->touring, study, &film.picture.view, &progress, &tour, error);
    rs_bar_destroy(&bar);
    bool written = made && rs_film_write(study, &film, wanted->path, error);
    rs_tour_release(&tour);
    return written;
}

static bool write_file(const rs_study *study, order *wanted, rs_error *error)
{
    const rs_picture *picture = &wanted->film.picture;
    if (wanted->product != VIDEO && !picture->bare && picture->size.height > 0 && picture->size.height < CRAMPED_HEIGHT)
        rs_say("in so low a picture the title leaves the plot little room; --bare leaves it out.");
    if (wanted->product == PICTURE)
        return rs_picture_write(study, &wanted->film.picture, wanted->path, error);
    if (wanted->product != VIDEO)
        return rs_paper_write(study, &wanted->film.picture, wanted->product == SVG ? RS_PAPER_SVG : RS_PAPER_PDF,
                              wanted->path, error);
    if (wanted->touring.wanted)
        return film_tour(study, wanted, error);
    return rs_film_write(study, &wanted->film, wanted->path, error);
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_time started = rs_clock_now();
    order wanted = {0};
    rs_picture *picture = &wanted.film.picture;
    rs_study study = {0};
    rs_study second = {0};
    bool done =
        read_order(arguments, &wanted, error) &&
        rs_study_open(&study, arguments->operands.items[0], arguments, RS_STUDY_SHOWN, NULL, error) &&
        rs_notice_map(wanted.film.listening.choice, &study, error) &&
        rs_staging_view(&wanted.staging, &study, arguments, &picture->view, error) &&
        open_second_run(&second, &study, arguments, picture, error) &&
        read_expansion(&study, rs_arguments_text(arguments, "expand"), &picture->view.expanded, error) &&
        (wanted.product == FIGURES ? measure(&study, picture, started, rs_arguments_has(arguments, "json"), error)
                                   : write_file(&study, &wanted, error));
    rs_study_release(&second);
    rs_study_release(&study);
    rs_sound_choice_release(&wanted.film.listening.choice);
    rs_touring_release(&wanted.touring);
    rs_staging_release(&wanted.staging);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_render = {
    .name = "render",
    .operands = "TRACE [TRACE2] -o FILE.png|svg|pdf|mp4 | TRACE --benchmark",
    .summary = "draw a scene into a picture or a video, with no display",
    .description =
        "Draws a scene of the window into a PNG file, with its title, axes and legend. The timeline shows what\n"
        "each rank does; in the terrain, a rank that keeps the others waiting rises as a ridge.\n"
        "A second trace is drawn below the first, or with --chart differences compared with it.\n"
        "An SVG or PDF file holds the same as shapes and text, for a paper, and is light by default.\n"
        "An MP4 file plays the run, or a --tour, with its sound. It needs the ffmpeg program.\n"
        "--benchmark zooms from the whole trace to single calls and back as the window would, with pans and\n"
        "stops, and says how long the frames took, and how long the picture took to be final at the stops.",
    .example = "render run.rks --scene terrain -o terrain.png",
    .fewest_operands = 1,
    .most_operands = 2,
    .options = {options, rs_stereo_options, rs_pairing_options, rs_sound_output_options, rs_touring_options,
                rs_staging_options, rs_filter_options, rs_study_options},
    .more_help = rs_chart_help,
    .run = run,
};
