#include "app/lessons/judgement.h"

#include <unistd.h>

#include "app/cli/json.h"
#include "app/lessons/answers.h"
#include "app/report/report.h"

/* No real run is free of noise, so a flaw is gone once it costs less than this part of what it did in the lesson. */
static const double TRACE_OF_FLAW = 0.15;

typedef struct judgement {
    rs_lesson *lesson;
    rs_study taught;
    rs_answer_key key;
    rs_study own;
    rs_report report;
    double share;         /* of rank time that the flaw still costs */
    const char *obstacle; /* to a verdict; or null */
} judgement;

static bool open_run(rs_study *study, const char *path, rs_error *error)
{
    return path && rs_study_open(study, path, &(rs_arguments){0}, RS_STUDY_WORK_SUMMARY, NULL, error);
}

static bool simulate(judgement *self, rs_error *error)
{
    const char *path = rs_lesson_place(rs_arena_format(&self->lesson->file.texts, "simulated-%d.rks", getpid()),
                                       &self->lesson->file.texts, error);
    rs_machine_file *machine = path ? rs_machine_file_open(self->lesson->machine, error) : NULL;
    rs_window whole = {0, rs_source_summary(self->own.source)->duration};
    rs_script *script = machine ? rs_source_script(self->own.source, whole, &self->own.ranks, NULL, error) : NULL;
    bool replayed = script && rs_replay(script, &(rs_question){machine, .output = path}, &(rs_prediction){0}, error);
    rs_script_destroy(&script);
    rs_machine_file_destroy(&machine);
    rs_study_release(&self->own);
    if (!replayed)
        return false;
    bool opened = open_run(&self->own, path, error);
    unlink(path);
    return opened;
}

static const char *obstacle_of(const judgement *self)
{
    const rs_summary *summary = rs_source_summary(self->own.source);
    if (!rs_summary_complete(summary))
        return "Not fixed: the run did not come to its end.";
    if (summary->rank_count < 2)
        return "No verdict: one rank waits for nobody. Record it on two or more.";
    if (summary->messages + summary->collectives == 0 || summary->facts.totals_only)
        return "No verdict: the recording shows no message and no collective, so the ranks no longer work together.";
    return NULL;
}

static bool judge(judgement *self, const char *path, rs_error *error)
{
    rs_lesson *lesson = self->lesson;
    if (!open_run(&self->own, path, error) ||
        !open_run(&self->taught, rs_lesson_locate(lesson, &lesson->trace, error), error) ||
        !rs_answer_key_find(&self->key, lesson, &self->taught, error))
        return false;
    self->obstacle = obstacle_of(self);
    bool simulates = lesson->machine && !self->obstacle && !rs_source_summary(self->own.source)->facts.simulated;
    if ((simulates && !simulate(self, error)) || !rs_report_gather(&self->report, &self->own, error))
        return false;
    for (size_t row = 0; row < self->report.findings->table.row_count; row++) {
        rs_finding_row finding = rs_finding_row_at(&self->report.findings->table, row);
        self->share += rs_lesson_is_about(lesson, &finding) ? finding.share : 0;
    }
    return true;
}

static bool is_fixed(const judgement *self)
{
    return !self->obstacle && self->share <= TRACE_OF_FLAW * self->key.flaw.share;
}

static rs_phrase verdict_of(const judgement *self)
{
    rs_phrase phrase = {"Fixed: the flaw is gone."};
    if (self->obstacle)
        snprintf(phrase.text, sizeof phrase.text, "%s", self->obstacle);
    else if (self->share > 0)
        snprintf(phrase.text, sizeof phrase.text, "%s %.8s of all rank time. In the lesson's run it was %.8s.",
                 is_fixed(self) ? "Fixed: what is left of the flaw costs only" : "Not yet: the flaw still costs",
                 rs_label_percent(self->share).text, rs_label_percent(self->key.flaw.share).text);
    return phrase;
}

static void print_json(const judgement *self)
{
    const rs_table *findings = &self->report.findings->table;
    printf("{\n \"fixed\": %s,\n \"verdict\": ", is_fixed(self) ? "true" : "false");
    rs_json_text(verdict_of(self).text);
    printf(",\n \"simulated\": %s,\n \"runtime_s\": ",
           rs_source_summary(self->own.source)->facts.simulated ? "true" : "false");
    rs_json_number(rs_seconds(self->own.window.to - self->own.window.from));
    fputs(",\n \"parallel\": ", stdout);
    rs_json_number(self->report.factors[RS_FACTOR_PARALLEL]);
    fputs(",\n \"flaw_share\": ", stdout);
    rs_json_number(self->share);
    fputs(",\n \"remaining\": [", stdout);
    for (size_t row = 0; row < findings->row_count; row++) {
        fputs(row ? ", " : "", stdout);
        rs_json_text(rs_finding_row_at(findings, row).kind);
    }
    fputs("]\n}\n", stdout);
}

static void print_finding(const rs_finding_row *finding, bool with_advice)
{
    printf("  %s: ", finding->title);
    rs_text_print(stdout, finding->text);
    if (with_advice) {
        fputs("\n  → ", stdout);
        rs_text_print(stdout, finding->advice);
    }
    putchar('\n');
}

static void print_text(const judgement *self)
{
    const rs_table *findings = &self->report.findings->table;
    printf("%s\n\nYour run has %s. Its parallel efficiency is %s.\n", verdict_of(self).text, self->report.extent,
           rs_label_percent(self->report.factors[RS_FACTOR_PARALLEL]).text);
    if (self->lesson->machine && !self->obstacle)
        puts("That is simulated: your calls and your computation, on a cluster's network.");
    else if (*rs_study_caveat(&self->own).text)
        puts(rs_study_caveat(&self->own).text);
    if (findings->row_count > 0)
        puts("\nWhat remains:");
    for (size_t row = 0; row < findings->row_count; row++) {
        rs_finding_row finding = rs_finding_row_at(findings, row);
        print_finding(&finding, !is_fixed(self) && rs_lesson_is_about(self->lesson, &finding));
    }
    if (is_fixed(self))
        puts("\nA trace cannot tell whether the result is still right: compare what the program prints.");
}

bool rs_judgement_print(rs_lesson *lesson, const char *path, const rs_arguments *arguments, bool *fixed,
                        rs_error *error)
{
    judgement self = {lesson};
    bool judged = judge(&self, path, error);
    if (judged)
        (rs_arguments_has(arguments, "json") ? print_json : print_text)(&self);
    *fixed = judged && is_fixed(&self);
    rs_report_release(&self.report);
    rs_answer_key_release(&self.key);
    rs_study_release(&self.own);
    rs_study_release(&self.taught);
    return judged;
}
