#include "reduce/findings/rounds.h"

#include <string.h>

#include "trace/store/track.h"

enum { MOST_RANKS = 256, STATES_OF_ALL = 1 << 19, FEWEST_ROUNDS = 3 };

typedef RS_ARRAY(rs_round_visit) visit_list;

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

/* Appends the visits among so many states, and returns whether they are all that the rank has in the window. */
static bool read_visits(visit_list *visits, const rs_diagnosis *diagnosis, uint32_t rank, uint32_t region,
                        size_t states)
{
    const rs_reduction *job = diagnosis->job;
    uint32_t location = job->index->ranks[rank].first_location;
    rs_cursor rows;
    rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_STATES), job->window.from);
    const rs_state_row *state = rs_cursor_row(&rows);
    for (; state && rs_interval_end(&state->interval) <= job->window.to; state = rs_cursor_next(&rows)) {
        if (states-- == 0)
            return false;
        rs_window time = {state->interval.start, rs_interval_end(&state->interval)};
        if (state->region == region && time.from >= job->window.from)
            RS_ARRAY_PUSH(*visits, (rs_round_visit){time, length_without_incidents(diagnosis, location, time)});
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

rs_rounds rs_rounds_sample(const rs_diagnosis *diagnosis, uint32_t region, const rs_suspect *suspects, size_t count)
{
    rs_rounds rounds = {.whole = true};
    choose_ranks(&rounds, rs_index_summary(diagnosis->job->index)->rank_count, suspects, count);
    size_t rank_count = rounds.ranks.count;
    visit_list visits = {0};
    size_t *firsts = RS_NEW(size_t, rank_count);
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (size_t place = 0; place < rank_count && fewest >= FEWEST_ROUNDS; place++) {
        firsts[place] = visits.count;
        rounds.whole &= read_visits(&visits, diagnosis, rounds.ranks.items[place], region, STATES_OF_ALL / rank_count);
        fewest = RS_MIN(fewest, visits.count - firsts[place]);
        most = RS_MAX(most, visits.count - firsts[place]);
    }
    rounds.visits = visits.items;
    rounds.count = rank_count > 1 && fewest >= FEWEST_ROUNDS && (!rounds.whole || most == fewest) ? fewest : 0;
    for (size_t place = 0; place < rank_count && rounds.count > 0; place++)
        memmove(rounds.visits + place * fewest, rounds.visits + firsts[place], fewest * sizeof *rounds.visits);
    free(firsts);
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
