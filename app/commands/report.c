#include <unistd.h>

#include "app/cli/say.h"
#include "app/commands/command.h"
#include "app/launch/place.h"
#include "app/report/page.h"
#include "app/report/print.h"
#include "base/file.h"

static const rs_option options[] = {
    {"all", 0, NULL, "print every finding in full, and not only what fits the screen"},
    {"html", 0, "FILE", "also write one self-contained page, with pictures and the sound"},
    {"require", 0, "CONDITION", "fail unless this holds, as 'parallel>=0.8'; may be given several times"},
    {"json", 0, NULL, "print one JSON document"},
    {0},
};

/* The text names the window and the caveats itself, so they are said on standard error only beside JSON. */
static bool open_study(rs_study *study, const rs_arguments *arguments, rs_error *error)
{
    rs_study_span span = rs_arguments_has(arguments, "json") ? RS_STUDY_WORK : RS_STUDY_SUMMARY;
    if (!rs_study_open(study, arguments->operands.items[0], arguments, span, NULL, error))
        return false;
    rs_place_say_if_left(study->path);
    rs_window work = rs_study_work(study);
    if (!rs_arguments_has(arguments, "from"))
        study->window.from = work.from;
    if (!rs_arguments_has(arguments, "to"))
        study->window.to = work.to;
    return true;
}

static void say_outcomes(const rs_requirements *requirements)
{
    for (size_t index = 0; index < requirements->count; index++) {
        const rs_requirement *asked = &requirements->items[index];
        rs_say("'%s' is %s: %s.", asked->text, asked->met ? "met" : "NOT met", rs_requirement_outcome(asked).text);
    }
}

static bool deliver(const rs_report *report, rs_requirements *requirements, const rs_arguments *arguments,
                    rs_error *error)
{
    const char *page = rs_arguments_text(arguments, "html");
    bool met = rs_requirements_judge(requirements, report);
    if (rs_arguments_has(arguments, "json"))
        rs_report_print_json(report, requirements);
    else
        rs_report_print(report, rs_arguments_has(arguments, "all"));
    fflush(stdout);
    say_outcomes(requirements);
    if (page && !rs_page_write(report, requirements, page, error))
        return false;
    if (page && isatty(STDERR_FILENO))
        rs_say("%s is written.", page);
    return met;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    const char *page = rs_arguments_text(arguments, "html");
    rs_requirements requirements = {0};
    rs_study study = {0};
    rs_report report = {0};
    bool done = rs_requirements_read(&requirements, arguments, error) && rs_study_check(arguments, error) &&
                (!page || rs_output_check(page, error)) && open_study(&study, arguments, error) &&
                rs_report_gather(&report, &study, error) && deliver(&report, &requirements, arguments, error);
    rs_report_release(&report);
    rs_study_release(&study);
    RS_ARRAY_RELEASE(requirements);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_report = {
    .name = "report",
    .operands = "TRACE",
    .summary = "say who made whom wait, what it cost, and what to try",
    .description =
        "Prints the efficiency of a run and its findings, the costliest first, from MPI_Init to MPI_Finalize.\n"
        "A CONDITION compares a figure by >=, >, <=, < or == with a number or a percentage. The figures are\n"
        "parallel, load_balance, communication, openmp, runtime_s, findings (how many), and lost.KIND: the\n"
        "share of rank time that a kind of finding costs, as in 'lost.late-sender<5%'.",
    .example = "report run.rks --html run.html --require 'parallel>=0.8'",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {options, rs_study_options},
    .run = run,
};
