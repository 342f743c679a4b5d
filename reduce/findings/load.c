#include "reduce/findings/load.h"

#include <math.h>

#include "reduce/findings/drift.h"
#include "reduce/findings/noise.h"

/* A total over few rounds is high by chance more easily. So the excess that counts falls with the root of their
 * number, between these bounds. It is higher where few ranks leave the median itself uncertain. */
static const double EXCESS_IN_ONE_ROUND = 0.14;
static const double MOST_EXCESS = 0.10;
static const double LEAST_EXCESS = 0.02;
/* Where the visits vary so little that less cannot be chance. */
static const double LEAST_CERTAIN_EXCESS = 0.0075;

/* No two cores are equally fast. In a run that computes for this share of its time, that is all that a small imbalance
 * is likely to be. So it needs this excess, or if it drifts, this share of all rank time. */
static const double EFFICIENT_SHARE = 0.95;
static const double EXCESS_IF_EFFICIENT = 0.03;
static const double DRIFT_SHARE_IF_EFFICIENT = 0.02;

/* Of all rank time: what a steady imbalance must cost, and what it must if it cannot be chance. */
static const double STEADY_SHARE = 0.01;
static const double CERTAIN_SHARE = 0.001;

/* Of an excess that is known not to be chance: the bar that is then set for the other ranks. */
static const double JUST_UNDER = 0.999;

/* Of the heaviest rank's excess, below which another is not named beside it. */
static const double LESSER_EXCESS = 1.0 / 3;

/* An imbalance moves if totals hide most of it, or some of it and that arises while the worst rank is not slow. */
static const double MOSTLY_HIDDEN = 0.5;
static const double PARTLY_HIDDEN = 0.04;
static const double STEADY_COVERAGE = 0.95;

/* A drift counts if it costs this share of all rank time, and so many times what the totals show. Above
 * the last excess, single visits show it. */
static const double DRIFT_SHARE = 0.004;
static const double DRIFT_OVER_TOTALS = 1.08;
static const double PLAIN_EXCESS = 0.2;

static const double NEARLY_AS_MUCH = 0.9;

enum { MANY_ROUNDS = 50, ROUNDS_TO_TELL_ORDER = 30, OWN_WORK_DIVISOR = 5 };

typedef struct spread {
    double median;
    double mean;
    double most;
    uint32_t heaviest;
} spread;

static int compare_times(const void *left, const void *right)
{
    return RS_COMPARE(*(const double *)left, *(const double *)right);
}

static bool is_part_of(const rs_diagnosis *diagnosis, uint32_t region, uint32_t whole)
{
    return region == whole || (whole == RS_NONE && diagnosis->survey.minor[region]);
}

static double *times_of(const rs_diagnosis *diagnosis, const rs_load *load)
{
    const rs_index *index = diagnosis->job->index;
    size_t place = rs_survey_place(&diagnosis->survey, load->region);
    double *times = RS_NEW(double, rs_index_summary(index)->rank_count);
    for (uint32_t rank = 0; rank < rs_index_summary(index)->rank_count; rank++) {
        rs_window extent = index->locations[index->ranks[rank].first_location].extent;
        const rs_rank_totals *totals = &diagnosis->survey.ranks[rank];
        rs_time_sum time = load->apart ? rs_totals_computing(totals) : totals->in_region[place];
        times[rank] = extent.from <= extent.to ? (double)time : NAN;
    }
    for (size_t number = 0; number < diagnosis->evidence.incidents.count; number++) {
        const rs_incident *incident = &diagnosis->evidence.incidents.items[number];
        if (is_part_of(diagnosis, incident->region, load->region) ||
            is_part_of(diagnosis, incident->felt_in, load->region))
            times[index->locations[incident->location].rank] -=
                (double)rs_incident_within(incident, diagnosis->job->window);
    }
    return times;
}

/* Whether several ranks run the region, and at least as many others have work of their own in its place. */
static bool runs_apart(const rs_diagnosis *diagnosis, uint32_t region, uint32_t culprit)
{
    const rs_rank_totals *ranks = diagnosis->survey.ranks;
    size_t place = rs_survey_place(&diagnosis->survey, region);
    uint32_t rank_count = rs_index_summary(diagnosis->job->index)->rank_count;
    uint32_t inside = 0;
    uint32_t elsewhere = 0;
    for (uint32_t rank = 0; rank < rank_count && region != RS_NONE; rank++) {
        rs_time_sum own = 0;
        for (size_t other = 0; other <= RS_SURVEYED_REGIONS; other++)
            own += RS_MAX(ranks[rank].in_region[other] - ranks[culprit].in_region[other], 0);
        inside += ranks[rank].in_region[place] > 0;
        elsewhere += ranks[rank].in_region[place] == 0 && own > ranks[culprit].in_region[place] / OWN_WORK_DIVISOR;
    }
    return inside > 1 && 2 * elsewhere >= rank_count;
}

static spread spread_of(const double *times, uint32_t rank_count)
{
    double *sorted = RS_NEW(double, rank_count);
    size_t count = 0;
    double total = 0;
    uint32_t heaviest = 0;
    for (uint32_t rank = 0; rank < rank_count; rank++) {
        if (!isnan(times[rank])) {
            heaviest = count == 0 || times[rank] > times[heaviest] ? rank : heaviest;
            sorted[count++] = times[rank];
            total += times[rank];
        }
    }
    qsort(sorted, count, sizeof *sorted, compare_times);
    spread found =
        count ? (spread){sorted[(count - 1) / 2], total / (double)count, sorted[count - 1], heaviest} : (spread){0};
    free(sorted);
    return found;
}

static double share_of_slices(uint64_t slices, uint64_t among)
{
    return among ? (double)__builtin_popcountll(slices & among) / __builtin_popcountll(among) : 0;
}

static bool moves(const rs_load *load)
{
    double uneven = 0;
    double elsewhere = 0;
    for (const rs_suspect *suspect = load->suspects; suspect < load->suspects + load->suspect_count; suspect++) {
        double cost = suspect->costs[RS_MANNER_UNEVEN].total;
        uneven += cost;
        elsewhere += cost * share_of_slices(~load->suspects[0].slices, suspect->slices);
    }
    double hidden = uneven - load->shown;
    return hidden > MOSTLY_HIDDEN * uneven || RS_MIN(hidden, elsewhere) > PARTLY_HIDDEN * uneven;
}

/* Apart from its incidents and the waiting for them. */
static bool is_efficient(const rs_diagnosis *diagnosis)
{
    double computing = rs_survey_computing(&diagnosis->survey, diagnosis->job) * diagnosis->rank_time;
    for (size_t index = 0; index < diagnosis->evidence.incidents.count; index++)
        computing -= (double)rs_incident_within(&diagnosis->evidence.incidents.items[index], diagnosis->job->window);
    return computing >= EFFICIENT_SHARE * rs_ordinary_time(diagnosis);
}

/* Short spells show only in unbroken rounds, and long ones only in rounds from all over the window. */
static void look_for_drift(rs_load *load, const rs_diagnosis *diagnosis, const rs_rounds *start, spread totals)
{
    rs_rounds scattered = {0};
    if (!start->whole)
        scattered = rs_rounds_sample(diagnosis, RS_SAMPLE_SPREAD, load->region, load->suspects, load->suspect_count);
    rs_drift early = rs_drift_of(start);
    rs_drift overall = rs_drift_of(&scattered);
    bool slowly = overall.foreseen > NEARLY_AS_MUCH * early.foreseen;
    const rs_drift *drift = slowly ? &overall : &early;
    double cost = drift->excess * totals.mean * diagnosis->job->ranks->count;
    double least = is_efficient(diagnosis) ? DRIFT_SHARE_IF_EFFICIENT : DRIFT_SHARE;
    load->drifts =
        cost >= least * diagnosis->rank_time && drift->excess < PLAIN_EXCESS && cost > DRIFT_OVER_TOTALS * load->shown;
    load->random = start->count >= ROUNDS_TO_TELL_ORDER && !drift->trail.slow && !rs_has_rhythm(start);
    if (load->drifts)
        rs_drift_blame(drift, slowly ? &scattered : start, load->suspects, load->suspect_count);
    rs_drift_release(&overall);
    rs_drift_release(&early);
    rs_rounds_release(&scattered);
}

uint32_t rs_load_region(const rs_diagnosis *diagnosis, const rs_load *load)
{
    return load->region == RS_NONE ? diagnosis->worst_minor_region : load->region;
}

rs_load rs_load_of(const rs_diagnosis *diagnosis, rs_suspect *suspects, size_t count)
{
    const rs_summary *summary = rs_index_summary(diagnosis->job->index);
    rs_load load = {suspects->region, suspects, count};
    load.apart = runs_apart(diagnosis, load.region, suspects->rank);
    load.to_balance = load.apart || suspects->on_threads > rs_suspect_cost(suspects).total / 2 ? RS_NONE : load.region;
    load.times = times_of(diagnosis, &load);
    uint64_t rounds = 1;
    for (size_t index = 0; index < count; index++) {
        rounds = RS_MAX(rounds, suspects[index].rounds);
        load.slices |= suspects[index].slices;
    }
    double by_chance = EXCESS_IN_ONE_ROUND * sqrt((1 + 2.0 / summary->rank_count) / (double)rounds);
    double least = RS_CLAMP(by_chance, LEAST_EXCESS, MOST_EXCESS);
    spread totals = spread_of(load.times, summary->rank_count);
    /* A rank whose trace is cut short would lower the mean. */
    load.usual_is_mean = totals.median > totals.mean * (1 + least / 2) && rs_summary_complete(summary);
    load.usual = load.usual_is_mean ? totals.mean : totals.median;
    double chance = rs_excess_by_chance(diagnosis, rs_load_region(diagnosis, &load), totals.heaviest, load.usual);
    double lowest = is_efficient(diagnosis) ? EXCESS_IF_EFFICIENT : LEAST_CERTAIN_EXCESS;
    load.shown = (totals.most - totals.mean) * diagnosis->job->ranks->count;
    if (totals.most < totals.mean * (1 + PLAIN_EXCESS) && load.region != RS_NONE) {
        rs_rounds sample = rs_rounds_sample(diagnosis, RS_SAMPLE_START, load.region, suspects, count);
        if (rs_stands_high(&sample, totals.heaviest, summary->rank_count))
            chance = RS_MIN(JUST_UNDER * (totals.most / load.usual - 1), chance);
        look_for_drift(&load, diagnosis, &sample, totals);
        rs_rounds_release(&sample);
    }
    bool certain = rounds >= MANY_ROUNDS || (load.region != RS_NONE && totals.most > load.usual * (1 + chance));
    load.least_cost = (certain && !is_efficient(diagnosis) ? CERTAIN_SHARE : STEADY_SHARE) * diagnosis->rank_time;
    least = RS_MAX(RS_MIN(least, chance), lowest);
    rs_time cut_off = rs_shared_before_window(
        diagnosis->job, diagnosis->job->index->ranks[totals.heaviest].first_location, rs_load_region(diagnosis, &load));
    load.least_excess = RS_MAX(least * (load.usual + (double)cut_off), LESSER_EXCESS * (totals.most - load.usual));
    load.moves = load.drifts || moves(&load);
    return load;
}

void rs_load_release(rs_load *load)
{
    free(load->times);
    *load = (rs_load){0};
}

bool rs_load_is_steadily_heavy(const rs_load *load, uint32_t rank, const rs_suspect *suspect)
{
    return load->times[rank] - load->usual > load->least_excess &&
           (!load->moves || (suspect && share_of_slices(suspect->slices, load->slices) >= STEADY_COVERAGE));
}
