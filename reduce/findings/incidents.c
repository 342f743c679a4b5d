/* Findings about single delays. */
#include <math.h>

#include "reduce/findings/rounds.h"
#include "reduce/findings/words.h"
#include "reduce/modules/modules.h"
#include "reduce/pipeline.h"
#include "trace/store/track.h"

/* Of all rank time. */
static const double OUTLIER_SHARE = 0.005;

/* Of the delay that a rank has in its turn: more than this is a turn too. */
static const double TURN_SHARE = 2.0 / 3;

enum {
    STATES_IN_A_ROUND = 64,
    MOST_INCIDENTS = 16,
    MOST_FINDINGS = 3,
    /* Delays of a like size in more than one visit of this many are a pattern, which is an imbalance. */
    RARE_DIVISOR = 10,
};

static rs_time time_at(const rs_table *table, size_t row, const char *column)
{
    return llround(rs_table_get(table, row, column).number * RS_SECOND);
}

/* The only visit of its like is a step of the program, unless the window is too short to hold another. */
static bool is_rare(const rs_table *outliers, const rs_incident *incident, rs_window window)
{
    uint64_t like = 0;
    for (size_t other = 0; other < outliers->row_count; other++)
        like += rs_delays_are_alike(incident->excess, time_at(outliers, other, "excess_s"));
    bool cut = incident->time.from < window.from || incident->time.to > window.to;
    return (incident->visits > 1 || (cut && incident->typical > 0)) &&
           like <= RS_CLAMP(incident->visits / RARE_DIVISOR, 1, MOST_INCIDENTS);
}

/* The delay is the outlier, not the call that it stalls. */
static bool is_stalled(const rs_diagnosis *diagnosis, const rs_incident *incident)
{
    for (size_t index = 0; index < diagnosis->stalls.count; index++) {
        const rs_stall *stall = &diagnosis->stalls.items[index];
        if (stall->waiter == incident->location &&
            rs_window_overlap(incident->time, stall->time.from, stall->time.to) > incident->excess / 2)
            return true;
    }
    return false;
}

/* Takes what the incident's excess explains out of the stalls that it causes. */
static void credit_stalls(rs_diagnosis *diagnosis, rs_incident *incident)
{
    const rs_reduction *job = diagnosis->job;
    for (size_t index = 0; index < diagnosis->stalls.count; index++) {
        rs_stall *stall = &diagnosis->stalls.items[index];
        if (stall->busy != incident->location ||
            rs_rank_set_position(job->ranks, job->index->locations[stall->waiter].rank) == RS_NONE)
            continue;
        rs_time part = RS_MIN(rs_window_overlap(incident->time, stall->time.from, stall->time.to), incident->excess);
        double room = RS_MAX(rs_incident_reach(incident, job->index) - incident->caused, 0);
        incident->caused += RS_MIN((double)part, room);
        diagnosis->credited[index] += part;
    }
}

bool rs_choose_incidents(rs_diagnosis *diagnosis, rs_error *error)
{
    const rs_index *index = diagnosis->job->index;
    rs_reduction job = *diagnosis->job;
    rs_rank_set everyone = rs_rank_set_all(rs_index_summary(index)->rank_count);
    job.ranks = &everyone;
    rs_table outliers = {0};
    bool done = rs_pipeline_gather(&rs_module_outliers, &job, "", &outliers, error);
    for (size_t row = 0; done && row < RS_MIN(outliers.row_count, MOST_INCIDENTS); row++) {
        rs_time start = time_at(&outliers, row, "start_s");
        rs_incident incident = {
            .location = index->ranks[rs_table_get(&outliers, row, "rank").integer].first_location +
                        (uint32_t)rs_table_get(&outliers, row, "thread").integer,
            .region = rs_region_named(index, rs_table_get(&outliers, row, "region").text),
            .time = {start, start + time_at(&outliers, row, "duration_s")},
            .excess = time_at(&outliers, row, "excess_s"),
            .typical = time_at(&outliers, row, "typical_s"),
            .visits = (uint64_t)rs_table_get(&outliers, row, "visits").integer,
        };
        bool may_be_waiting = incident.region != RS_NONE && rs_lacks_events(diagnosis) &&
                              rs_index_region(index, incident.region).activity == RS_ACTIVITY_MPI;
        if (incident.region != RS_NONE && !may_be_waiting && is_rare(&outliers, &incident, job.window) &&
            !is_stalled(diagnosis, &incident))
            RS_ARRAY_PUSH(diagnosis->evidence.incidents, incident);
    }
    rs_table_release(&outliers);
    return done;
}

/* Whether another rank has a visit longer than `slow` at the same time. */
static bool has_rival(const rs_diagnosis *diagnosis, const rs_incident *incident, double slow)
{
    const rs_index *index = diagnosis->job->index;
    rs_window onwards = {incident->time.from, diagnosis->job->window.to};
    rs_round_visits visits = {0};
    bool found = false;
    for (uint32_t rank = 0; rank < rs_index_summary(index)->rank_count && !found; rank++) {
        visits.count = 0;
        if (rank != index->locations[incident->location].rank)
            rs_round_visits_read(&visits, diagnosis, rank, incident->region, onwards, STATES_IN_A_ROUND);
        for (size_t place = 0; place < visits.count; place++) {
            const rs_round_visit *visit = &visits.items[place];
            found |= visit->length > slow &&
                     rs_window_overlap(incident->time, visit->time.from, visit->time.to) > incident->typical / 2;
        }
    }
    RS_ARRAY_RELEASE(visits);
    return found;
}

static bool takes_its_turn(const rs_diagnosis *diagnosis, const rs_incident *incident)
{
    if (incident->like_rounds < RS_MAX(incident->visits / 2, 2))
        return false;
    double delay = incident->like_delays / (double)incident->like_rounds;
    return (double)incident->excess * TURN_SHARE < delay &&
           !has_rival(diagnosis, incident, (double)incident->typical + TURN_SHARE * delay);
}

bool rs_dismiss_turns(rs_diagnosis *diagnosis)
{
    bool dismissed[MOST_INCIDENTS];
    rs_incident *incidents = diagnosis->evidence.incidents.items;
    size_t count = diagnosis->evidence.incidents.count;
    for (size_t index = 0; index < count; index++)
        dismissed[index] = takes_its_turn(diagnosis, &incidents[index]);
    size_t kept = 0;
    for (size_t index = 0; index < count; index++)
        if (!dismissed[index])
            incidents[kept++] = incidents[index];
    diagnosis->evidence.incidents.count = kept;
    return kept < count;
}

/* The waiting that it causes, and the delay itself where that is rank time. */
static double cost_of(const rs_diagnosis *diagnosis, const rs_incident *incident)
{
    const rs_index *index = diagnosis->job->index;
    uint32_t rank = index->locations[incident->location].rank;
    bool counts = rs_rank_set_position(diagnosis->job->ranks, rank) != RS_NONE &&
                  index->ranks[rank].first_location == incident->location;
    return incident->caused + (counts ? (double)rs_incident_within(incident, diagnosis->job->window) : 0);
}

double rs_ordinary_time(const rs_diagnosis *diagnosis)
{
    double time = diagnosis->rank_time;
    for (size_t index = 0; index < diagnosis->evidence.incidents.count; index++)
        time -= cost_of(diagnosis, &diagnosis->evidence.incidents.items[index]);
    return RS_MAX(time, 0);
}

/* A replay leaves out a thread that makes no MPI call, and keeps the time that the main thread waits for it. */
static uint32_t replayed_location(const rs_diagnosis *diagnosis, const rs_incident *incident)
{
    rs_index *index = diagnosis->job->index;
    rs_track states = rs_track_of(index, incident->location, RS_TRACK_STATES);
    uint64_t sums[RS_SUMS];
    rs_track_total(&states, diagnosis->job->window, sums);
    return sums[RS_ACTIVITY_MPI] > 0 ? incident->location
                                     : index->ranks[index->locations[incident->location].rank].first_location;
}

static void add_outlier(rs_diagnosis *diagnosis, const rs_incident *incident)
{
    uint32_t *rank = RS_ARENA_NEW(&diagnosis->arena, uint32_t, 1);
    *rank = diagnosis->job->index->locations[incident->location].rank;
    rs_finding finding = {
        .kind = RS_FINDING_OUTLIER,
        .ranks = {1, rank},
        .region = incident->region,
        .time = incident->time,
        .show = rs_with_margin(diagnosis, incident->time, 2),
        .cost = cost_of(diagnosis, incident),
        .title = "One slow visit",
        .remedy = {"Without that delay",
                   {.cut = {replayed_location(diagnosis, incident), incident->time, incident->excess}}},
        .advice = "Record again. If it comes back at the same place, look for I/O, allocation or a rare branch; if "
                  "not, the machine was busy.",
    };
    finding.text = RS_WORDS(
        diagnosis, "At %s, rank %u spends %s %s, where %s is typical. That costs %s.",
        rs_label_time(incident->time.from).text, *rank, rs_label_time(incident->typical + incident->excess).text,
        rs_words_place(diagnosis, incident->region), rs_label_time(incident->typical).text,
        rs_words_cost(diagnosis, finding.cost, incident->caused > 0 ? " with the waiting for it" : ""));
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

bool rs_find_outliers(rs_diagnosis *diagnosis, rs_error *error)
{
    rs_incident *incidents = diagnosis->evidence.incidents.items;
    size_t count = diagnosis->evidence.incidents.count;
    for (size_t index = 0; index < count; index++)
        credit_stalls(diagnosis, &incidents[index]);
    for (size_t index = 0; index < count; index++) {
        double cost = cost_of(diagnosis, &incidents[index]);
        size_t costlier = 0;
        for (size_t other = 0; other < count; other++)
            costlier += cost_of(diagnosis, &incidents[other]) > cost;
        if (cost >= OUTLIER_SHARE * diagnosis->rank_time && costlier < MOST_FINDINGS)
            add_outlier(diagnosis, &incidents[index]);
    }
    return true;
}
