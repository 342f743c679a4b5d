#include "app/lessons/judgement.h"

#include <unistd.h>

#include "app/cli/json.h"
#include "app/lessons/answers.h"
#include "app/report/report.h"

/* No real run is free of noise, so a flaw is gone once it costs less than this part of what it did in the lesson. */
static const double TRACE_OF_FLAW = 0.15;

/* Of all rank time: with so much lost in other ways, one flaw was only swapped for another. */
static const double OTHER_FLAW = 0.3;

/* The share of the work that a fix must keep. Where the lesson's own fix keeps less than nearly all, what it saves
 * depends on the number of ranks, so a fix need only keep the last share of what that does. */
static const double KEPT_WORK = 0.85;
static const double NEARLY_ALL = 0.95;
static const double KEPT_OF_LESS = 0.5;

typedef struct judgement {
    rs_lesson *lesson;
    rs_study taught;
    rs_answer_key key;
    rs_study own;
    rs_study before; /* the student's run of the program as it was handed over; may have no source */
    rs_report report;
    double share;         /* of rank time that the flaw still costs */
    double other_share;   /* that of the costliest other finding */
    const char *obstacle; /* to calling it fixed, whatever is left of the flaw; or null */
} judgement;

/* It says nothing of the trace's problems: a run that hung has some. */
static bool open_run(rs_study *study, const char *path, rs_error *error)
{
    if (!path || !rs_study_open(study, path, &(rs_arguments){0}, RS_STUDY_SUMMARY, NULL, error))
        return false;
    study->window = rs_study_work(study);
    return true;
}

static bool replay_whole(const rs_study *study, const char *machine, rs_question question, rs_time *runtime,
                         rs_error *error)
{
    rs_machine_file *file = rs_machine_file_open(machine, error);
    rs_window whole = {0, rs_source_summary(study->source)->duration};
    rs_script *script = file ? rs_source_script(study->source, whole, &study->ranks, NULL, error) : NULL;
    question.machine = file;
    bool replayed = script && (runtime ? rs_replay_runtime(script, &question, runtime, error)
                                       : rs_replay(script, &question, &(rs_prediction){0}, error));
    rs_script_destroy(&script);
    rs_machine_file_destroy(&file);
    return replayed;
}

/* Replaces a real run by its replay, if the lesson needs that. */
static bool simulate(rs_lesson *lesson, rs_study *study, rs_error *error)
{
    if (!lesson->machine || !study->source || rs_source_summary(study->source)->facts.simulated)
        return true;
    rs_arena *texts = &lesson->file.texts;
    const char *path = rs_lesson_place(rs_arena_format(texts, "simulated-%d.rks", getpid()), texts, error);
    if (!path || !replay_whole(study, lesson->machine, (rs_question){.output = path}, NULL, error))
        return false;
    rs_study_release(study);
    bool opened = open_run(study, path, error);
    unlink(path);
    return opened;
}

static const char *obstacle_of(const rs_summary *summary)
{
    if (!rs_summary_complete(summary))
        return "Not fixed: the run did not come to its end.";
    if (summary->rank_count < 2)
        return "No verdict: one rank waits for nobody. Record it on two or more.";
    if (summary->messages + summary->collectives == 0 || summary->facts.totals_only)
        return "No verdict: the recording shows no message and no collective, so the ranks no longer work together.";
    return NULL;
}

/* A deadlock may only be hidden, by an MPI that buffers short messages. */
static bool try_without_buffers(judgement *self, rs_error *error)
{
    rs_time runtime = 1;
    bool tried = !(self->lesson->flaws & 1U << RS_FINDING_HANG) ||
                 replay_whole(&self->own, "ideal", (rs_question){.changes.sets_eager_limit = true}, &runtime, error);
    if (runtime == 0)
        self->obstacle = "Not fixed: it ends only because MPI buffers its messages. Two ranks still send to each other "
                         "first, so longer ones would hang.";
    return tried;
}

static void weigh_findings(judgement *self)
{
    for (size_t row = 0; row < self->report.findings->table.row_count; row++) {
        rs_finding_row finding = rs_finding_row_at(&self->report.findings->table, row);
        if (rs_lesson_is_about(self->lesson, &finding))
            self->share += finding.share;
        else
            self->other_share = fmax(self->other_share, finding.share);
    }
}

static bool is_gone(const judgement *self)
{
    return self->share <= TRACE_OF_FLAW * self->key.flaw.share;
}

static bool is_fixed(const judgement *self)
{
    return !self->obstacle && is_gone(self);
}

static double seconds_of(const rs_study *study)
{
    return study->source ? rs_seconds(study->window.to - study->window.from) : NAN;
}

/* The useful seconds of all ranks. */
static bool measure_work(const rs_study *study, double *work, rs_error *error)
{
    rs_answer *answer = rs_report_ask(study, "efficiency", "", 1, error);
    if (!answer)
        return false;
    double parallel = answer->table.row_count ? rs_table_get(&answer->table, 0, "parallel").number : NAN;
    *work = parallel * seconds_of(study) * study->ranks.count;
    rs_answer_destroy(&answer);
    return true;
}

static bool find_least_work(judgement *self, double *share, rs_error *error)
{
    rs_lesson *lesson = self->lesson;
    *share = KEPT_OF_LESS;
    if (!lesson->fixed.name)
        return true;
    rs_study solved = {0};
    double before;
    double after;
    bool found = open_run(&solved, rs_lesson_locate(lesson, &lesson->fixed, error), error) &&
                 measure_work(&self->taught, &before, error) && measure_work(&solved, &after, error);
    if (found)
        *share = after >= NEARLY_ALL * before ? KEPT_WORK : KEPT_OF_LESS * after / before;
    rs_study_release(&solved);
    return found;
}

static bool compare_work(judgement *self, rs_error *error)
{
    if (!is_fixed(self) || !self->before.source)
        return true;
    double least;
    double before;
    double after;
    if (!find_least_work(self, &least, error) || !measure_work(&self->before, &before, error) ||
        !measure_work(&self->own, &after, error))
        return false;
    if (after < least * before)
        self->obstacle =
            "Not fixed: some of the work is gone too. If the machine was only busy before, record that run again.";
    return true;
}

static bool judge(judgement *self, const char *path, const char *before, rs_error *error)
{
    rs_lesson *lesson = self->lesson;
    if (!open_run(&self->own, path, error) || (before && !open_run(&self->before, before, error)) ||
        !open_run(&self->taught, rs_lesson_locate(lesson, &lesson->trace, error), error) ||
        !rs_answer_key_find(&self->key, lesson, &self->taught, error))
        return false;
    self->obstacle = obstacle_of(rs_source_summary(self->own.source));
    if ((!self->obstacle && !(try_without_buffers(self, error) && simulate(lesson, &self->own, error) &&
                              simulate(lesson, &self->before, error))) ||
        !rs_report_gather(&self->report, &self->own, error))
        return false;
    weigh_findings(self);
    if (is_fixed(self) && seconds_of(&self->own) >= seconds_of(&self->before))
        self->obstacle =
            "Not yet: that flaw is gone, but the run is no faster. Do the ranks have more work than before?";
    if (is_fixed(self) && !before && self->other_share >= OTHER_FLAW)
        self->obstacle = "Not yet: the run does not have that flaw, but it has another.";
    return compare_work(self, error);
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
    rs_json_number(seconds_of(&self->own));
    fputs(",\n \"before_s\": ", stdout);
    rs_json_number(seconds_of(&self->before));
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
    if (self->before.source && rs_summary_complete(rs_source_summary(self->own.source)))
        printf("Before your change it took %s, so it is %.3g times as fast.\n",
               rs_label_seconds(seconds_of(&self->before)).text, seconds_of(&self->before) / seconds_of(&self->own));
    if (self->lesson->machine && rs_source_summary(self->own.source)->facts.simulated)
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
        puts("\nA trace cannot tell whether the result is still right. `make check` compares the lines that begin with "
             "Result.");
}

bool rs_judgement_print(rs_lesson *lesson, const char *path, const rs_arguments *arguments, bool *fixed,
                        rs_error *error)
{
    judgement self = {lesson};
    bool judged = judge(&self, path, rs_arguments_text(arguments, "before"), error);
    if (judged)
        (rs_arguments_has(arguments, "json") ? print_json : print_text)(&self);
    *fixed = judged && is_fixed(&self);
    rs_report_release(&self.report);
    rs_answer_key_release(&self.key);
    rs_study_release(&self.own);
    rs_study_release(&self.before);
    rs_study_release(&self.taught);
    return judged;
}
