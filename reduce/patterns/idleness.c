#include "reduce/patterns/idleness.h"

#include "reduce/calls.h"

/* A thread's states, with the calls that they are in. */
typedef struct thread_reader {
    rs_cursor states;
    rs_calls calls;
} thread_reader;

typedef struct measurement {
    const rs_reduction *job;
    const rs_openmp_role *roles;
    rs_window window;
    rs_team team;
    rs_map *by_region;
    thread_reader main;
} measurement;

static void open_reader(thread_reader *reader, const measurement *self, uint32_t location)
{
    rs_cursor_open(&reader->states, rs_track_of(self->job->index, location, RS_TRACK_STATES), self->window.from);
    rs_calls_open(&reader->calls, self->job->index, location, self->window.from);
}

/* The innermost parallel region at that time, or RS_NONE. */
static uint32_t parallel_region(thread_reader *reader, const rs_openmp_role *roles, rs_time time)
{
    while (rs_calls_enter(&reader->calls, time))
        continue;
    for (uint32_t depth = reader->calls.depth; depth-- > 0;)
        if (roles[reader->calls.stack[depth].visit.region] == RS_OPENMP_PARALLEL)
            return (uint32_t)reader->calls.stack[depth].visit.region;
    return RS_NONE;
}

/* Shares a thread's idle time out by what the main thread did. `parallel` is the thread's own region, if it has one. */
static void charge(measurement *self, rs_window time, bool barrier, uint32_t parallel)
{
    time = (rs_window){RS_MAX(time.from, self->window.from), RS_MIN(time.to, self->window.to)};
    if (time.from >= time.to)
        return;
    rs_cursor_skip(&self->main.states, time.from);
    for (const rs_state_row *state = rs_cursor_row(&self->main.states); state && state->interval.start < time.to;
         state = rs_cursor_next(&self->main.states)) {
        rs_time end = rs_interval_end(&state->interval);
        rs_time length = rs_window_overlap(time, state->interval.start, end);
        rs_activity activity = (rs_activity)rs_weight_bucket(state->interval.weight);
        uint32_t region = parallel;
        if (region == RS_NONE)
            region = parallel_region(&self->main, self->roles, RS_MAX(time.from, state->interval.start));
        if (region == RS_NONE)
            region = (uint32_t)state->region;
        /* While recording is off, nothing is known of the other threads. */
        if (activity != RS_ACTIVITY_GAP && rs_filter_keeps_region(self->job->filter, region)) {
            rs_idleness idle = {barrier ? 0 : length, barrier ? length : 0,
                                activity == RS_ACTIVITY_COMPUTING ? 0 : length};
            rs_idleness_add(&self->team.idle, &idle);
            rs_idleness_add(rs_map_insert(self->by_region, region), &idle);
        }
        if (end > time.to)
            break;
    }
}

/* A runtime tells a worker that its region has ended only when the next begins, so its last barrier has no end in the
 * trace. Returns the end of the main thread's visit to that region, or `time` if it is in none such. */
static rs_time last_barrier_end(measurement *self, uint32_t region, rs_time time)
{
    const rs_calls *calls = &self->main.calls;
    if (region == RS_NONE || parallel_region(&self->main, self->roles, time) != region)
        return time;
    uint32_t depth = calls->depth - 1;
    while (calls->stack[depth].visit.region != region)
        depth--;
    return RS_MAX(rs_interval_end(&calls->stack[depth].visit.interval), time);
}

static void measure_thread(measurement *self, uint32_t main_location, uint32_t location)
{
    thread_reader own;
    open_reader(&own, self, location);
    open_reader(&self->main, self, main_location);
    rs_time busy_until = self->window.from;
    for (const rs_state_row *state = rs_cursor_row(&own.states); state && state->interval.start < self->window.to;
         state = rs_cursor_next(&own.states)) {
        rs_window time = {state->interval.start, rs_interval_end(&state->interval)};
        if (self->roles[state->region] == RS_OPENMP_IDLE)
            continue;
        charge(self, (rs_window){busy_until, time.from}, false, RS_NONE);
        if (self->roles[state->region] == RS_OPENMP_BARRIER)
            charge(self, time, true, parallel_region(&own, self->roles, RS_MAX(time.from, self->window.from)));
        busy_until = time.to;
    }
    rs_time released = busy_until;
    if (busy_until > self->window.from && busy_until == rs_index_location(self->job->index, location).extent.to) {
        uint32_t region = parallel_region(&own, self->roles, busy_until - 1);
        released = last_barrier_end(self, region, busy_until);
        charge(self, (rs_window){busy_until, released}, true, region);
    }
    charge(self, (rs_window){released, self->window.to}, false, RS_NONE);
    rs_calls_release(&own.calls);
    rs_calls_release(&self->main.calls);
    self->team.threads++;
}

/* Device streams and a program's other threads never do. */
static bool runs_openmp(rs_index *index, const rs_openmp_role *roles, uint32_t location)
{
    rs_cursor states;
    rs_cursor_open_at(&states, rs_track_of(index, location, RS_TRACK_STATES), 0);
    const rs_state_row *state = rs_cursor_row(&states);
    while (state && roles[state->region] == RS_OPENMP_NONE)
        state = rs_cursor_next(&states);
    return state != NULL;
}

rs_team rs_team_measure(const rs_reduction *job, const rs_openmp_role *roles, uint32_t rank, rs_map *by_region)
{
    uint32_t first = job->index->ranks[rank].first_location;
    measurement self = {.job = job, .roles = roles, .window = job->window, .by_region = by_region};
    for (uint32_t thread = 1; thread < job->index->ranks[rank].location_count; thread++)
        if (runs_openmp(job->index, roles, first + thread))
            measure_thread(&self, first, first + thread);
    if (self.team.threads > 0)
        measure_thread(&self, first, first);
    else
        self.team.threads = 1;

    rs_track states = rs_track_of(job->index, first, RS_TRACK_STATES);
    uint64_t sums[RS_SUMS];
    rs_track_total(&states, job->window, sums);
    self.team.computing = (rs_time)sums[RS_ACTIVITY_COMPUTING];
    return self.team;
}
