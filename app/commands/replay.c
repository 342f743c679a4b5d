/* `rankscape replay`: predicts a run from its trace. */
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "app/cli/bar.h"
#include "app/cli/json.h"
#include "app/cli/lacks.h"
#include "app/cli/output.h"
#include "app/cli/question.h"
#include "app/cli/say.h"
#include "app/cli/series.h"
#include "app/cli/tables.h"
#include "app/commands/command.h"
#include "base/file.h"
#include "base/parallel.h"

static const double READING_SHARE = 0.3;

/* With more of the trace before MPI_Init and after MPI_Finalize, the part between them is predicted too. */
static const double OUTSIDE_SHARE = 0.1;

enum { LISTED_CALLS = 5 };

static const rs_option options[] = {
    {"output", 'o', "RUN.rks", "write the prediction as a recording, to view, hear and compare"},
    {"force", 0, NULL, "replace a recording that is there"},
    {"sweep", 0, "latency|bandwidth[=A,B]", "replay for a range of that, and say where the program begins to suffer"},
    {"plot", 0, "FILE.svg", "draw the sweep"},
    {0},
};

typedef struct outcome {
    rs_prediction prediction;
    rs_series series;
} outcome;

typedef struct session {
    const rs_arguments *arguments;
    rs_study study;
    rs_asked asked;
    rs_script *script;
    rs_table_printer printer;
    bool sweeps;
    bool has_work;
    outcome whole;
    outcome work; /* from MPI_Init to MPI_Finalize */
} session;

static const char *model_of(const session *self)
{
    const char *chosen = self->asked.question.changes.model;
    return chosen ? chosen : rs_machine_facts_of(self->asked.machine).model;
}

static void open_json(const session *self, const outcome *own)
{
    fputs("{\n \"measured_s\": ", stdout);
    rs_json_number(rs_seconds(own->prediction.measured));
    fputs(",\n \"predicted_s\": ", stdout);
    rs_json_number(rs_seconds(own->prediction.predicted));
    if (self->sweeps)
        rs_series_print_json(&own->series);
}

static void print_json(const session *self)
{
    rs_script_facts facts = rs_script_facts_of(self->script);
    open_json(self, &self->whole);
    fputs(",\n \"machine\": ", stdout);
    rs_json_text(self->asked.machine ? rs_arguments_text(self->arguments, "machine") : "recorded");
    fputs(",\n \"model\": ", stdout);
    rs_json_text(self->asked.machine ? model_of(self) : "recorded");
    printf(",\n \"nominal\": %s,\n \"calls\": %llu,\n \"threads_left_out\": %u,\n \"not_modelled\": [",
           self->asked.machine && rs_machine_facts_of(self->asked.machine).nominal ? "true" : "false",
           (unsigned long long)facts.calls, facts.idle_threads);
    for (const rs_kept_calls *kept = facts.kept; kept < facts.kept + facts.kept_count; kept++) {
        fputs(kept > facts.kept ? ",\n  {\"region\": " : "\n  {\"region\": ", stdout);
        rs_json_text(rs_source_region(self->study.source, kept->region).name);
        printf(", \"calls\": %llu, \"time_s\": ", (unsigned long long)kept->calls);
        rs_json_number((double)kept->time / RS_SECOND);
        putchar('}');
    }
    putchar(']');
    if (self->has_work) {
        fputs(",\n \"init_to_finalize\": ", stdout);
        open_json(self, &self->work);
        putchar('}');
    }
    fputs("\n}\n", stdout);
}

static void print_kept(const session *self)
{
    rs_script_facts facts = rs_script_facts_of(self->script);
    if (facts.kept_count > 0 && self->asked.machine)
        printf("\nNot modelled, for want of a partner or of a model, so they %s:\n",
               self->whole.prediction.frees_calls ? "take no time on this machine" : "keep their recorded time");
    for (size_t index = 0; index < RS_MIN(facts.kept_count, LISTED_CALLS) && self->asked.machine; index++) {
        fputs("  ", stdout);
        rs_text_print(stdout, rs_source_region(self->study.source, facts.kept[index].region).name);
        printf(": %s call%s, %s in all\n", rs_label_count(facts.kept[index].calls).text,
               rs_plural(facts.kept[index].calls), rs_label_seconds((double)facts.kept[index].time / RS_SECOND).text);
    }
    if (facts.kept_count > LISTED_CALLS && self->asked.machine)
        printf("  and %zu more, which --json lists\n", facts.kept_count - LISTED_CALLS);
    if (facts.idle_threads > 0)
        printf("\nLeft out: %u thread%s with no message or collective.\n", facts.idle_threads,
               rs_plural(facts.idle_threads));
}

static void print_times(rs_prediction times)
{
    double change = times.measured > 0 ? (double)times.predicted / (double)times.measured - 1 : 0;
    printf("\n  measured   %s\n  predicted  %s", rs_label_time(times.measured).text,
           rs_label_time(times.predicted).text);
    if (fabs(change) < 0.0005)
        puts(", the same");
    else if (change > 1 || change < -0.5)
        printf(", %.3g times as %s\n", change > 0 ? 1 + change : 1 / (1 + change), change > 0 ? "long" : "fast");
    else
        printf(", %.1f%% %s\n", 100 * fabs(change), change > 0 ? "longer" : "shorter");
}

static const rs_series *telling_series(const session *self)
{
    return self->has_work ? &self->work.series : &self->whole.series;
}

static void print_outcomes(const session *self)
{
    if (self->has_work) {
        fputs("\n\nFrom MPI_Init to MPI_Finalize:", stdout);
        print_times(self->work.prediction);
        printf("\nWith start-up and shutdown, which are %.0f%% of the trace:",
               100 - 100 * (double)self->work.prediction.measured / (double)self->whole.prediction.measured);
    }
    print_times(self->whole.prediction);
    if (!self->sweeps)
        return;
    rs_series_print(telling_series(self));
    char *conclusion = rs_series_conclusion(telling_series(self));
    printf("\n%s\n", conclusion);
    free(conclusion);
}

static void say_written(const session *self)
{
    const char *path = self->asked.question.output;
    const char *ending = strrchr(basename(path), '.');
    rs_say("%s is written. `rankscape view` shows it beside the trace if it is given both.", path);
    if (ending && strcasecmp(ending, ".rks") != 0)
        rs_say("it is a recording (rks), whatever its name. `rankscape convert` makes other formats of it.");
    if (rs_script_facts_of(self->script).idle_threads > 0)
        rs_say("it lacks the threads that were left out, so `rankscape compare` lists their regions as gone.");
}

/* A model replaces all the time in such calls, and the recorded machine keeps it, whatever it was spent on. */
static void print_doubt(const session *self)
{
    static const double MUCH = 0.2;
    static const double SOME = 0.02;
    rs_script_facts facts = rs_script_facts_of(self->script);
    double share = facts.transfer_share - (self->asked.machine ? 0 : facts.stalled_share);
    rs_prediction times = self->has_work ? self->work.prediction : self->whole.prediction;
    if (rs_summary_lacks_events(rs_source_summary(self->study.source))) {
        puts("\nDo not trust this prediction: events are missing from the trace, so the ranks' calls do not line up.");
        return;
    }
    if (!self->asked.machine && self->asked.question.balance > 0 && share > SOME)
        printf("\nMessages and collectives keep the %.1f%% of the ranks' time that the trace does not show as waiting. "
               "If\n"
               "some of that was, balance gains more; with --machine ideal it gains the most that it can.\n",
               100 * share);
    if (self->asked.machine && share > MUCH && (double)times.predicted < (1 - MUCH) * (double)times.measured)
        printf("\nApart from waiting, messages and collectives took %.0f%% of the ranks' time. The gain holds only if "
               "that\n"
               "was the network's doing: packing, copies from a GPU and shared cores would stay.\n",
               100 * share);
}

static void print_text(const session *self)
{
    rs_text_print(stdout, self->study.path);
    if (self->asked.machine) {
        rs_machine_facts machine = rs_machine_facts_of(self->asked.machine);
        fputs(" on ", stdout);
        rs_text_print(stdout, *machine.title ? machine.title : rs_arguments_text(self->arguments, "machine"));
        printf(" (model %s%s)", model_of(self), machine.nominal ? "; nominal figures, measured on no machine" : "");
    } else {
        fputs(" on the machine that it was recorded on", stdout);
    }
    print_outcomes(self);
    print_kept(self);
    print_doubt(self);
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool check_outputs(session *self, rs_error *error)
{
    const char *output = self->asked.question.output = rs_arguments_text(self->arguments, "output");
    const char *sweep = rs_arguments_text(self->arguments, "sweep");
    const char *plot = rs_arguments_text(self->arguments, "plot");
    self->sweeps = sweep;
    if (sweep && !self->asked.machine)
        return rs_fail_usage(error, "--sweep changes a machine. Name one, as in --machine infiniband");
    if (!rs_table_printer_init(&self->printer, self->arguments, error))
        return false;
    if (self->printer.style && !sweep && !rs_arguments_has(self->arguments, "json"))
        return rs_fail_usage(error, "--csv and --sddf print the table of a sweep. Add --sweep, or use --json");
    if (plot && (!sweep || !strrchr(plot, '.') || strcasecmp(strrchr(plot, '.'), ".svg") != 0))
        return rs_fail_usage(error, "--plot draws a sweep as SVG, as in --sweep latency --plot sweep.svg");
    if (output && is_same_file(output, self->arguments->operands.items[0]))
        return rs_fail(error, "%s is the trace that is replayed. Name another file with -o", output);
    return (!sweep || rs_series_read(&self->whole.series, sweep, error)) && (!plot || rs_output_check(plot, error)) &&
           (!output || (rs_recording_may_go_to(output, rs_arguments_has(self->arguments, "force"), error) &&
                        rs_output_check(output, error)));
}

static bool check_trace(const session *self, rs_error *error)
{
    const rs_summary *summary = rs_source_summary(self->study.source);
    if (summary->facts.totals_only)
        return rs_fail(error, "%s has only totals, and so no order of calls to replay. Record it without --profile",
                       self->study.path);
    if (self->asked.question.compensates && summary->facts.event_cost_ps == 0)
        return rs_fail(
            error,
            "%s does not say what its tracer cost, as a recording from `rankscape record` does. Leave out --compensate",
            self->study.path);
    const rs_lack *lack;
    for (size_t index = 0; (lack = rs_lack_at(summary, RS_LACKS_FOR_WAITS | RS_LACKS_SIZES, index)); index++)
        rs_say("%s", lack->sentence);
    return true;
}

/* A run that hung would otherwise be replayed up to there, as if it had finished. */
static bool check_ended(const session *self, rs_error *error)
{
    const rs_study *study = &self->study;
    if (study->window.to < rs_source_summary(study->source)->duration)
        return true;
    rs_query query = {.kind = RS_QUERY_MODULE,
                      .window = study->window,
                      .ranks = &study->ranks,
                      .limit = RS_RANK_LIMIT,
                      .module = "hang"};
    rs_answer *answer = rs_source_ask(study->source, &query, NULL, error);
    RS_ARRAY(uint32_t) blocked = {0};
    for (size_t row = 0; answer && row < answer->table.row_count; row++)
        if (rs_table_get(&answer->table, row, "waits_for").ranks->count > 0)
            RS_ARRAY_PUSH(blocked, (uint32_t)rs_table_get(&answer->table, row, "rank").integer);
    bool ended =
        answer && (blocked.count == 0 ||
                   rs_fail(error,
                           "%s cannot complete: it ends with rank%s %s blocked, as `rankscape reduce TRACE hang` "
                           "explains. Replay the part before that with --to",
                           study->path, rs_plural(blocked.count),
                           rs_label_ranks(&(rs_rank_list){blocked.count, blocked.items}).text));
    RS_ARRAY_RELEASE(blocked);
    rs_answer_destroy(&answer);
    return ended;
}

/* Leaves the script for the caller to destroy, even after a failure. */
static bool answer(const session *self, rs_window window, rs_question question, rs_script **script, outcome *own,
                   rs_error *error)
{
    rs_progress progress = {0};
    question.progress = &progress;
    uint64_t threads = rs_core_count();
    rs_arguments_count(self->arguments, "threads", 1, UINT32_MAX, &threads, error);
    rs_bar *bar = rs_bar_create(&progress);
    rs_progress_stage(&progress, "reading the calls", READING_SHARE, 0);
    *script = rs_source_script(self->study.source, window, &self->study.ranks, &progress, error);
    rs_progress_stage(&progress, "replaying", self->sweeps ? READING_SHARE : 1, 0);
    bool done = *script && rs_replay(*script, &question, &own->prediction, error);
    question.output = NULL;
    done = done && (!self->sweeps || rs_series_run(&own->series, *script, &question, (unsigned)threads, error));
    rs_bar_destroy(&bar);
    if (!done && *script && error->kind == RS_ERROR_FAILED)
        rs_error_set(error, RS_ERROR_FAILED, "cannot replay %s: %s", self->study.path, error->message);
    return done;
}

/* It is an aside, so the command does not fail for want of it. */
static void predict_work(session *self)
{
    rs_window whole = self->study.window;
    rs_window work = rs_study_work(&self->study);
    if (rs_arguments_has(self->arguments, "from") || rs_arguments_has(self->arguments, "to") ||
        (double)(work.to - work.from) >= (1 - OUTSIDE_SHARE) * (double)(whole.to - whole.from))
        return;
    rs_question question = self->asked.question;
    question.output = NULL;
    rs_script *script;
    self->work.series = self->whole.series;
    self->has_work = answer(self, work, question, &script, &self->work, &(rs_error){0});
    rs_script_destroy(&script);
}

static bool predict(session *self, rs_error *error)
{
    if (!answer(self, self->study.window, self->asked.question, &self->script, &self->whole, error))
        return false;
    predict_work(self);
    return true;
}

static bool plot(const session *self, rs_error *error)
{
    const char *path = rs_arguments_text(self->arguments, "plot");
    char *title = rs_text_new("%.40s on %.30s, simulated%s", basename(self->study.path),
                              path ? basename(rs_arguments_text(self->arguments, "machine")) : "",
                              self->has_work ? ", init to finalize" : "");
    bool written = !path || rs_series_plot(telling_series(self), title, path, error);
    free(title);
    return written;
}

static bool print(session *self, rs_error *error)
{
    if (rs_arguments_has(self->arguments, "json"))
        print_json(self);
    else if (!self->printer.style)
        print_text(self);
    else
        return rs_series_tabulate(telling_series(self), rs_table_print_rows, &self->printer, error);
    return true;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    session self = {arguments};
    bool done = rs_asked_read(&self.asked, arguments, error) && check_outputs(&self, error) &&
                rs_study_open(&self.study, arguments->operands.items[0], arguments, RS_STUDY_WHOLE, NULL, error) &&
                check_trace(&self, error) && check_ended(&self, error) && predict(&self, error) && plot(&self, error) &&
                print(&self, error);
    rs_table_printer_release(&self.printer);
    if (done && self.asked.question.output)
        say_written(&self);
    rs_script_destroy(&self.script);
    rs_study_release(&self.study);
    rs_asked_release(&self.asked);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_replay = {
    .name = "replay",
    .operands = "TRACE",
    .summary = "predict the run on another machine, or after a fix",
    .description = "Keeps each rank's calls and computation, and times the communication anew. Without --machine each\n"
                   "call takes what it did apart from its waiting, which suits questions about the program alone.",
    .example = "replay run.rks --machine infiniband --speedup computation=2 -o predicted.rks",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {rs_question_options, options, rs_table_options, rs_study_options},
    .run = run,
};
