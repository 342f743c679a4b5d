#include "reduce/findings/words.h"

#include <string.h>

enum { NAMED_RANKS = 3, LONGEST_NAME = 60 };

const char *rs_words_ranks(rs_diagnosis *diagnosis, rs_rank_list ranks, bool capital)
{
    const char *text = RS_WORDS(diagnosis, "%cank%s", capital ? 'R' : 'r', rs_plural(ranks.count));
    size_t named = ranks.count <= NAMED_RANKS + 2 ? ranks.count : NAMED_RANKS;
    for (size_t index = 0; index < named; index++) {
        const char *joint = index + 1 == ranks.count ? " and" : ",";
        text = RS_WORDS(diagnosis, "%s%s %u", text, index == 0 ? "" : joint, ranks.items[index]);
    }
    if (named < ranks.count)
        text = RS_WORDS(diagnosis, "%s and %s more", text, rs_label_count(ranks.count - named).text);
    return text;
}

const char *rs_words_agree(rs_rank_list ranks, const char *one, const char *several)
{
    return ranks.count == 1 ? one : several;
}

const char *rs_words_name(rs_diagnosis *diagnosis, const char *name)
{
    const char *end = name;
    for (size_t length = 0; length < LONGEST_NAME && *end; length++)
        rs_text_next(&end);
    /* A backquote would end the name early for whoever sets it in another type. */
    char *shown = rs_arena_text(&diagnosis->arena, name, (size_t)(end - name));
    for (char *quote = shown; (quote = strchr(quote, '`'));)
        *quote = '\'';
    return RS_WORDS(diagnosis, "`%s%s`", shown, *end ? "…" : "");
}

const char *rs_words_region(rs_diagnosis *diagnosis, uint32_t region)
{
    return rs_words_name(diagnosis, rs_index_region(diagnosis->job->index, region).name);
}

const char *rs_words_place(rs_diagnosis *diagnosis, uint32_t region)
{
    if (region == RS_NONE && diagnosis->worst_minor_region < RS_FIRST_NAMED_REGION)
        return "across small regions";
    if (region == RS_NONE)
        return RS_WORDS(diagnosis, "in %s and other small regions",
                        rs_words_region(diagnosis, diagnosis->worst_minor_region));
    if (region == RS_REGION_UNNAMED)
        return "between MPI calls";
    if (region == RS_REGION_GAP)
        return "while recording is off";
    if (region == RS_REGION_TRACER)
        return "in the tracer";
    if (rs_leads_to_call(rs_index_region(diagnosis->job->index, region).group))
        return RS_WORDS(diagnosis, "on the way to the MPI call in %s", rs_words_region(diagnosis, region));
    return RS_WORDS(diagnosis, "in %s", rs_words_region(diagnosis, region));
}

const char *rs_words_cost(rs_diagnosis *diagnosis, double cost, const char *between)
{
    enum { WHOLE_PERCENT_FROM = 3 };
    double percent = 100 * cost / diagnosis->rank_time;
    return RS_WORDS(diagnosis, "%s%s, %.*f%% of all rank time", rs_label_seconds(cost / RS_SECOND).text, between,
                    percent < WHOLE_PERCENT_FROM ? 1 : 0, percent);
}

const char *rs_words_longer(rs_diagnosis *diagnosis, double time, double usual)
{
    enum { WHOLE_TIMES_FROM = 10 };
    double ratio = time / RS_MAX(usual, 1);
    if (ratio < 2)
        return RS_WORDS(diagnosis, "%.0f%% longer than", 100 * (ratio - 1));
    return RS_WORDS(diagnosis, "%.*f times as long as", ratio < WHOLE_TIMES_FROM ? 1 : 0, ratio);
}

const char *rs_words_waiting(rs_diagnosis *diagnosis, const rs_finding *finding)
{
    uint32_t ranks = rs_index_summary(diagnosis->job->index)->rank_count;
    const char *subject = ranks - finding->ranks.count == 1 ? "The other rank waits" : "The other ranks wait";
    if (diagnosis->job->ranks->count < ranks)
        subject = "The chosen ranks wait";
    else if (finding->ranks.count == ranks)
        return RS_WORDS(diagnosis, "They wait %s.", rs_words_cost(diagnosis, finding->cost, " for each other"));
    return RS_WORDS(diagnosis, "%s %s.", subject,
                    rs_words_cost(diagnosis, finding->cost, rs_words_agree(finding->ranks, " for it", " for them")));
}
