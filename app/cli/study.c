#include "app/cli/study.h"

#include <string.h>
#include <unistd.h>

#include "app/cli/filters.h"
#include "app/cli/opening.h"
#include "app/cli/say.h"
#include "trace/moment.h"

const rs_option rs_study_options[] = {
    {"from", 0, "TIME", "begin at this time: 1.5s, 20ms, 40%, init or finalize"},
    {"to", 0, "TIME", "end at this time"},
    {"ranks", 0, "LIST", "only these ranks: 0-15,32,64-127:2"},
    {"each", 0, "process|thread", "what counts as a rank (default: a thread in pictures and sound without MPI)"},
    RS_OPENING_OPTIONS,
    RS_REMOTE_OPTIONS,
    {0},
};

bool rs_study_check(const rs_arguments *arguments, rs_error *error)
{
    static const char *const times[] = {"from", "to", "at"};
    for (size_t index = 0; index < RS_COUNT(times); index++) {
        const char *text = rs_arguments_text(arguments, times[index]);
        if (text && !rs_moment_parse(&(rs_moment){0}, times[index], text, error))
            return false;
    }
    const char *list = rs_arguments_text(arguments, "ranks");
    rs_rank_set ranks = {0};
    bool sound = !list || rs_rank_set_parse(&ranks, list, RS_RANK_LIMIT, error);
    rs_rank_set_release(&ranks);
    return sound && rs_filters_read(arguments, "filter", (char[RS_FILTER_SIZE]){""}, error) &&
           rs_opening_read(arguments, &(rs_store_options){0}, error);
}

/* Reads an option that is a TIME: 1.5s, 20ms, 40%, plain seconds, init or finalize. Leaves *time if it is absent. */
static bool read_time_option(const rs_study *study, const rs_arguments *arguments, const char *name, rs_time *time,
                             rs_error *error)
{
    const char *text = rs_arguments_text(arguments, name);
    rs_moment moment;
    if (!text)
        return true;
    if (!rs_moment_parse(&moment, name, text, error))
        return false;
    if (!rs_moment_resolve(&moment, rs_source_summary(study->source), time))
        return rs_fail(error, "not every rank of %s calls %s. Give --%s a time such as 1.5s or 40%%", study->path,
                       moment.kind == RS_MOMENT_INIT ? "MPI_Init" : "MPI_Finalize", name);
    return true;
}

static rs_window covered_part(const rs_summary *summary, rs_window window)
{
    rs_window part = {RS_MAX(window.from, summary->covered.from), RS_MIN(window.to, summary->covered.to)};
    return part.from < part.to ? part : window;
}

rs_window rs_study_work(const rs_study *study)
{
    const rs_summary *summary = rs_source_summary(study->source);
    rs_window work = study->window;
    if (summary->init > work.from && summary->init < work.to)
        work.from = summary->init;
    if (summary->finalize > work.from && summary->finalize < work.to)
        work.to = summary->finalize;
    return covered_part(summary, work);
}

static bool choose_window(rs_study *study, const rs_arguments *arguments, rs_study_span span, rs_error *error)
{
    const rs_summary *summary = rs_source_summary(study->source);
    rs_window *window = &study->window;
    *window = (rs_window){0, summary->duration};
    if (!read_time_option(study, arguments, "from", &window->from, error) ||
        !read_time_option(study, arguments, "to", &window->to, error))
        return false;
    bool from_given = rs_arguments_has(arguments, "from");
    bool to_given = rs_arguments_has(arguments, "to");
    if (from_given && window->from >= summary->duration)
        return rs_fail_usage(error, "--from %s is not before the end of the trace, which lasts %s",
                             rs_arguments_text(arguments, "from"), rs_label_time(summary->duration).text);
    if (to_given && window->from >= window->to)
        return rs_fail_usage(error, "the window from %s to %s is empty", rs_label_time(window->from).text,
                             rs_label_time(window->to).text);
    window->to = RS_MIN(window->to, summary->duration);

    rs_window work = span == RS_STUDY_WORK || span == RS_STUDY_SHOWN || span == RS_STUDY_WORK_SUMMARY
                         ? rs_study_work(study)
                         : *window;
    if (span != RS_STUDY_SUMMARY && span != RS_STUDY_ALL)
        work = covered_part(summary, work);
    *window = (rs_window){from_given ? window->from : work.from, to_given ? window->to : work.to};
    return true;
}

/* "run.rks: " before a remark, where the command names several files. */
static rs_caveat whose(const rs_study *study, const rs_arguments *arguments)
{
    rs_caveat lead = {""};
    if (arguments->operands.count > 1 && access(arguments->operands.items[1], F_OK) == 0)
        snprintf(lead.text, sizeof lead.text, "%s: ", study->path);
    return lead;
}

static void say_default_window(const rs_study *study, const rs_arguments *arguments)
{
    bool after_init = !rs_arguments_has(arguments, "from") && study->window.from > 0;
    bool before_finalize =
        !rs_arguments_has(arguments, "to") && study->window.to < rs_source_summary(study->source)->duration;
    rs_window covered = rs_source_summary(study->source)->covered;
    const char *start = study->window.from == covered.from ? " (once all ranks record)" : " (after MPI_Init)";
    const char *end = study->window.to == covered.to ? " (while all ranks record)" : " (before MPI_Finalize)";
    if (after_init || before_finalize)
        rs_say("%sthe window is %s%s to %s%s; --from 0 --to 100%% takes the whole trace.", whose(study, arguments).text,
               rs_label_time(study->window.from).text, after_init ? start : "", rs_label_time(study->window.to).text,
               before_finalize ? end : "");
}

static void say_missing_names(const rs_study *study)
{
    if (!rs_source_summary(study->source)->problems[RS_PROBLEM_MISSING_NAMES])
        return;
    const char *ending = strstr(basename(study->path), ".prv");
    int stem = (int)(ending ? (size_t)(ending - study->path) : strlen(study->path));
    rs_say("%.*s%s.pcf is missing, so most states and events have numbers for names. Put it beside the .prv file.",
           stem, study->path, ending ? "" : "/*");
}

static void say_problems(const rs_study *study)
{
    const rs_summary *summary = rs_source_summary(study->source);
    char list[RS_PROBLEM_COUNT * 64] = "";
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++) {
        size_t length = strlen(list);
        if (summary->problems[problem] > 0 && problem != RS_PROBLEM_RECORDING_GAPS)
            snprintf(list + length, sizeof list - length, "%s%s: %s", length ? ", " : "", rs_problem_name(problem),
                     rs_label_count(summary->problems[problem]).text);
    }
    for (char *joint = strchr(list, '_'); joint; joint = strchr(joint, '_'))
        *joint = ' ';
    if (summary->missing.count > 0)
        rs_say("%s: %s%s missing or empty. Copy the trace again with all its files.", study->path,
               summary->missing.first, summary->missing.count > 1 ? " and others are" : " is");
    if (*list)
        rs_say("%s %s (%s); `rankscape info` explains them.", study->path,
               rs_summary_complete(summary) ? "has problems" : "is incomplete and has problems", list);
}

static void add_sentence(rs_caveat *caveat, const char *sentence)
{
    size_t length = strlen(caveat->text);
    snprintf(caveat->text + length, sizeof caveat->text - length, "%s%s", length ? " " : "", sentence);
}

/* What the user must know of how the run was made. */
static rs_caveat circumstances(const rs_study *study)
{
    const rs_summary *summary = rs_source_summary(study->source);
    const rs_run_facts *facts = &summary->facts;
    rs_caveat caveat = {""};
    if (facts->simulated)
        add_sentence(&caveat, "Simulated: no program ran.");
    else if (facts->sharing_ranks > 0)
        snprintf(caveat.text, sizeof caveat.text, "%u ranks shared %u core%s, which distorts the times.",
                 facts->sharing_ranks, facts->shared_cores, rs_plural(facts->shared_cores));
    if (facts->totals_only)
        add_sentence(&caveat, "Only totals were recorded, so who waited for whom is not known, except in a hang.");
    else if (summary->covered.to - summary->covered.from < summary->duration)
        add_sentence(&caveat, "Only part of the run was recorded, so what happened outside it is not known.");
    else if (summary->problems[RS_PROBLEM_RECORDING_GAPS] > 0)
        add_sentence(&caveat, "Recording was off for a time, and that time counts as useful.");
    if (facts->guessed_unit)
        add_sentence(&caveat, facts->guessed_unit == RS_SECOND
                                  ? "The file states no time unit: seconds are a guess, which --time-unit overrides."
                                  : "The file states no time unit: ms are a guess, which --time-unit overrides.");
    if (facts->lacks & RS_LACKS_THREADS)
        add_sentence(&caveat, "Threads that never communicate are left out, with all their regions.");
    if (facts->by_thread)
        add_sentence(&caveat, "Each thread or stream stands as a rank of its own.");
    if (facts->unseen_threads > 0)
        add_sentence(&caveat, "Threads were not measured: the OpenMP runtime has no tool interface (OMPT).");
    return caveat;
}

rs_caveat rs_study_caveat(const rs_study *study)
{
    const rs_summary *summary = rs_source_summary(study->source);
    rs_caveat caveat = circumstances(study);
    if (!rs_summary_complete(summary))
        add_sentence(&caveat, "The trace is incomplete, so waiting may be missing.");
    if (summary->problems[RS_PROBLEM_BACKWARD_MESSAGES] || summary->problems[RS_PROBLEM_BACKWARD_BARRIERS])
        add_sentence(&caveat, "The ranks' clocks disagree.");
    return caveat;
}

static rs_label label_stretch(int64_t parts_per_billion)
{
    enum { PPB_A_PERCENT = 10000000 };
    rs_label label;
    if (parts_per_billion < PPB_A_PERCENT / 100)
        snprintf(label.text, sizeof label.text, "%.3g ppm", (double)parts_per_billion * 1e-3);
    else
        snprintf(label.text, sizeof label.text, "%.3g%%", (double)parts_per_billion / PPB_A_PERCENT);
    return label;
}

rs_caveat rs_study_repair(const rs_study *study)
{
    const rs_clock_repair *repair = &rs_source_summary(study->source)->repair;
    rs_caveat said = {""};
    if (repair->largest_shift == 0)
        return said;
    char *jumps = rs_text_new(", apart from %s jump%s of up to %s", rs_label_count(repair->jumps).text,
                              rs_plural(repair->jumps), rs_label_time(repair->largest_jump).text);
    char *text = rs_text_new(
        "%s message%s and %s barrier%s ran backward in time, so times were shifted by up to %s. Local intervals "
        "%s%s%s.",
        rs_label_count(repair->messages).text, rs_plural(repair->messages), rs_label_count(repair->barriers).text,
        rs_plural(repair->barriers), rs_label_time(repair->largest_shift).text,
        repair->largest_stretch_ppb ? "changed by at most " : "kept their lengths",
        repair->largest_stretch_ppb ? label_stretch(repair->largest_stretch_ppb).text : "", repair->jumps ? jumps : "");
    add_sentence(&said, text);
    free(text);
    free(jumps);
    return said;
}

bool rs_study_has_mpi(const rs_study *study)
{
    for (uint32_t number = 0; number < rs_source_summary(study->source)->region_count; number++)
        if (rs_source_region(study->source, number).visited &&
            rs_source_region(study->source, number).activity == RS_ACTIVITY_MPI)
            return true;
    return false;
}

/* A picture of ranks would show only the first thread of each, and have no waiting between them to show. */
static bool is_for_threads(const rs_study *study)
{
    const rs_summary *summary = rs_source_summary(study->source);
    return summary->location_count > summary->rank_count && summary->messages == 0 && summary->init < 0 &&
           strcmp(summary->format, "rks") != 0 && (summary->rank_count == 1 || !rs_study_has_mpi(study));
}

static bool choose_ranks(rs_study *study, rs_error *error)
{
    rs_query query = {.kind = RS_QUERY_RANKS, .ranks = &study->listed};
    memcpy(query.filter, study->filter, sizeof query.filter);
    rs_answer *answer = rs_source_ask(study->source, &query, NULL, error);
    if (!answer)
        return false;
    study->ranks = answer->chosen;
    answer->chosen = (rs_rank_set){0};
    rs_answer_destroy(&answer);
    return study->ranks.count > 0 || rs_fail_usage(error,
                                                   "none of the chosen ranks of %s has a number, is on a node or is in "
                                                   "a communicator that the filter keeps. Loosen '%s'",
                                                   study->path, rs_terms_on_a_line(study->filter).text);
}

bool rs_study_open(rs_study *study, const char *path, const rs_arguments *arguments, rs_study_span span,
                   rs_progress *progress, rs_error *error)
{
    *study = (rs_study){.path = path};
    if (!rs_study_check(arguments, error) || !rs_filters_read(arguments, "filter", study->filter, error))
        return false;
    study->source = rs_opening_run(path, arguments, progress, error);
    if (!study->source || (span == RS_STUDY_SHOWN && !rs_arguments_has(arguments, "each") && is_for_threads(study) &&
                           !rs_opening_run_by_thread(&study->source, progress, error)))
        return false;
    const char *list = rs_arguments_text(arguments, "ranks");
    uint32_t rank_count = rs_source_summary(study->source)->rank_count;
    study->listed = rs_rank_set_all(rank_count);
    rs_filters_say_unmatched(study, study->filter);
    if ((list && !rs_rank_set_parse(&study->listed, list, rank_count, error)) || !choose_ranks(study, error) ||
        !choose_window(study, arguments, span, error)) {
        rs_study_release(study);
        return false;
    }
    say_missing_names(study);
    if (span == RS_STUDY_WORK_SUMMARY)
        say_problems(study);
    if (span == RS_STUDY_SUMMARY || span == RS_STUDY_WORK_SUMMARY)
        return true;
    if (*circumstances(study).text)
        rs_say("%s%s", whose(study, arguments).text, circumstances(study).text);
    if (rs_source_summary(study->source)->repair.largest_shift > 0)
        rs_say("The clocks of %s were repaired; `rankscape info` says how.", path);
    say_problems(study);
    say_default_window(study, arguments);
    return true;
}

void rs_study_release(rs_study *study)
{
    rs_rank_set_release(&study->ranks);
    rs_rank_set_release(&study->listed);
    rs_source_destroy(&study->source);
}
