#include "app/report/finding.h"

#include <math.h>
#include <string.h>

#include "reduce/findings/kinds.h"

static const double LEAST_HEALTHY_EFFICIENCY = 0.5;
static const double MOST_UNMATCHED_SHARE = 0.1; /* of the messages, for a run to be judged */

enum { PERIOD_STEPS = 1000 }; /* the ends of a period are told to this part of its length */

static rs_time nanoseconds(double seconds)
{
    return llround(seconds * (double)RS_SECOND);
}

rs_finding_row rs_finding_row_at(const rs_table *findings, size_t row)
{
    return (rs_finding_row){
        .kind = rs_table_get(findings, row, "kind").text,
        .ranks = rs_table_get(findings, row, "ranks").ranks,
        .region = rs_table_get(findings, row, "region").text,
        .from_s = rs_table_get(findings, row, "from_s").number,
        .to_s = rs_table_get(findings, row, "to_s").number,
        .cost_s = rs_table_get(findings, row, "cost_s").number,
        .share = rs_table_get(findings, row, "share").number,
        .title = rs_table_get(findings, row, "title").text,
        .text = rs_table_get(findings, row, "text").text,
        .advice = rs_table_get(findings, row, "advice").text,
        .shown = {nanoseconds(rs_table_get(findings, row, "show_from_s").number),
                  nanoseconds(rs_table_get(findings, row, "show_to_s").number)},
        .gain_s = rs_table_get(findings, row, "gain_s").number,
        .gain = rs_table_get(findings, row, "gain").number,
        .prediction = rs_table_get(findings, row, "prediction").text,
    };
}

rs_label rs_label_percent(double share)
{
    rs_label label = {"–"};
    if (isfinite(share))
        snprintf(label.text, sizeof label.text, "%.1f%%", 100 * share);
    return label;
}

rs_phrase rs_finding_ranks(const rs_finding_row *finding)
{
    rs_phrase phrase = {"no rank in particular"};
    /* Among many, their order by cost says less than their ranges do. */
    enum { MOST_BY_COST = 5 };
    size_t count = finding->ranks->count;
    uint32_t *ranks = RS_NEW(uint32_t, count);
    for (size_t index = 0; index < count; index++)
        ranks[index] = finding->ranks->items[index];
    if (count > MOST_BY_COST)
        qsort(ranks, count, sizeof *ranks, rs_compare_uint32);
    if (count > 0)
        snprintf(phrase.text, sizeof phrase.text, "rank%s %s", rs_plural(count),
                 rs_label_ranks(&(rs_rank_list){count, ranks}).text);
    free(ranks);
    return phrase;
}

rs_label rs_label_edge(rs_time edge, rs_window period)
{
    return rs_label_instant(edge, period.to, RS_MAX((period.to - period.from) / PERIOD_STEPS, 1));
}

rs_phrase rs_finding_heading(const rs_finding_row *finding)
{
    const rs_rank_list *ranks = finding->ranks;
    rs_label who = {""};
    if (ranks->count == 1)
        snprintf(who.text, sizeof who.text, " · rank %u", ranks->items[0]);
    else if (ranks->count == 2)
        snprintf(who.text, sizeof who.text, " · ranks %u and %u", ranks->items[0], ranks->items[1]);
    else if (ranks->count > 2)
        snprintf(who.text, sizeof who.text, " · %zu ranks", ranks->count);
    rs_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s%s", finding->title, who.text);
    return phrase;
}

rs_phrase rs_finding_period(const rs_finding_row *finding)
{
    rs_window period = {nanoseconds(finding->from_s), nanoseconds(finding->to_s)};
    rs_phrase phrase;
    if (period.from == period.to)
        snprintf(phrase.text, sizeof phrase.text, "at %s", rs_label_time(period.from).text);
    else
        snprintf(phrase.text, sizeof phrase.text, "%s to %s", rs_label_edge(period.from, period).text,
                 rs_label_edge(period.to, period).text);
    return phrase;
}

rs_phrase rs_finding_cost(const rs_finding_row *finding)
{
    rs_phrase phrase = {""};
    /* The cost of a hang only puts it first. */
    if (finding->cost_s > 0 && strcmp(finding->kind, rs_finding_kind_name(RS_FINDING_HANG)) != 0)
        snprintf(phrase.text, sizeof phrase.text, "%s lost, %s", rs_label_seconds(finding->cost_s).text,
                 rs_label_percent(finding->share).text);
    return phrase;
}

char *rs_finding_plain(const char *text)
{
    char *plain = RS_NEW(char, strlen(text) + 1);
    for (char *end = plain; *text; text++)
        if (*text != '`')
            *end++ = *text;
    return plain;
}

/* Why having no finding says little about this trace, or null. */
static const char *obstacle_of(const rs_summary *summary)
{
    uint64_t unmatched =
        summary->problems[RS_PROBLEM_UNMATCHED_SENDS] + summary->problems[RS_PROBLEM_UNMATCHED_RECEIVES];
    if (!rs_summary_complete(summary))
        return "Nothing stands out in what was recorded, but the trouble may lie in the part that is missing.";
    if (summary->rank_count == 1)
        return "The trace has one rank, so there is no waiting between ranks to find.";
    if ((double)unmatched > MOST_UNMATCHED_SHARE * (double)summary->messages)
        return "Too many messages have no partner to tell who waited for whom.";
    if (summary->facts.lacks & (RS_LACKS_MESSAGES | RS_LACKS_COLLECTIVES))
        return "Nothing stands out, but the trace does not show all the waiting.";
    if (summary->messages == 0 && summary->collectives == 0)
        return "The trace holds no MPI message or collective, so it cannot show who waited for whom.";
    return NULL;
}

rs_verdict rs_verdict_of(const rs_summary *summary, uint32_t chosen_ranks, size_t finding_count,
                         double parallel_efficiency)
{
    const char *obstacle = isnan(parallel_efficiency) ? "No time passes in the window." : obstacle_of(summary);
    if (finding_count > 0) {
        rs_verdict verdict = {RS_VERDICT_FINDINGS, !obstacle, "findings", .text = ""};
        snprintf(verdict.title.text, sizeof verdict.title.text, "%zu finding%s", finding_count,
                 rs_plural(finding_count));
        return verdict;
    }
    if (obstacle)
        return (rs_verdict){RS_VERDICT_UNKNOWN, false, "unknown", {"No verdict"}, obstacle};
    if (parallel_efficiency < LEAST_HEALTHY_EFFICIENCY)
        return (rs_verdict){RS_VERDICT_UNEXPLAINED,
                            true,
                            "unexplained",
                            {"No single cause"},
                            "Less than half of the rank time is useful, but no rank or call stands out. The profile "
                            "shows where the time goes."};
    if (chosen_ranks < summary->rank_count)
        return (rs_verdict){RS_VERDICT_HEALTHY,
                            true,
                            "healthy",
                            {"The chosen ranks lose little"},
                            "They may still hold up the others: leave out --ranks to see that."};
    return (rs_verdict){RS_VERDICT_HEALTHY,
                        true,
                        "healthy",
                        {"The run is healthy"},
                        "No imbalance, waiting or delay costs enough to be worth mending."};
}
