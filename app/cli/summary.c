#include "app/cli/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/cli/json.h"
#include "app/cli/lacks.h"

typedef struct counts {
    uint64_t visits;
    uint64_t messages;
    uint64_t message_bytes;
    uint64_t collectives;
    uint64_t locations;
} counts;

static rs_answer *ask_module(const rs_study *study, rs_window window, const char *module, rs_error *error)
{
    rs_query query = {.kind = RS_QUERY_MODULE, .window = window, .ranks = &study->ranks, .limit = 1};
    snprintf(query.module, sizeof query.module, "%s", module);
    return rs_source_ask(study->source, &query, NULL, error);
}

static bool is_whole_time(const rs_study *study)
{
    return study->window.from == 0 && study->window.to == rs_source_summary(study->source)->duration;
}

/* The index knows the counts of the whole trace. Those of a part are added up. */
static bool count(const rs_study *study, counts *found, rs_error *error)
{
    const rs_summary *all = rs_source_summary(study->source);
    *found = (counts){all->visits, all->messages, all->message_bytes, all->collectives, all->location_count};
    if (is_whole_time(study) && !study->ranks.members)
        return true;
    rs_answer *answer = ask_module(study, study->window, "counts", error);
    if (!answer)
        return false;
    *found = (counts){
        .visits = (uint64_t)rs_table_get(&answer->table, 0, "visits").integer,
        .messages = (uint64_t)rs_table_get(&answer->table, 0, "messages").integer,
        .message_bytes = (uint64_t)rs_table_get(&answer->table, 0, "message_bytes").integer,
        .collectives = (uint64_t)rs_table_get(&answer->table, 0, "collectives").integer,
    };
    for (uint32_t position = 0; position < study->ranks.count; position++)
        found->locations += rs_source_rank(study->source, rs_rank_set_at(&study->ranks, position)).location_count;
    rs_answer_destroy(&answer);
    return true;
}

static void print_json_pair(const char *key, double number, const char *after)
{
    printf("\"%s\": ", key);
    rs_json_number(number);
    fputs(after, stdout);
}

static void print_repair_json(const rs_clock_repair *repair)
{
    printf("  \"repaired\": %s, \"backward_messages\": %" PRIu64 ", \"backward_barriers\": %" PRIu64 ", ",
           repair->largest_shift > 0 ? "true" : "false", repair->messages, repair->barriers);
    print_json_pair("largest_shift_s", rs_seconds(repair->largest_shift), ",\n  ");
    print_json_pair("largest_interval_change", (double)repair->largest_stretch_ppb / 1e9, ", ");
    printf("\"jumps\": %" PRIu64 ", ", repair->jumps);
    print_json_pair("largest_jump_s", rs_seconds(repair->largest_jump), "},\n");
}

static void print_tracer_json(const rs_summary *summary)
{
    const rs_run_facts *facts = &summary->facts;
    printf(" \"totals_only\": %s,\n \"counted_calls\": %" PRIu64 ",\n \"ranks_with_unmeasured_threads\": %u,\n ",
           facts->totals_only ? "true" : "false", summary->counted_calls, facts->unseen_threads);
    print_json_pair("event_cost_s", facts->event_cost_ps ? facts->event_cost_ps * 1e-12 : NAN, ",\n \"covered\": {");
    print_json_pair("from_s", rs_seconds(summary->covered.from), ", ");
    print_json_pair("to_s", rs_seconds(summary->covered.to), "},\n");
    printf(" \"clocks\": {\"count\": %u, \"measured\": %u, ", RS_MAX(facts->clocks, 1), facts->measured_clocks);
    print_json_pair("largest_offset_s", rs_seconds(facts->largest_offset), ", ");
    print_json_pair("uncertainty_s", rs_seconds(facts->offset_uncertainty), ", ");
    print_json_pair("largest_drift", (double)facts->largest_drift_ppb * 1e-9, ",\n");
    print_repair_json(&summary->repair);
}

static void print_lacks_json(const rs_summary *summary)
{
    fputs(" \"lacks\": [", stdout);
    for (size_t index = 0; rs_lack_at(summary, UINT32_MAX, index); index++)
        printf("%s\"%s\"", index ? ", " : "", rs_lack_at(summary, UINT32_MAX, index)->name);
    fputs("],\n ", stdout);
    print_json_pair("guessed_unit_s", summary->facts.guessed_unit ? rs_seconds(summary->facts.guessed_unit) : NAN,
                    ",\n");
}

bool rs_summary_print_json(const rs_study *study, rs_error *error)
{
    const rs_summary *summary = rs_source_summary(study->source);
    counts found;
    if (!count(study, &found, error))
        return false;
    fputs("{\n", stdout);
    if (summary->facts.sharing_ranks)
        printf(" \"shared_cores\": {\"ranks\": %u, \"cores\": %u},\n", summary->facts.sharing_ranks,
               summary->facts.shared_cores);
    else
        fputs(" \"shared_cores\": null,\n", stdout);
    print_tracer_json(summary);
    print_lacks_json(summary);
    printf(" \"simulated\": %s,\n \"format\": ", summary->facts.simulated ? "true" : "false");
    rs_json_text(summary->format);
    printf(",\n \"ranks\": %u,\n \"locations\": %" PRIu64 ",\n \"duration_s\": ", study->ranks.count, found.locations);
    rs_json_number(rs_seconds(study->window.to - study->window.from));
    printf(",\n \"visits\": %" PRIu64 ",\n \"messages\": %" PRIu64 ",\n \"message_bytes\": ", found.visits,
           found.messages);
    printf(summary->facts.lacks & RS_LACKS_SIZES ? "null" : "%" PRIu64, found.message_bytes);
    printf(",\n \"collectives\": %" PRIu64 ",\n \"complete\": %s,\n \"problems\": {", found.collectives,
           rs_summary_complete(summary) ? "true" : "false");
    const char *separator = "";
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++) {
        if (summary->problems[problem] == 0)
            continue;
        printf("%s\"%s\": %" PRIu64, separator, rs_problem_name(problem), summary->problems[problem]);
        separator = ", ";
    }
    putchar('}');
    if (summary->missing.count > 0) {
        printf(",\n \"missing_files\": %" PRIu64 ",\n \"first_missing_file\": ", summary->missing.count);
        rs_json_text(summary->missing.first);
    }
    fputs("\n}\n", stdout);
    return true;
}

static void print_extent(const rs_study *study, const counts *found)
{
    const rs_summary *summary = rs_source_summary(study->source);
    printf("  %-12s %s%s\n", "format", summary->format, rs_summary_complete(summary) ? "" : ", incomplete");
    printf("  %-12s %s", "ranks", rs_label_count(study->ranks.count).text);
    if (study->ranks.members)
        printf(" of %s", rs_label_count(summary->rank_count).text);
    if (found->locations != study->ranks.count)
        printf(", with %s threads and device streams", rs_label_count(found->locations).text);
    printf("\n  %-12s %s", "duration", rs_label_time(study->window.to - study->window.from).text);
    if (!is_whole_time(study))
        printf(", from %s to %s of %s", rs_label_time(study->window.from).text, rs_label_time(study->window.to).text,
               rs_label_time(summary->duration).text);
    else if (summary->init >= 0 && summary->finalize > summary->init)
        printf(", of which %s between MPI_Init and MPI_Finalize",
               rs_label_time(summary->finalize - summary->init).text);
    putchar('\n');
}

static void print_traffic(const rs_summary *summary, const counts *found)
{
    if (summary->facts.totals_only) {
        printf("  %-12s not recorded\n  %-12s not recorded\n", "messages", "collectives");
        return;
    }
    uint32_t lacks = summary->facts.lacks;
    printf("  %-12s %s", "messages", rs_label_count(found->messages).text);
    printf(lacks & RS_LACKS_SIZES ? "\n" : ", carrying %s\n", rs_label_bytes(found->message_bytes).text);
    printf("  %-12s %s\n", "collectives",
           lacks & RS_LACKS_COLLECTIVES ? "not known" : rs_label_count(found->collectives).text);
    for (size_t index = 0; rs_lack_at(summary, lacks, index); index++)
        printf("  %-12s %s\n", index ? "" : "lacks", rs_lack_at(summary, lacks, index)->sentence);
}

static void print_tracer(const rs_summary *summary)
{
    const rs_run_facts *facts = &summary->facts;
    if (summary->counted_calls > 0)
        printf("  %-12s %s more calls, as totals only; `reduce counted` lists them\n", "counted",
               rs_label_count(summary->counted_calls).text);
    if (summary->covered.from > 0 || summary->covered.to < summary->duration)
        printf("  %-12s all ranks recorded from %s to %s\n", "covered", rs_label_time(summary->covered.from).text,
               rs_label_time(summary->covered.to).text);
    if (summary->problems[RS_PROBLEM_RECORDING_GAPS] > 0 && !facts->totals_only)
        printf("  %-12s %s: %s\n", "gaps", rs_problem_meaning(RS_PROBLEM_RECORDING_GAPS),
               rs_label_count(summary->problems[RS_PROBLEM_RECORDING_GAPS]).text);
    if (facts->event_cost_ps > 0)
        printf("  %-12s %.0f ns for each entry or exit\n", "tracer", facts->event_cost_ps * 1e-3);
    bool clamped = facts->largest_offset >= RS_TIME_LIMIT;
    if (facts->measured_clocks > 0)
        printf("  %-12s %u of %u corrected for an offset of %s%s, known to %s, and a drift of up to %.1f ppm\n",
               "clocks", facts->measured_clocks, facts->clocks, clamped ? "over 36 years" : "up to ",
               clamped ? "" : rs_label_time(facts->largest_offset).text, rs_label_time(facts->offset_uncertainty).text,
               (double)facts->largest_drift_ppb * 1e-3);
    else if (facts->clocks > 1)
        printf("  %-12s %u, with no measured offset applied\n", "clocks", facts->clocks);
}

/* A sentence a line. */
static void print_repair(const rs_study *study)
{
    rs_caveat said = rs_study_repair(study);
    const char *second = strstr(said.text, ". ");
    if (second)
        printf("  %-12s %.*s.\n  %-12s %s\n", "repaired", (int)(second - said.text), said.text, "", second + 2);
}

static void print_problems(const rs_summary *summary)
{
    const char *heading = "problems";
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++) {
        if (summary->problems[problem] == 0 || problem == RS_PROBLEM_RECORDING_GAPS)
            continue;
        printf("  %-12s %s: %s\n", heading, rs_problem_meaning(problem),
               rs_label_count(summary->problems[problem]).text);
        heading = "";
    }
    if (*heading)
        printf("  %-12s none\n", heading);
    if (summary->problems[RS_PROBLEM_UNFINISHED_RANKS] > 0)
        printf("  %-12s `rankscape report` says whether the run hangs, and where\n", "");
    if (summary->missing.count == 0)
        return;
    printf("  %-12s ", "missing");
    rs_text_print(stdout, summary->missing.first);
    if (summary->missing.count > 1)
        printf(" and %s more", rs_label_count(summary->missing.count - 1).text);
    printf(": not there, or empty. Copy %s again.\n", summary->missing.count > 1 ? "them" : "it");
}

bool rs_summary_print(const rs_study *study, rs_error *error)
{
    counts found;
    if (!count(study, &found, error))
        return false;
    if (*rs_study_caveat(study).text)
        printf("%s\n\n", rs_study_caveat(study).text);
    rs_text_print(stdout, study->path);
    putchar('\n');
    print_extent(study, &found);
    printf("  %-12s %s\n", "visits", rs_label_count(found.visits).text);
    print_traffic(rs_source_summary(study->source), &found);
    print_tracer(rs_source_summary(study->source));
    print_repair(study);
    print_problems(rs_source_summary(study->source));
    return true;
}
