/* The finding about ranks whose events are lost. Waiting for them cannot be told from the work of MPI. */
#include "reduce/findings/words.h"

bool rs_lacks_events(const rs_diagnosis *diagnosis)
{
    return rs_summary_lacks_events(rs_index_summary(diagnosis->job->index));
}

/* The streams that end first are those that are cut. */
static rs_rank_list damaged_ranks(rs_diagnosis *diagnosis, rs_time *first_end)
{
    const rs_index *index = diagnosis->job->index;
    const rs_summary *summary = rs_index_summary(index);
    rs_pool pool = {0};
    *first_end = summary->duration;
    for (uint32_t rank = 0; rank < summary->rank_count; rank++) {
        rs_window extent = rs_index_location(index, index->ranks[rank].first_location).extent;
        rs_time end = extent.from < extent.to ? extent.to : 0;
        *first_end = RS_MIN(*first_end, end);
        rs_pool_add(&pool, rank, &(rs_cost){.total = (double)(summary->duration - end) + 1});
    }
    rs_rank_list ranks = rs_pool_ranks(diagnosis, &pool);
    rs_pool_release(&pool);
    uint64_t streams = summary->problems[RS_PROBLEM_CUT_STREAMS] + summary->problems[RS_PROBLEM_MISSING_STREAMS] +
                       summary->problems[RS_PROBLEM_LOST_EVENTS];
    ranks.count = RS_MIN(ranks.count, streams);
    return ranks;
}

bool rs_find_damage(rs_diagnosis *diagnosis, rs_error *error)
{
    if (!rs_lacks_events(diagnosis))
        return true;
    rs_window window = diagnosis->job->window;
    rs_time first_end;
    rs_finding finding = {.kind = RS_FINDING_MISSING_EVENTS, .region = RS_NONE, .title = "Missing events"};
    finding.ranks = damaged_ranks(diagnosis, &first_end);
    finding.time = (rs_window){RS_CLAMP(first_end, window.from, window.to), window.to};
    finding.show = window;
    for (uint32_t region = 0; region < rs_index_summary(diagnosis->job->index)->region_count; region++)
        finding.cost += diagnosis->survey.in_call[region];
    const char *when = first_end > 0 ? RS_WORDS(diagnosis, " from %s on", rs_label_time(first_end).text) : "";
    finding.text = RS_WORDS(diagnosis,
                            "The trace lacks the events of %s%s. Waiting for %s cannot be seen, and may be much of "
                            "the other time in MPI: %s.",
                            rs_words_ranks(diagnosis, finding.ranks, false), when,
                            rs_words_agree(finding.ranks, "it", "them"), rs_words_cost(diagnosis, finding.cost, ""));
    finding.advice = first_end > window.from
                         ? RS_WORDS(diagnosis, "Copy the trace again, or judge its whole part with --to %.9g.",
                                    rs_seconds(first_end))
                         : "Copy the trace again with all its files. The efficiencies count a missing rank as idle.";
    if (first_end < window.to)
        RS_ARRAY_PUSH(diagnosis->findings, finding);
    return true;
}
