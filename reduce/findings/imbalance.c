/* Findings about ranks that compute longer than others all the time. */
#include "reduce/findings/moving.h"
#include "reduce/findings/remedies.h"
#include "reduce/findings/words.h"

/* Of the heaviest rank's time: with less, the others do not take part in the region. */
static const double BYSTANDER_SHARE = 0.05;

static const double FAR_MORE = 1.5;

/* Of all messages: a rank that sends or receives more, among enough ranks, serves the others. */
static const double HUB_SHARE = 0.8;

enum { FEWEST_RANKS_WITH_HUB = 4 };

static bool others_stand_by(const rs_load *load, uint32_t rank)
{
    return load->usual < BYSTANDER_SHARE * load->times[rank];
}

static bool waits_for_threads(const rs_diagnosis *diagnosis, const rs_load *load)
{
    return load->region != RS_NONE && rs_openmp_waits(diagnosis->survey.roles, load->region);
}

/* "Rank 32 computes 48% longer than the median in `solve`" */
static const char *state_excess(rs_diagnosis *diagnosis, const rs_load *load, rs_rank_list ranks)
{
    double most = 0;
    for (size_t index = 0; index < ranks.count; index++)
        most = RS_MAX(most, load->times[ranks.items[index]]);
    bool waits = waits_for_threads(diagnosis, load);
    const char *subject = RS_WORDS(diagnosis, "%s %s%s", rs_words_ranks(diagnosis, ranks, true),
                                   waits ? "wait" : "compute", rs_words_agree(ranks, "s", " up to"));
    const char *place = rs_words_place(diagnosis, load->region);
    if (waits)
        place = RS_WORDS(diagnosis, "for %s own threads %s", rs_words_agree(ranks, "its", "their"), place);
    else if (load->apart)
        place = RS_WORDS(diagnosis, "in all, working %s while others run other code", place);
    if (others_stand_by(load, ranks.items[0]))
        return RS_WORDS(diagnosis, "%s %s %s, where the median rank spends %s", subject,
                        rs_label_seconds(most / RS_SECOND).text, place,
                        load->usual > 0 ? rs_label_seconds(load->usual / RS_SECOND).text : "nothing");
    const char *usual = rs_index_summary(diagnosis->job->index)->rank_count == 2 ? "other rank" : "median";
    return RS_WORDS(diagnosis, "%s %s the %s %s", subject, rs_words_longer(diagnosis, most, load->usual),
                    load->usual_is_mean ? "mean" : usual, place);
}

/* Time between polls counts as work, but a rank whose excess lies there may only be waiting. A quarter is enough, since
 * a call site's region also holds the work before the first poll. */
static void doubt_pollers(rs_diagnosis *diagnosis, const rs_load *load, rs_finding *finding)
{
    uint32_t *ranks = RS_ARENA_NEW(&diagnosis->arena, uint32_t, finding->ranks.count);
    rs_rank_list pollers = {0, ranks};
    for (size_t index = 0; index < finding->ranks.count; index++) {
        uint32_t rank = finding->ranks.items[index];
        if ((double)diagnosis->pauses[rank].time > (load->times[rank] - load->usual) / 4)
            ranks[pollers.count++] = rank;
    }
    if (pollers.count == 0)
        return;
    finding->text =
        RS_WORDS(diagnosis, "%s %s spend%s much of that time between calls of %s, and may only be waiting there.",
                 finding->text, rs_words_ranks(diagnosis, pollers, true), rs_words_agree(pollers, "s", ""),
                 rs_words_region(diagnosis, diagnosis->pauses[ranks[0]].poll));
    finding->advice = RS_WORDS(
        diagnosis, "If that loop only sleeps or spins, record with a blocking call in its place. If it works: %s",
        finding->advice);
    finding->remedy.condition = NULL;
}

static void add_late_side(rs_diagnosis *diagnosis, const rs_load *load, rs_finding finding, rs_wait_kind kind)
{
    bool sender = kind == RS_WAIT_LATE_SENDER;
    finding.kind = sender ? RS_FINDING_LATE_SENDER : RS_FINDING_LATE_RECEIVER;
    finding.remedy = rs_remedy_overlap(finding.ranks, kind);
    finding.title = sender ? "Late sender" : "Late receiver";
    finding.text = RS_WORDS(diagnosis, "%s, and so %s%s late. %s", state_excess(diagnosis, load, finding.ranks),
                            sender ? "send" : "receive", rs_words_agree(finding.ranks, "s", ""),
                            rs_words_waiting(diagnosis, &finding));
    finding.advice = sender ? "Send before that work and not after it, or let the receivers post MPI_Irecv and work "
                              "until they need the data."
                            : "Post the receives with MPI_Irecv before that work, or let the senders use MPI_Isend "
                              "and work on.";
    doubt_pollers(diagnosis, load, &finding);
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

static void add_steady(rs_diagnosis *diagnosis, const rs_load *load, rs_finding finding)
{
    finding.title = "Load imbalance";
    finding.remedy = rs_remedy_balance(finding.ranks, load->to_balance);
    finding.text = RS_WORDS(diagnosis, "%s. %s", state_excess(diagnosis, load, finding.ranks),
                            rs_words_waiting(diagnosis, &finding));
    finding.advice =
        rs_words_agree(finding.ranks, "Give it less work. If its share is already equal, check its core and its node.",
                       "Give them less work. If their shares are already equal, check their nodes.");
    if (load->usual_is_mean && finding.ranks.count > 1)
        finding.advice = "A few ranks have too little of this work: give them a share. A master that only hands out "
                         "work is expected to wait.";
    if (waits_for_threads(diagnosis, load)) {
        finding.advice =
            "One thread has too much work in that parallel region. Give it less, or try a dynamic schedule.";
    } else if (finding.ranks.count == 1 && others_stand_by(load, finding.ranks.items[0]) && load->region != RS_NONE &&
               load->region >= RS_FIRST_NAMED_REGION && load->usual == 0) {
        finding.kind = RS_FINDING_SERIALISATION;
        finding.title = "Serial work";
        finding.advice = "Share that work among the ranks, or give the others something to do meanwhile.";
    }
    doubt_pollers(diagnosis, load, &finding);
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

/* Ranks that exchange messages after like work are out of balance. One that only supplies others, or only collects
 * from them, or works while they have nothing to do, is rather late. */
static bool is_one_sided(const rs_diagnosis *diagnosis, const rs_load *load, uint32_t rank, rs_wait_kind kind)
{
    return rs_survey_is_one_way(&diagnosis->survey, rank, kind) ||
           (others_stand_by(load, rank) && !load->suspects->in_kernel);
}

static bool is_hub(const rs_diagnosis *diagnosis, uint32_t rank)
{
    uint32_t rank_count = rs_index_summary(diagnosis->job->index)->rank_count;
    const rs_rank_totals *totals = diagnosis->survey.ranks;
    uint64_t messages = 0;
    uint32_t senders = 0;
    for (uint32_t other = 0; other < rank_count; other++) {
        messages += totals[other].sent;
        senders += totals[other].sent > 0;
    }
    return senders >= FEWEST_RANKS_WITH_HUB && RS_MIN(totals[rank].sent, totals[rank].received) >= rank_count - 1 &&
           (double)(totals[rank].sent + totals[rank].received) > HUB_SHARE * (double)messages;
}

/* Workers are not overloaded because their master only hands out work. */
static bool only_a_hub_is_light(const rs_diagnosis *diagnosis, const rs_load *load)
{
    uint32_t light = RS_NONE;
    for (uint32_t rank = 0; rank < rs_index_summary(diagnosis->job->index)->rank_count; rank++) {
        if (load->times[rank] - load->usual > load->least_excess)
            continue;
        if (light != RS_NONE)
            return false;
        light = rank;
    }
    return light != RS_NONE && is_hub(diagnosis, light);
}

static void add_bottleneck(rs_diagnosis *diagnosis, const rs_load *load, rs_finding finding)
{
    finding.kind = RS_FINDING_SERIALISATION;
    finding.title = "One rank serves all";
    finding.remedy = rs_remedy_balance(finding.ranks, load->to_balance);
    finding.text = RS_WORDS(diagnosis, "%s, and nearly every message goes to or from it. %s",
                            state_excess(diagnosis, load, finding.ranks), rs_words_waiting(diagnosis, &finding));
    finding.advice = "Hand out larger pieces of work, move its own work to the others, or let several ranks serve.";
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

/* Heavy ranks that hide behind a heavier one cause no waiting yet, and would as soon as that is mended. */
static void add_hidden_ranks(rs_diagnosis *diagnosis, const rs_load *load, rs_finding *finding)
{
    uint32_t rank_count = rs_index_summary(diagnosis->job->index)->rank_count;
    bool *listed = RS_NEW(bool, rank_count);
    uint32_t *ranks = RS_ARENA_NEW(&diagnosis->arena, uint32_t, rank_count);
    size_t count = 0;
    for (; count < finding->ranks.count; count++)
        listed[ranks[count] = finding->ranks.items[count]] = true;
    for (uint32_t rank = 0; rank < rank_count; rank++)
        if (!listed[rank] && rs_load_is_steadily_heavy(load, rank, NULL))
            ranks[count++] = rank;
    finding->ranks = (rs_rank_list){count, ranks};
    free(listed);
}

/* Where far more is lost than the totals explain, the ranks take turns. That part is left for another finding. */
static rs_pool take_steady_costs(const rs_load *load)
{
    rs_suspect *end = load->suspects + load->suspect_count;
    double total = 0;
    for (const rs_suspect *suspect = load->suspects; suspect < end; suspect++)
        total += rs_load_is_steadily_heavy(load, suspect->rank, suspect) ? rs_suspect_cost(suspect).total : 0;
    rs_manner manners = total > FAR_MORE * load->shown ? RS_MANNER_ALONE : RS_MANNERS;
    rs_pool pool = {0};
    for (rs_suspect *suspect = load->suspects; suspect < end; suspect++) {
        for (rs_manner manner = 0; manner < manners && rs_load_is_steadily_heavy(load, suspect->rank, suspect);
             manner++) {
            rs_pool_add(&pool, suspect->rank, &suspect->costs[manner]);
            suspect->costs[manner] = (rs_cost){0};
        }
    }
    return pool;
}

static void find_steady(rs_diagnosis *diagnosis, const rs_load *load)
{
    rs_pool pool = take_steady_costs(load);
    double least = load->least_cost;
    rs_finding finding = rs_pool_finding(diagnosis, &pool, RS_FINDING_LOAD_IMBALANCE, rs_load_region(diagnosis, load));
    if (finding.cost >= least && finding.ranks.count == 1 && is_hub(diagnosis, finding.ranks.items[0])) {
        add_bottleneck(diagnosis, load, finding);
        finding.cost = 0;
    }
    for (rs_wait_kind kind = 0; kind < RS_WAIT_COLLECTIVE && finding.cost > 0; kind++) {
        rs_finding part = finding;
        part.cost = pool.cost.by_kind[kind];
        if (part.cost >= least && is_one_sided(diagnosis, load, finding.ranks.items[0], kind)) {
            add_late_side(diagnosis, load, part, kind);
            finding.cost -= part.cost;
        }
    }
    if (finding.cost >= least && !(load->usual_is_mean && only_a_hub_is_light(diagnosis, load))) {
        add_hidden_ranks(diagnosis, load, &finding);
        add_steady(diagnosis, load, finding);
    }
    rs_pool_release(&pool);
}

bool rs_find_imbalance(rs_diagnosis *diagnosis, rs_error *error)
{
    rs_suspect *suspects = diagnosis->evidence.suspects.items;
    for (size_t first = 0, end = 0; first < diagnosis->evidence.suspects.count; first = end) {
        uint32_t region = suspects[first].region;
        while (end < diagnosis->evidence.suspects.count && suspects[end].region == region)
            end++;
        if (region != RS_NONE && rs_survey_place(&diagnosis->survey, region) == RS_SURVEYED_REGIONS)
            continue;
        rs_load load = rs_load_of(diagnosis, suspects + first, end - first);
        rs_find_handover(diagnosis, &load);
        find_steady(diagnosis, &load);
        rs_find_uneven(diagnosis, &load);
        rs_load_release(&load);
    }
    return true;
}
