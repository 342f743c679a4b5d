/* `rankscape learn`: the lessons, in the window, as source to mend, as a quiz and as pages. */
#include <assert.h>
#include <unistd.h>

#include "app/cli/json.h"
#include "app/commands/command.h"
#include "app/lessons/handout.h"
#include "app/lessons/judgement.h"
#include "app/lessons/quiz.h"
#include "app/lessons/site.h"
#include "app/listening/output.h"
#include "app/window/window.h"
#include "base/clock.h"

enum { QUIZZES = 100000, NAME_WIDTH = 15 };

static const rs_option options[] = {
    {"copy", 0, "DIR", "hand over the lesson's program, with a Makefile"},
    {"solution", 0, NULL, "and with its fixed version"},
    {"check", 0, "RUN.rks", "judge a run of your own fix; the status is 1 while the flaw remains"},
    {"before", 0, "RUN.rks", "and compare it with this run from before the fix"},
    {"quiz", 0, NULL, "play an unknown run, and ask what is wrong with it"},
    {"seed", 0, "N", "the quiz of that number, so that a class hears the same"},
    {"html", 0, "DIR", "write all lessons, or those named, as pages for any browser"},
    {"json", 0, NULL, "print the list or the judgement as one JSON document"},
    {0},
};

typedef RS_ARRAY(rs_lesson *) lesson_list;

static bool check_options(const rs_arguments *arguments, rs_error *error)
{
    static const char *const uses[] = {"copy", "check", "quiz", "html"};
    static const char *const needs[][2] = {{"solution", "copy"}, {"before", "check"}, {"seed", "quiz"}};
    const char *use = NULL;
    for (size_t index = 0; index < RS_COUNT(uses); index++) {
        if (use && rs_arguments_has(arguments, uses[index]))
            return rs_fail_usage(error, "--%s and --%s are two things to do. Leave one out", use, uses[index]);
        use = rs_arguments_has(arguments, uses[index]) ? uses[index] : use;
    }
    for (size_t index = 0; index < RS_COUNT(needs); index++)
        if (rs_arguments_has(arguments, needs[index][0]) && !rs_arguments_has(arguments, needs[index][1]))
            return rs_fail_usage(error, "--%s goes with --%s. Add that, or leave it out", needs[index][0],
                                 needs[index][1]);
    size_t named = arguments->operands.count;
    if (named == 0 && (use == uses[0] || use == uses[1]))
        return rs_fail_usage(error, "--%s needs a lesson, as in `rankscape learn imbalance --%s ...`", use, use);
    if (named == 1 && !use && strcmp(arguments->operands.items[0], "quiz") == 0 && access("quiz", F_OK) != 0)
        return rs_fail_usage(error, "there is no lesson 'quiz'. Did you mean --quiz?");
    size_t most = use == uses[2] ? 0 : use == uses[3] ? named : 1;
    if (named > most)
        return rs_fail_usage(error, "'%s' is one word too many", arguments->operands.items[most]);
    return !rs_arguments_has(arguments, "json") || use == uses[1] || (!use && named == 0) ||
           rs_fail_usage(error, "--json is for the list of lessons, and for --check. Leave it out");
}

static bool open_lessons(const rs_arguments *arguments, lesson_list *lessons, rs_error *error)
{
    for (size_t index = 0;; index++) {
        rs_label built_in = rs_settings_built_in(RS_LESSON_FOLDER, index);
        const char *name = arguments->operands.count ? arguments->operands.items[index]
                           : *built_in.text          ? built_in.text
                                                     : NULL;
        rs_lesson *lesson = name ? rs_lesson_open(name, error) : NULL;
        if (!lesson)
            return !name;
        RS_ARRAY_PUSH(*lessons, lesson);
    }
}

static void print_list(const lesson_list *lessons)
{
    for (size_t index = 0; index < lessons->count; index++) {
        const rs_lesson *lesson = lessons->items[index];
        printf("%-*s %s%s\n%*s %s\n", NAME_WIDTH, lesson->name, lesson->title, lesson->machine ? " (simulated)" : "",
               NAME_WIDTH, "", lesson->summary);
    }
    puts("\nrankscape learn NAME             see and hear it in the window\n"
         "rankscape learn NAME --copy DIR  mend its program yourself\n"
         "rankscape learn --quiz           tell an unknown run's flaw by ear");
}

static void print_list_as_json(const lesson_list *lessons)
{
    fputs("{\"lessons\": [", stdout);
    for (size_t index = 0; index < lessons->count; index++) {
        const rs_lesson *lesson = lessons->items[index];
        fputs(index ? ",\n {\"name\": " : "\n {\"name\": ", stdout);
        rs_json_text(lesson->name);
        fputs(", \"title\": ", stdout);
        rs_json_text(lesson->title);
        fputs(", \"summary\": ", stdout);
        rs_json_text(lesson->summary);
        printf(", \"needs_simulation\": %s}", lesson->machine ? "true" : "false");
    }
    puts("]}");
}

/* Takes over the lesson. */
static bool show(rs_lesson *lesson, const rs_arguments *arguments, rs_error *error)
{
    if (!lesson)
        return false;
    if (rs_window_possible())
        return rs_window_run(&(rs_window_request){.arguments = arguments, .lesson = lesson}, error);
    rs_lesson_destroy(&lesson);
    return rs_fail(
        error,
        "there is no display to open a window on. `rankscape learn --html DIR` writes the lessons for a browser");
}

static bool run_quiz(const rs_arguments *arguments, rs_error *error)
{
    uint64_t seed = (uint64_t)(rs_clock_now() / RS_MICROSECOND) % QUIZZES;
    return rs_arguments_count(arguments, "seed", 0, UINT32_MAX, &seed, error) &&
           show(rs_quiz_create(seed, error), arguments, error);
}

/* False with no error if a run that is judged is not fixed. */
static bool use_lessons(const rs_arguments *arguments, lesson_list *lessons, rs_error *error)
{
    bool fixed;
    assert(lessons->count > 0);
    if (rs_arguments_has(arguments, "html"))
        return rs_lesson_site_write(lessons->items, lessons->count, rs_arguments_text(arguments, "html"), arguments,
                                    error);
    if (rs_arguments_has(arguments, "copy"))
        return rs_handout_write(lessons->items[0], rs_arguments_text(arguments, "copy"),
                                rs_arguments_has(arguments, "solution"), error);
    if (rs_arguments_has(arguments, "check"))
        return rs_judgement_print(lessons->items[0], rs_arguments_text(arguments, "check"), arguments, &fixed, error) &&
               fixed;
    if (arguments->operands.count > 0)
        return show(lessons->items[--lessons->count], arguments, error);
    (rs_arguments_has(arguments, "json") ? print_list_as_json : print_list)(lessons);
    return true;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    lesson_list lessons = {0};
    bool done = check_options(arguments, error) &&
                (rs_arguments_has(arguments, "quiz")
                     ? run_quiz(arguments, error)
                     : open_lessons(arguments, &lessons, error) && use_lessons(arguments, &lessons, error));
    while (lessons.count > 0)
        rs_lesson_destroy(&lessons.items[--lessons.count]);
    RS_ARRAY_RELEASE(lessons);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_learn = {
    .name = "learn",
    .operands = "[LESSON]",
    .summary = "learn parallel performance: lessons to see, hear and fix",
    .description =
        "Without a name it lists the lessons. With one, or with a lesson file of your own, it leads through a run\n"
        "with one flaw, asks about it, and compares it with the fixed run. That needs no MPI.\n"
        "Enter answers or goes on, and PgUp and PgDn turn the pages.",
    .example = "learn imbalance --projector",
    .most_operands = RS_ANY_OPERANDS,
    .options = {options, rs_classroom_options, rs_sound_output_options},
    .run = run,
};
