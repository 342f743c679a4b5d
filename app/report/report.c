#include "app/report/report.h"

#include <math.h>
#include <string.h>

#include "app/cli/bar.h"
#include "app/cli/lacks.h"
#include "app/cli/look.h"
#include "app/launch/place.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "reduce/findings/kinds.h"
#include "reduce/replay/loan.h"

const rs_factor rs_factors[RS_FACTORS] = {
    {"parallel", "Parallel efficiency", "rank time that is useful", 0, "efficiency", "parallel"},
    {"load_balance", "Load balance", "mean work over the most work", 1, "efficiency", "load_balance"},
    {"communication", "Communication", "busiest rank's work over runtime", 1, "efficiency", "communication"},
    {"serialisation", "Serialisation", "the same on an instant network", 2, "efficiency", "serialisation"},
    {"transfer", "Transfer", "instant network's time over real", 2, "efficiency", "transfer"},
    {"openmp", "OpenMP efficiency", "thread time that is not idle", 0, "threads", "efficiency"},
};

static rs_query query_of(const rs_study *study, const char *module, const char *option, uint32_t limit)
{
    rs_query query = {.kind = RS_QUERY_MODULE, .window = study->window, .ranks = &study->ranks, .limit = limit};
    snprintf(query.module, sizeof query.module, "%s", module);
    snprintf(query.option, sizeof query.option, "%s", option);
    return query;
}

rs_answer *rs_report_ask(const rs_study *study, const char *module, const char *option, uint32_t limit, rs_error *error)
{
    rs_query query = query_of(study, module, option, limit);
    rs_progress progress = {0};
    rs_bar *bar = rs_bar_create(&progress);
    rs_answer *answer = rs_source_ask(study->source, &query, &progress, error);
    rs_bar_destroy(&bar);
    return answer;
}

static bool gather_factors(rs_report *report, rs_error *error)
{
    rs_answer *answer = NULL;
    for (size_t index = 0; index < RS_FACTORS; index++) {
        const rs_factor *factor = &rs_factors[index];
        if (!answer || strcmp(answer->query.module, factor->module) != 0) {
            rs_answer_destroy(&answer);
            rs_query query = query_of(report->study, factor->module, "", 1);
            answer = rs_source_ask(report->study->source, &query, NULL, error);
        }
        if (!answer)
            return false;
        report->factors[index] = answer->table.row_count ? rs_table_get(&answer->table, 0, factor->column).number : NAN;
    }
    rs_answer_destroy(&answer);
    return true;
}

static char *describe_extent(const rs_study *study)
{
    const rs_summary *summary = rs_source_summary(study->source);
    rs_window window = study->window;
    rs_label from = window.from == 0 ? (rs_label){"the start"} : rs_label_edge(window.from, window);
    rs_label to = window.to == summary->duration ? (rs_label){"the end"} : rs_label_edge(window.to, window);
    bool some = study->ranks.count < summary->rank_count;
    return rs_text_new("%s%s%s rank%s, %s from %s to %s", some ? rs_label_count(study->ranks.count).text : "",
                       some ? " of " : "", rs_label_count(summary->rank_count).text, rs_plural(summary->rank_count),
                       rs_label_time(window.to - window.from).text,
                       window.from == summary->init ? "MPI_Init" : from.text,
                       window.to == summary->finalize ? "MPI_Finalize" : to.text);
}

static void gather_caveats(rs_report *report)
{
    const uint64_t *problems = rs_source_summary(report->study->source)->problems;
    rs_caveat caveat = rs_study_caveat(report->study);
    if (*caveat.text)
        RS_ARRAY_PUSH(report->caveats, rs_text_new("%s", caveat.text));
    const rs_lack *lack;
    for (size_t index = 0; (lack = rs_lack_at(rs_source_summary(report->study->source), RS_LACKS_FOR_WAITS, index));
         index++)
        RS_ARRAY_PUSH(report->caveats, rs_text_new("%s", lack->sentence));
    rs_caveat repair = rs_study_repair(report->study);
    if (*repair.text)
        RS_ARRAY_PUSH(report->caveats, rs_text_new("Clocks were repaired: %s", repair.text));
    uint64_t sends = problems[RS_PROBLEM_UNMATCHED_SENDS];
    uint64_t receives = problems[RS_PROBLEM_UNMATCHED_RECEIVES];
    if (sends || receives)
        RS_ARRAY_PUSH(report->caveats,
                      rs_text_new("Unmatched, and left out of the waiting: %s send%s and %s receive%s.",
                                  rs_label_count(sends).text, rs_plural(sends), rs_label_count(receives).text,
                                  rs_plural(receives)));
    uint64_t others = 0;
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++)
        others += problems[problem];
    others -= sends + receives + problems[RS_PROBLEM_RECORDING_GAPS];
    if (report->hangs)
        others -= problems[RS_PROBLEM_UNFINISHED_RANKS] + problems[RS_PROBLEM_UNCLOSED_VISITS] +
                  problems[RS_PROBLEM_INCOMPLETE_COLLECTIVES];
    if (others > 0)
        RS_ARRAY_PUSH(report->caveats, rs_text_new("The trace has %s flaw%s; `rankscape info` has the details.",
                                                   rs_label_count(others).text, rs_plural(others)));
}

static void explain_missing_transfer(rs_report *report)
{
    const rs_summary *summary = rs_source_summary(report->study->source);
    if (!isnan(report->factors[RS_FACTOR_TRANSFER]) || isnan(report->factors[RS_FACTOR_PARALLEL]) ||
        summary->facts.totals_only || summary->rank_count == 1 || !rs_study_has_mpi(report->study))
        return;
    bool unseen = (summary->facts.lacks & (RS_LACKS_MESSAGES | RS_LACKS_COLLECTIVES)) ||
                  summary->messages + summary->collectives == 0;
    RS_ARRAY_PUSH(report->caveats,
                  rs_text_new("Serialisation and transfer are left out: %s.",
                              unseen ? "the trace lacks messages or collectives that a replay needs"
                                     : "the run cannot finish on an instant network, as `rankscape replay TRACE "
                                       "--machine ideal` explains"));
}

static bool hangs(const rs_table *findings)
{
    return findings->row_count > 0 &&
           strcmp(rs_finding_row_at(findings, 0).kind, rs_finding_kind_name(RS_FINDING_HANG)) == 0;
}

/* Some ranks may go on after others are stuck, as one that polls does. A replay would take that time for transfer. */
static bool explain_long_hang(rs_report *report)
{
    enum { MUCH_DIVISOR = 5 };
    rs_window window = report->study->window;
    rs_time stuck = llround(rs_finding_row_at(&report->findings->table, 0).from_s * (double)RS_SECOND);
    if (window.to - stuck <= (window.to - window.from) / MUCH_DIVISOR || stuck <= window.from)
        return false;
    report->factors[RS_FACTOR_SERIALISATION] = report->factors[RS_FACTOR_TRANSFER] = NAN;
    RS_ARRAY_PUSH(report->caveats,
                  rs_text_new("Ranks are stuck for the last %s; --to %.0fus leaves that out.",
                              rs_label_time(window.to - stuck).text, floor((double)stuck / RS_MICROSECOND)));
    return true;
}

static void explain_hang(rs_report *report)
{
    const rs_summary *summary = rs_source_summary(report->study->source);
    const rs_run_facts *facts = &summary->facts;
    bool long_hang = explain_long_hang(report);
    char *caveat = NULL;
    if (facts->time_of_day && rs_place_is_live(report->study->path))
        caveat =
            rs_text_new("The job is still running. Its last event was %s ago, and the figures end there.",
                        rs_label_time(RS_MAX(rs_clock_time_of_day() - facts->time_of_day - summary->duration, 0)).text);
    else if (facts->stopped > summary->duration)
        caveat = rs_text_new("The job ended %s after its last event. The figures leave that time out.",
                             rs_label_time(facts->stopped - summary->duration).text);
    else if (!long_hang)
        caveat = rs_text_new("The figures end with the last event, and leave out the time since the ranks got stuck.");
    if (caveat)
        RS_ARRAY_PUSH(report->caveats, caveat);
}

/* Either half has a long pass on one thread: the sweep for causes, and the replay on the ideal machine. */
static bool gather_half(void *context, size_t half, unsigned worker, rs_error *error)
{
    rs_report *report = context;
    if (half == 1)
        return gather_factors(report, error);
    report->findings = rs_report_ask(report->study, "findings", "", UINT32_MAX, error);
    return report->findings;
}

bool rs_report_gather(rs_report *report, const rs_study *study, rs_error *error)
{
    *report = (rs_report){.study = study, .name = rs_look_name(study->path), .extent = describe_extent(study)};
    unsigned workers = rs_source_threads(study->source) == 1 ? 1 : 2;
    rs_script_loan loan = {study->window, &study->ranks, PTHREAD_MUTEX_INITIALIZER};
    rs_source_lend(study->source, &loan);
    bool gathered =
        rs_parallel_run(&(rs_parallel){.workers = workers, .tasks = 2, .run = gather_half, .context = report}, error);
    rs_source_lend(study->source, NULL);
    rs_script_destroy(&loan.script);
    if (!gathered)
        return false;
    report->hangs = hangs(&report->findings->table);
    gather_caveats(report);
    if (report->hangs)
        explain_hang(report);
    else
        explain_missing_transfer(report);
    report->verdict = rs_verdict_of(rs_source_summary(study->source), study->ranks.count,
                                    report->findings->table.row_count, report->factors[RS_FACTOR_PARALLEL]);
    return true;
}

void rs_report_release(rs_report *report)
{
    for (size_t index = 0; index < report->caveats.count; index++)
        free(report->caveats.items[index]);
    RS_ARRAY_RELEASE(report->caveats);
    rs_answer_destroy(&report->findings);
    free(report->name);
    free(report->extent);
    *report = (rs_report){0};
}
