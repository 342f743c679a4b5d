#include "app/lessons/site/figures.h"

#include <math.h>
#include <string.h>

#include "app/cli/pairing.h"
#include "app/export/easel.h"
#include "app/export/film.h"
#include "app/export/png_file.h"
#include "app/listening/sound_file.h"
#include "app/report/html.h"
#include "base/user_file.h"
#include "scenes/ticks.h"

enum { MOST_PICTURE_BYTES = 250 * 1024, FRAMES_A_SECOND = 20 };

static const double BOTH_RUNS_SECONDS = 8; /* of the longer one */

/* A phone gets pictures of its own, as the type of a wide one would shrink too far. */
typedef struct shape {
    const char *name;
    uint32_t width;
    uint32_t height;
    float scale;
} shape;

typedef struct shapes {
    shape wide;
    shape narrow;
} shapes;

static const shapes ONE_RUN = {{"wide", 1408, 880, 1.6F}, {"narrow", 800, 880, 2}};
static const shapes SHARED = {{"wide", 880, 1000, 1.8F}, {"narrow", 800, 880, 2}};
static const shapes TWO_RUNS = {{"wide", 1408, 880, 1.35F}, {"narrow", 800, 1360, 1.9F}};
static const shape FILM = {"poster", 1024, 640, 1.3F};

/* As in site.css. */
#define NARROW_SCREEN "screen and (max-width:600px)"
#define DARK_SCREEN "(prefers-color-scheme:dark)"

typedef struct picture {
    const rs_site_step *step;
    const char *subject; /* in the names of its files */
    rs_view view;
    const rs_study *second;
    rs_target_kind targets;
} picture;

static const char *file_name(const rs_site_step *step, const char *subject, const char *ending)
{
    return rs_arena_format(&step->chapter->texts, "%zu-%s.%s", step->number, subject, ending);
}

static const char *path_of(const rs_site_step *step, const char *name)
{
    return rs_arena_format(&step->chapter->texts, "%s/%s", step->chapter->folder, name);
}

static const char *theme_name(rs_theme theme)
{
    return theme == RS_THEME_DARK ? "dark" : "light";
}

static const char *picture_name(const picture *wanted, const shape *form, rs_theme theme)
{
    const char *subject =
        rs_arena_format(&wanted->step->chapter->texts, "%s-%s-%s", wanted->subject, form->name, theme_name(theme));
    return file_name(wanted->step, subject, "png");
}

/* The heading of a picture names the rank at fault, so only that of a fix has one. The page says the rest. */
static rs_frame frame_of(const picture *wanted, const shape *form)
{
    rs_chapter *chapter = wanted->step->chapter;
    rs_frame frame = rs_picture_frame(&chapter->study, (rs_size){form->width, form->height}, &chapter->texts);
    frame.scale = form->scale;
    frame.bare = !wanted->second;
    frame.caveat = frame.bare ? NULL : frame.caveat;
    frame.playhead = rs_stanza_find(&wanted->step->words->stop, "at") != NULL;
    return frame;
}

static bool save_picture(rs_easel *easel, const picture *wanted, const shape *form, rs_theme theme, rs_error *error)
{
    rs_view view = wanted->view;
    view.theme = theme;
    rs_image image;
    rs_png png = {0};
    bool saved =
        rs_easel_draw(easel, &view, &image, error) && rs_png_encode(&png, &image, MOST_PICTURE_BYTES, error) &&
        rs_user_file_write(path_of(wanted->step, picture_name(wanted, form, theme)), png.bytes, png.size, error);
    free(png.bytes);
    return saved;
}

static bool draw_shape(const picture *wanted, const shape *form, rs_error *error)
{
    const rs_study *study = &wanted->step->chapter->study;
    rs_frame frame = frame_of(wanted, form);
    rs_easel *easel = rs_easel_create(study, &frame, error);
    if (easel && wanted->second)
        rs_tableau_pair(rs_easel_tableau(easel), study, wanted->second);
    bool drawn = easel != NULL;
    for (rs_theme theme = 0; theme < RS_THEME_BASES && drawn; theme++)
        drawn = save_picture(easel, wanted, form, theme, error);
    if (drawn && wanted->targets != RS_TARGET_NONE)
        rs_targets_write(wanted->step->page, rs_easel_tableau(easel), &frame, wanted->view.window, wanted->targets,
                         form->name);
    rs_easel_destroy(&easel);
    return drawn;
}

static void write_variant(const picture *wanted, const char *opening, const shape *form, rs_theme theme)
{
    fprintf(wanted->step->page, "<%s=\"%s\" width=%u height=%u>", opening, picture_name(wanted, form, theme),
            form->width, form->height);
}

static void write_terms(FILE *page, const char *name, const char *terms)
{
    if (!*terms)
        return;
    fprintf(page, " %s: ", name);
    rs_html_element(page, "code", rs_terms_on_a_line(terms).text);
}

static void end_figure(FILE *page, const rs_view *view)
{
    fputs("<figcaption>", page);
    rs_html_element(page, "b", view->scene->title);
    uint32_t ranks = rs_view_positions(view).count;
    if (view->scene->chart)
        rs_html_text(page, view->scene->question);
    else
        fprintf(page, "%u%s%s rank%s, %s to %s.", ranks, ranks < view->rank_count ? " of " : "",
                ranks < view->rank_count ? rs_label_count(view->rank_count).text : "", rs_plural(view->rank_count),
                rs_label_within(view->window.from, view->window).text,
                rs_label_within(view->window.to, view->window).text);
    write_terms(page, "Filter", view->filter);
    write_terms(page, "Highlighted", view->scene->chart ? "" : view->highlight);
    fputs("</figcaption></figure>\n", page);
}

static bool write_picture(const picture *wanted, rs_error *error)
{
    FILE *page = wanted->step->page;
    const char *image = rs_arena_format(&wanted->step->chapter->texts, "img alt=\"%s of %s\" src",
                                        wanted->view.scene->title, wanted->second ? "both runs" : "the run");
    const shapes *forms = wanted->second ? &TWO_RUNS : wanted->step->shared ? &SHARED : &ONE_RUN;
    fputs("<figure><div class=picture><picture>", page);
    write_variant(wanted, "source media=\"" NARROW_SCREEN " and " DARK_SCREEN "\" srcset", &forms->narrow,
                  RS_THEME_DARK);
    write_variant(wanted, "source media=\"" NARROW_SCREEN "\" srcset", &forms->narrow, RS_THEME_LIGHT);
    write_variant(wanted, "source media=\"screen and " DARK_SCREEN "\" srcset", &forms->wide, RS_THEME_DARK);
    write_variant(wanted, image, &forms->wide, RS_THEME_LIGHT);
    fputs("</picture>\n", page);
    bool drawn = draw_shape(wanted, &forms->wide, error) && draw_shape(wanted, &forms->narrow, error);
    fputs("</div>", page);
    if (wanted->second)
        fputs("<figcaption><b>Before and after</b> The fixed run is the lower one.</figcaption></figure>\n", page);
    else
        end_figure(page, &wanted->view);
    return drawn;
}

bool rs_figures_check(const rs_study *study, rs_error *error)
{
    rs_frame frame = {.width = FILM.width, .height = FILM.height};
    rs_easel *easel = rs_easel_create(study, &frame, error);
    bool draws = easel != NULL;
    rs_easel_destroy(&easel);
    return draws;
}

bool rs_figures_write_picture(const rs_site_step *step, rs_target_kind targets, rs_error *error)
{
    return write_picture(&(picture){step, "scene", step->stop.view, .targets = targets}, error);
}

bool rs_figures_write_charts(const rs_site_step *step, rs_error *error)
{
    const rs_board *board = &step->stop.view.board;
    for (uint32_t index = 0; index < board->count; index++) {
        picture chart = {step, board->open[index]->name, step->stop.view};
        chart.view.scene = board->open[index];
        if (!write_picture(&chart, error))
            return false;
    }
    return true;
}

bool rs_figures_write_both_pictures(const rs_site_step *step, rs_error *error)
{
    picture both = {step, "both", step->stop.view, &step->chapter->work.fixed};
    return rs_pairing_apply(&both.view, &step->chapter->study, both.second, &(rs_arguments){0}, error) &&
           write_picture(&both, error);
}

/* The camera stands still, so that the loop has no seam. */
static bool write_film(const rs_site_step *step, rs_theme theme, rs_error *error)
{
    const rs_study *study = &step->chapter->study;
    rs_stop stop = step->stop;
    stop.still = true;
    stop.view.theme = theme;
    picture poster = {step, "scene", stop.view};
    rs_frame frame = frame_of(&poster, &FILM);
    rs_easel *easel = rs_easel_create(study, &frame, error);
    bool drawn = easel && save_picture(easel, &poster, &FILM, theme, error);
    rs_easel_destroy(&easel);

    const char *name = file_name(step, theme_name(theme), "mp4");
    fprintf(step->page,
            "<video class=%s controls loop playsinline preload=none width=%u height=%u poster=\"%s\" src=\"%s\">"
            "</video>\n",
            theme_name(theme), FILM.width, FILM.height, picture_name(&poster, &FILM, theme), name);
    rs_tour tour = {.stops = {&stop, 1}};
    rs_film film = {.tour = &tour,
                    .frame = &frame,
                    .listening = step->chapter->manner->listening,
                    .frames_a_second = FRAMES_A_SECOND};
    return drawn && rs_film_write(study, &film, path_of(step, name), error);
}

bool rs_figures_write_film(const rs_site_step *step, rs_error *error)
{
    fputs("<figure>", step->page);
    bool written = write_film(step, RS_THEME_DARK, error) && write_film(step, RS_THEME_LIGHT, error);
    end_figure(step->page, &step->stop.view);
    return written;
}

static bool write_sound(const rs_site_step *step, const char *subject, const rs_study *heard, double seconds,
                        const char *attributes, rs_error *error)
{
    rs_listening listening = step->chapter->manner->listening;
    listening.seconds = seconds;
    rs_sound_clip clip;
    if (!rs_sound_clip_make(&clip, heard, &listening, error))
        return false;
    const char *name = file_name(step, subject, strcmp(clip.media_type, "audio/mpeg") == 0 ? "mp3" : "ogg");
    fprintf(step->page, "<audio controls preload=metadata %s src=\"%s\"></audio>\n", attributes, name);
    bool written = rs_user_file_write(path_of(step, name), clip.bytes, clip.size, error);
    free(clip.bytes);
    return written;
}

bool rs_figures_write_sound(const rs_site_step *step, rs_error *error)
{
    const rs_view *view = &step->stop.view;
    rs_study heard = step->chapter->study;
    heard.window = view->window;
    double seconds = rs_stop_seconds(&step->stop);
    if (view->playback.playing && rs_stanza_find(&step->words->stop, "speed")) {
        double visible = rs_seconds(view->window.to - view->window.from);
        double played = fmin(seconds * view->playback.speed, visible);
        heard.window.to = heard.window.from + RS_MAX(llround(played * (double)RS_SECOND), 1);
        seconds = played / view->playback.speed;
    }
    return write_sound(step, "sound", &heard, seconds, "loop aria-label=\"The sound of the run\"", error);
}

bool rs_figures_write_both_sounds(const rs_site_step *step, rs_error *error)
{
    static const char *const subjects[] = {"before", "after"};
    static const char *const labels[] = {"aria-label=Before", "aria-label=After"};
    rs_study runs[] = {step->chapter->study, step->chapter->work.fixed};
    rs_programme programme = rs_programme_of_runs(runs, RS_COUNT(runs), &(rs_listening){BOTH_RUNS_SECONDS});
    bool written = true;
    for (size_t index = 0; index < RS_COUNT(runs) && written; index++) {
        runs[index].window = programme.pieces[index].window;
        fprintf(step->page, "<div class=hearing><span>%s</span>", subjects[index]);
        written =
            write_sound(step, subjects[index], &runs[index], programme.pieces[index].seconds, labels[index], error);
        fputs("</div>", step->page);
    }
    return written;
}
