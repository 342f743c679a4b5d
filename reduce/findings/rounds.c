#include "reduce/findings/rounds.h"

#include "trace/store/track.h"

enum {
    MOST_RANKS = 256,
    STATES_OF_ALL = 1 << 19,
    MOST_STATES = 1 << 15,
    FEWEST_ROUNDS = 3,
    STATES_AT_A_TIME = 256,
    MOST_PLACES = 64
};

/* One rank's part of a list. */
typedef struct stretch {
    size_t first;
    size_t count;
} stretch;

static double length_without_incidents(const rs_diagnosis *diagnosis, uint32_t location, rs_window time)
{
    rs_time length = time.to - time.from;
    for (size_t index = 0; index < diagnosis->evidence.incidents.count; index++) {
        const rs_incident *incident = &diagnosis->evidence.incidents.items[index];
        if (incident->location == location)
            length -= RS_MIN(incident->excess, rs_window_overlap(time, incident->time.from, incident->time.to));
    }
    return (double)length;
}

bool rs_round_visits_read(rs_round_visits *visits, const rs_diagnosis *diagnosis, uint32_t rank, uint32_t region,
                          rs_window within, size_t states)
{
    const rs_reduction *job = diagnosis->job;
    uint32_t location = job->index->ranks[rank].first_location;
    rs_cursor rows;
    rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_STATES), within.from);
    bool inside = false;
    bool interrupted = false;
    const rs_state_row *state = rs_cursor_row(&rows);
    for (; state && rs_interval_end(&state->interval) <= within.to; state = rs_cursor_next(&rows)) {
        if (states-- == 0)
            return false;
        rs_window time = {state->interval.start, rs_interval_end(&state->interval)};
        if (state->region == region) {
            if (!interrupted)
                RS_ARRAY_PUSH(*visits, (rs_round_visit){time});
            visits->items[visits->count - 1].time.to = time.to;
            visits->items[visits->count - 1].length += length_without_incidents(diagnosis, location, time);
        }
        interrupted = state->region == RS_REGION_TRACER && (inside || interrupted);
        inside = state->region == region;
    }
    return true;
}

static void choose_ranks(rs_rounds *rounds, uint32_t rank_count, const rs_suspect *suspects, size_t count)
{
    if (rank_count <= MOST_RANKS) {
        for (uint32_t rank = 0; rank < rank_count; rank++)
            RS_ARRAY_PUSH(rounds->ranks, rank);
        return;
    }
    bool *chosen = RS_NEW(bool, rank_count);
    for (size_t index = 0; index < RS_MIN(count, MOST_RANKS / 2); index++)
        chosen[suspects[index].rank] = true;
    for (uint32_t step = 0; step < MOST_RANKS / 2; step++)
        chosen[(uint64_t)step * rank_count / (MOST_RANKS / 2)] = true;
    for (uint32_t rank = 0; rank < rank_count; rank++)
        if (chosen[rank])
            RS_ARRAY_PUSH(rounds->ranks, rank);
    free(chosen);
}

static void take_excesses(rs_rounds *rounds)
{
    rs_round_visit *end = rounds->visits + rounds->ranks.count * rounds->count;
    for (size_t round = 0; round < rounds->count; round++) {
        double mean = 0;
        for (rs_round_visit *visit = rounds->visits + round; visit < end; visit += rounds->count)
            mean += visit->length / (double)rounds->ranks.count;
        for (rs_round_visit *visit = rounds->visits + round; visit < end; visit += rounds->count)
            visit->excess = visit->length - mean;
        rounds->mean_total += mean;
    }
}

/* The window may begin within a round, so each rank starts at its visit that is nearest to the latest first one. */
static void line_up(const rs_round_visits *visits, stretch *parts, size_t rank_count)
{
    rs_time start = 0;
    for (const stretch *part = parts; part < parts + rank_count; part++)
        start = part->count > 0 ? RS_MAX(start, visits->items[part->first].time.from) : start;
    for (stretch *part = parts; part < parts + rank_count; part++) {
        const rs_round_visit *own = part->count > 1 ? &visits->items[part->first] : NULL;
        if (own && llabs(own[1].time.from - start) < llabs(own[0].time.from - start))
            *part = (stretch){part->first + 1, part->count - 1};
    }
}

/* Adds the first rounds `within` to `all`, one round after the other, and returns whether they are all that it has. */
static bool read_rounds(rs_round_visits *all, const rs_rounds *rounds, const rs_diagnosis *diagnosis, uint32_t region,
                        rs_window within, size_t states)
{
    size_t rank_count = rounds->ranks.count;
    rs_round_visits visits = {0};
    stretch *parts = RS_NEW(stretch, rank_count);
    bool whole = true;
    for (size_t place = 0; place < rank_count; place++) {
        size_t first = visits.count;
        whole &= rs_round_visits_read(&visits, diagnosis, rounds->ranks.items[place], region, within, states);
        parts[place] = (stretch){first, visits.count - first};
    }
    line_up(&visits, parts, rank_count);
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (size_t place = 0; place < rank_count; place++) {
        fewest = RS_MIN(fewest, parts[place].count);
        most = RS_MAX(most, parts[place].count);
    }
    bool usable = fewest >= FEWEST_ROUNDS && (!whole || most <= fewest + 1);
    for (size_t round = 0; usable && round < fewest; round++)
        for (size_t place = 0; place < rank_count; place++)
            RS_ARRAY_PUSH(*all, visits.items[parts[place].first + round]);
    free(parts);
    RS_ARRAY_RELEASE(visits);
    return whole;
}

/* The end of the window in which the rank has clearly fewer states than that, so that the others' fit too. */
static rs_window last_stretch(const rs_diagnosis *diagnosis, uint32_t rank, size_t states)
{
    rs_window last = diagnosis->job->window;
    rs_round_visits none = {0};
    while (last.to - last.from > 1 && !rs_round_visits_read(&none, diagnosis, rank, RS_NONE, last, states / 2))
        last.from += (last.to - last.from) / 2;
    return last;
}

rs_rounds rs_rounds_sample(const rs_diagnosis *diagnosis, rs_sampling sampling, uint32_t region,
                           const rs_suspect *suspects, size_t count)
{
    rs_rounds rounds = {sampling};
    choose_ranks(&rounds, rs_index_summary(diagnosis->job->index)->rank_count, suspects, count);
    size_t rank_count = rounds.ranks.count;
    if (rank_count < 2)
        return rounds;
    size_t states = RS_MIN(STATES_OF_ALL / rank_count, MOST_STATES);
    size_t places = sampling == RS_SAMPLE_SPREAD ? RS_MIN(states / STATES_AT_A_TIME, MOST_PLACES) : 1;
    rs_window window =
        sampling == RS_SAMPLE_END ? last_stretch(diagnosis, suspects->rank, states) : diagnosis->job->window;
    rs_time step = (window.to - window.from) / (rs_time)places;
    rs_round_visits all = {0};
    for (size_t place = 0; place < places; place++) {
        rs_time from = window.from + (rs_time)place * step;
        rs_window within = {from, place + 1 < places ? from + step : window.to};
        rounds.whole = read_rounds(&all, &rounds, diagnosis, region, within, states / places) && places == 1;
    }
    if (sampling == RS_SAMPLE_END && !rounds.whole)
        all.count = 0;
    rounds.whole &= window.from == diagnosis->job->window.from;
    rounds.count = all.count / rank_count;
    rounds.visits = RS_NEW(rs_round_visit, all.count);
    for (size_t visit = 0; visit < all.count; visit++)
        rounds.visits[visit % rank_count * rounds.count + visit / rank_count] = all.items[visit];
    RS_ARRAY_RELEASE(all);
    take_excesses(&rounds);
    return rounds;
}

void rs_rounds_release(rs_rounds *rounds)
{
    RS_ARRAY_RELEASE(rounds->ranks);
    free(rounds->visits);
    *rounds = (rs_rounds){0};
}

const rs_round_visit *rs_rounds_of_rank(const rs_rounds *rounds, uint32_t rank)
{
    for (size_t place = 0; place < rounds->ranks.count && rounds->count > 0; place++)
        if (rounds->ranks.items[place] == rank)
            return rounds->visits + place * rounds->count;
    return NULL;
}
