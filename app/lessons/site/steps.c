#include "app/lessons/site/steps.h"

#include <string.h>

#include "app/lessons/site/figures.h"
#include "app/lessons/site/listing.h"
#include "app/lessons/site/question.h"
#include "app/report/html.h"
#include "reduce/remote/address.h"

const char *rs_site_step_title(const rs_lesson_page *words)
{
    static const char *const kinds[] = {[RS_LESSON_STOP] = "The run",
                                        [RS_LESSON_QUESTION] = "A question",
                                        [RS_LESSON_FIX] = "The fix",
                                        [RS_LESSON_TASK] = "Your turn"};
    return *words->title ? words->title : kinds[words->kind];
}

static bool is_filmed(const rs_site_step *step)
{
    return step->stop.view.playback.playing && step->chapter->manner->films && !step->words->by_ear &&
           rs_question_targets(step->words) == RS_TARGET_NONE;
}

static bool write_scene(const rs_site_step *step, rs_error *error)
{
    bool written = is_filmed(step) ? rs_figures_write_film(step, error)
                                   : rs_figures_write_picture(step, rs_question_targets(step->words), error);
    return written && rs_figures_write_charts(step, error);
}

static bool write_curtain(const rs_site_step *step, rs_error *error)
{
    fputs("<div class=curtain><h3>Listen</h3><p class=faint>With headphones, the first rank is at the left and the "
          "last at the right.</p>",
          step->page);
    bool written = rs_figures_write_sound(step, error);
    fputs("</div><details class=peek><summary>Look at the picture</summary>", step->page);
    written = written && write_scene(step, error);
    fputs("</details>", step->page);
    return written;
}

static void write_sources(const rs_site_step *step)
{
    FILE *page = step->page;
    const rs_lesson *lesson = step->chapter->work.lesson;
    const rs_mapping *sources = step->chapter->sources;
    for (size_t index = 0; index < lesson->sources.count; index++) {
        const char *name = lesson->sources.items[index].name;
        if (index > 0) {
            fputs("<details>", page);
            rs_html_element(page, "summary", rs_arena_format(&step->chapter->texts, "It also needs %s", name));
        }
        rs_listing_write(page, name, &sources[index], NULL);
        fputs(index > 0 ? "</details>\n" : "", page);
    }
    if (!lesson->solution.name)
        return;
    fputs("<details class=solution><summary>Show the solution</summary>", page);
    rs_listing_write(page, lesson->solution.name, &sources[lesson->sources.count], sources);
    fputs("</details>\n", page);
}

static bool write_stage(const rs_site_step *step, rs_error *error)
{
    if (step->words->kind == RS_LESSON_FIX)
        return rs_figures_write_both_pictures(step, error);
    if (step->words->kind != RS_LESSON_TASK || step->chapter->work.lesson->sources.count == 0)
        return step->words->by_ear ? write_curtain(step, error) : write_scene(step, error);
    write_sources(step);
    return true;
}

static bool write_gain(const rs_site_step *step, rs_error *error)
{
    FILE *page = step->page;
    const rs_course_work *work = &step->chapter->work;
    fputs("<div class=\"card good\"><h3>The gain</h3>", page);
    rs_html_element(page, "p", rs_lesson_gain(work->study, &work->fixed).text);
    fputs("</div><button class=\"play scripted\">Hear both, at the same speed</button>", page);
    return rs_figures_write_both_sounds(step, error);
}

/* The path of a lesson's file is the teacher's, so only its name is given. */
static void write_commands(const rs_site_step *step)
{
    FILE *page = step->page;
    rs_arena *texts = &step->chapter->texts;
    const rs_lesson *lesson = step->chapter->work.lesson;
    if (lesson->sources.count == 0)
        return;
    const char *source = lesson->sources.items[0].name;
    int stem = (int)(strlen(source) - strlen(".c"));
    fputs("<div class=card><h3>With Rankscape</h3>", page);
    rs_html_element(page, "code",
                    rs_arena_format(texts, "rankscape learn %s --copy %s",
                                    rs_shell_word(basename(lesson->handle), texts), step->chapter->slug));
    rs_html_prose(page, "p class=aside", "Change the program in that folder, and run `make check` there.");
    fputs("</div><div class=card><h3>With any MPI</h3>", page);
    rs_html_element(page, "code", rs_arena_format(texts, "mpicc %s -o %.*s -lm", source, stem, source));
    rs_html_element(page, "code", rs_arena_format(texts, "time mpiexec -n %u ./%.*s", lesson->ranks, stem, source));
    rs_html_element(page, "p class=aside",
                    lesson->machine ? "This flaw does not show on one computer. It takes a cluster, or Rankscape, "
                                      "which replays your run on a simulated one."
                                    : "With no MPI either, find the lines to change, and then open the solution.");
    fputs("</div>", page);
}

static bool write_doings(const rs_site_step *step, rs_error *error)
{
    const rs_lesson_page *words = step->words;
    if (words->kind == RS_LESSON_FIX)
        return write_gain(step, error);
    if (words->kind == RS_LESSON_TASK) {
        write_commands(step);
        return true;
    }
    if (is_filmed(step))
        fputs("<button class=\"play scripted\">Play, with sound</button>", step->page);
    else if (step->stop.view.playback.playing && !words->by_ear && !rs_figures_write_sound(step, error))
        return false;
    if (words->kind == RS_LESSON_QUESTION)
        rs_question_write(step);
    rs_caveat caveat = rs_study_caveat(&step->chapter->study);
    if (*caveat.text)
        rs_html_element(step->page, "p class=caveat", caveat.text);
    return true;
}

bool rs_site_step_write(FILE *page, rs_chapter *chapter, size_t index, rs_error *error)
{
    const rs_lesson *lesson = chapter->work.lesson;
    rs_site_step step = {page, chapter, index + 1, &lesson->pages.items[index], chapter->stops.stops.items[index]};
    step.shared = step.stop.view.board.count > 0 && !is_filmed(&step) && !step.words->by_ear;
    rs_question_frame(&step);
    fprintf(page, "<section class=step id=step-%zu><div class=telling><p class=brand>Step %zu of %zu</p>", step.number,
            step.number, lesson->pages.count);
    rs_html_element(page, "h2 tabindex=-1", rs_site_step_title(step.words));
    rs_html_prose(page, "p", step.words->caption);
    fprintf(page, "</div>\n<div class=\"stage%s\">", step.shared ? " shared" : "");
    bool written = write_stage(&step, error);
    fputs("</div>\n<div class=doings>", page);
    written = written && write_doings(&step, error);
    fputs("</div></section>\n", page);
    return written;
}
