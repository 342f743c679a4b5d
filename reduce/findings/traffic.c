/* Findings about the time in MPI that is not waiting. */
#include <string.h>

#include "reduce/findings/remedies.h"
#include "reduce/findings/words.h"
#include "trace/mpi/functions.h"

/* Of all rank time. */
static const double SMALL_MESSAGES_SHARE = 0.10;
static const double TRANSFER_SHARE = 0.15;

/* Small messages matter when they are nearly all, many, and explain the time by their number alone. */
static const double MOSTLY_SMALL = 0.8;
static const rs_time LONGEST_SMALL_MESSAGE = 200 * RS_MICROSECOND;

enum { MANY_MESSAGES_A_RANK = 100, SHOWN_MESSAGES = 40 };

typedef struct calls {
    double time;
    uint32_t costliest;
} calls;

typedef struct traffic {
    calls messaging;
    calls collective;
    uint64_t sent;
    uint64_t small;
    uint64_t most_sent; /* by one rank */
} traffic;

static bool is_call(rs_region region)
{
    return region.activity == RS_ACTIVITY_MPI;
}

static bool is_messaging(rs_region region)
{
    const rs_mpi_function *function = is_call(region) ? rs_mpi_function_find(region.name) : NULL;
    return is_call(region) && !(function && function->collective != RS_COLLECTIVE_NONE);
}

static traffic traffic_of(const rs_diagnosis *diagnosis)
{
    const rs_reduction *job = diagnosis->job;
    const double *in_call = diagnosis->survey.in_call;
    traffic found = {0};
    for (uint32_t region = 0; region < rs_index_summary(job->index)->region_count; region++) {
        if (in_call[region] <= 0)
            continue;
        calls *sum = is_messaging(rs_index_region(job->index, region)) ? &found.messaging : &found.collective;
        sum->costliest = sum->time == 0 || in_call[region] > in_call[sum->costliest] ? region : sum->costliest;
        sum->time += in_call[region];
    }
    for (uint32_t position = 0; position < job->ranks->count; position++) {
        const rs_rank_totals *totals = &diagnosis->survey.ranks[rs_rank_set_at(job->ranks, position)];
        found.sent += totals->sent;
        found.small += totals->small;
        found.most_sent = RS_MAX(found.most_sent, totals->sent);
    }
    return found;
}

/* The ranks are those that send the most small messages, or else those that spend the most time in MPI. */
static rs_finding begin_finding(rs_diagnosis *diagnosis, const traffic *found, calls cost, bool small)
{
    const rs_reduction *job = diagnosis->job;
    rs_pool pool = {0};
    for (uint32_t position = 0; position < job->ranks->count; position++) {
        uint32_t rank = rs_rank_set_at(job->ranks, position);
        const rs_rank_totals *totals = &diagnosis->survey.ranks[rank];
        rs_pool_add(&pool, rank, &(rs_cost){.total = small ? (double)totals->small : (double)totals->in_mpi});
    }
    rs_time length = job->window.to - job->window.from;
    rs_time middle = job->window.from + length / 2;
    rs_finding finding = {
        .kind = small ? RS_FINDING_SMALL_MESSAGES : RS_FINDING_TRANSFER,
        .ranks = rs_pool_ranks(diagnosis, &pool),
        .region = cost.costliest,
        .time = job->window,
        .show = rs_with_margin(diagnosis, (rs_window){middle, middle + length / (rs_time)(found->most_sent + 1)},
                               SHOWN_MESSAGES / 2.0),
        .cost = cost.time,
    };
    rs_pool_release(&pool);
    return finding;
}

static bool find_small_messages(rs_diagnosis *diagnosis, const traffic *found)
{
    if (found->messaging.time < SMALL_MESSAGES_SHARE * diagnosis->rank_time ||
        found->most_sent < MANY_MESSAGES_A_RANK || (double)found->small < MOSTLY_SMALL * (double)found->sent ||
        found->messaging.time > (double)LONGEST_SMALL_MESSAGE * (double)found->sent)
        return false;
    rs_finding finding = begin_finding(diagnosis, found, found->messaging, true);
    finding.title = "Many small messages";
    finding.remedy = rs_remedy_free(diagnosis, is_messaging, "If handling messages took no time");
    finding.text = RS_WORDS(diagnosis, "%s send%s %s messages of at most %s. Handling them takes %s, the most %s.",
                            rs_words_ranks(diagnosis, finding.ranks, true), rs_words_agree(finding.ranks, "s", ""),
                            rs_label_count(found->small).text, rs_label_bytes(RS_SMALL_MESSAGE_BYTES).text,
                            rs_words_cost(diagnosis, finding.cost, ""), rs_words_place(diagnosis, finding.region));
    finding.advice = "Pack what goes to one rank into one message: each has a fixed cost, whatever its size.";
    RS_ARRAY_PUSH(diagnosis->findings, finding);
    return true;
}

static const char *advise(const rs_diagnosis *diagnosis, const traffic *found, uint32_t region)
{
    const char *name = rs_index_region(diagnosis->job->index, region).name;
    if (rs_index_summary(diagnosis->job->index)->facts.sharing_ranks > 0)
        return "Ranks that share a core wait for it inside MPI. Record with a core for each rank before you change "
               "the program.";
    if (rs_mpi_polls(name))
        return "Polling is often waiting in disguise. Poll less often, or block in MPI_Wait and record again to see "
               "whom it waits for.";
    if (strstr(name, "MPI_File"))
        return "Write less often and in larger pieces, with collective MPI-IO calls.";
    if (found->collective.time > 0 && region == found->collective.costliest)
        return "Join several collectives into one, call them less often, or overlap them with nonblocking calls.";
    return "Send less data, overlap it with computing through nonblocking calls, or give each rank a larger share of "
           "the problem.";
}

bool rs_find_traffic(rs_diagnosis *diagnosis, rs_error *error)
{
    if (rs_lacks_events(diagnosis))
        return true;
    traffic found = traffic_of(diagnosis);
    calls rest = found.collective;
    if ((rs_index_summary(diagnosis->job->index)->facts.lacks & RS_LACKS_SIZES) ||
        !find_small_messages(diagnosis, &found)) {
        const double *in_call = diagnosis->survey.in_call;
        bool messages_lead = rest.time == 0 ||
                             (found.messaging.time > 0 && in_call[found.messaging.costliest] > in_call[rest.costliest]);
        rest = (calls){rest.time + found.messaging.time, messages_lead ? found.messaging.costliest : rest.costliest};
    }
    if (rest.time < TRANSFER_SHARE * diagnosis->rank_time)
        return true;
    rs_finding finding = begin_finding(diagnosis, &found, rest, false);
    finding.title = "Time in MPI itself";
    finding.remedy = rs_remedy_free(diagnosis, is_call, "If MPI itself took no time");
    finding.text = RS_WORDS(diagnosis, "Apart from waiting, MPI calls take %s, the most %s.",
                            rs_words_cost(diagnosis, finding.cost, ""), rs_words_place(diagnosis, finding.region));
    finding.advice = advise(diagnosis, &found, finding.region);
    RS_ARRAY_PUSH(diagnosis->findings, finding);
    return true;
}
