#include "reduce/sweep/siblings.h"

enum {
    SHORTEST_WAIT = 20 * RS_MICROSECOND,
    /* The thread that is waited for is busy until this last part of the wait. */
    BARRIER_DIVISOR = 8,
    JOIN_DIVISOR = 32,
    MOST_STATES_BACK = 64,
};

/* When the thread, busy at `last.from`, has come to a barrier or the end of its region. -1 if not by `last.to`. */
static rs_time arrival_within(rs_reader *reader, const rs_openmp_role *roles, uint32_t location, rs_window last)
{
    rs_time arrival = -1;
    rs_time time = last.to;
    for (int back = 0; back < MOST_STATES_BACK; back++) {
        rs_state_row state = rs_reader_state_before(reader, location, time);
        rs_time end = rs_interval_end(&state.interval);
        bool waits = rs_openmp_waits(roles, (uint32_t)state.region);
        if (state.interval.length == 0 || end <= last.from || (waits && state.interval.start <= last.from))
            return -1;
        arrival = waits ? state.interval.start : end < time || end == last.to ? end : arrival;
        if (state.interval.start <= last.from)
            break;
        time = state.interval.start;
    }
    return arrival;
}

rs_sibling rs_awaited_sibling(const rs_index *index, rs_reader *reader, const rs_openmp_role *roles, uint32_t location,
                              const rs_state_row *state)
{
    rs_sibling found = {RS_NONE, -1};
    if (state->interval.length < SHORTEST_WAIT || rs_weight_bucket(state->interval.weight) != RS_ACTIVITY_COMPUTING)
        return found;
    bool at_barrier = rs_openmp_waits(roles, (uint32_t)state->region);
    rs_time end = rs_interval_end(&state->interval);
    rs_window last = {end - state->interval.length / (at_barrier ? BARRIER_DIVISOR : JOIN_DIVISOR), end};
    rs_rank rank = index->ranks[index->locations[location].rank];
    if (!at_barrier && (location != rank.first_location || roles))
        return found;
    for (uint32_t other = rank.first_location; other < rank.first_location + rank.location_count; other++) {
        rs_window extent = rs_index_location(index, other).extent;
        if (other == location || extent.to <= last.from || extent.from > last.to)
            continue;
        rs_time ready = at_barrier ? arrival_within(reader, roles, other, last) : extent.to <= end ? extent.to : -1;
        found = ready > found.ready ? (rs_sibling){other, ready} : found;
    }
    return found;
}
