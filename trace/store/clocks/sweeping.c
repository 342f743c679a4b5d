/* Recorded times say nothing of the causal order here, so the sweep goes by demand: a rank that needs another's point
 * first takes that rank up to it. The ranks that wait are a stack, and one that is needed while on it closes a cycle.
 */
#include "trace/store/clocks/points.h"

enum {
    /* A shift fades by one part in so many of the time that passes: a little faster than a bad clock drifts. */
    FADING = 500,
    /* A rise of this size is a step. */
    STEP_NS = 50000,
    HOLD_A_STEP = 1000,
    SLACKS_A_STEP = 4,
    CYCLE_STEPS_A_POINT = 64,
    STEPS_BETWEEN_CHECKS = 1 << 16,
};

typedef struct runner {
    uint64_t next; /* the first point without its shift */
    rs_time fades_from;
    rs_time raised_to;
    uint32_t depth; /* its place on the stack, from 1; or 0 */
} runner;

/* A rank is to pass all its points up to a time. */
typedef struct errand {
    uint32_t rank;
    rs_time until;
} errand;

typedef struct sweep {
    rs_testimony *testimony;
    const rs_clock_maps *maps;
    rs_clock_point *points;
    runner *runners;
    errand *stack;
    uint32_t depth;
    int64_t cycle_steps_left;
} sweep;

static bool is_done(const sweep *self, errand asked)
{
    uint64_t next = self->runners[asked.rank].next;
    return next == self->maps->first_points[asked.rank + 1] || self->points[next].time > asked.until;
}

/* Of a point that has been passed. */
static rs_time shifted_time(const sweep *self, errand done)
{
    uint64_t after = rs_clock_maps_search(self->maps, done.rank, done.until, self->runners[done.rank].next);
    return done.until + self->points[after - 1].shift;
}

static rs_barrier *barrier_of(const sweep *self, const rs_clock_point *point)
{
    return (rs_barrier *)self->testimony->barriers.items + point->barrier;
}

/* Finds the earliest time that the point may have. If that is not known yet, returns false and what is needed. */
static bool find_earliest(const sweep *self, const rs_clock_point *point, rs_time *earliest, errand *needed)
{
    *earliest = point->time;
    if (point->abandoned || point->kind == RS_POINT_SEND || point->kind == RS_POINT_ENTRY)
        return true;
    if (point->kind == RS_POINT_RECEIVE) {
        *needed = (errand){point->partner, point->partner_time};
        if (!is_done(self, *needed))
            return false;
        *earliest = shifted_time(self, *needed) + point->margin;
        return true;
    }
    rs_barrier *barrier = barrier_of(self, point);
    for (; barrier->awaited_member < barrier->end_member; barrier->awaited_member++) {
        const rs_barrier_member *member =
            (const rs_barrier_member *)self->testimony->members.items + barrier->awaited_member;
        *needed = (errand){member->rank, rs_clock_line_apply(&self->maps->lines[member->rank], member->entered)};
        if (!is_done(self, *needed))
            return false;
        rs_time entered = shifted_time(self, *needed);
        barrier->last_entry = RS_MAX(barrier->last_entry, entered);
    }
    *earliest = barrier->last_entry;
    return true;
}

static rs_time faded_shift(const runner *own, rs_time time)
{
    return RS_MAX(own->raised_to - RS_MAX(time - own->fades_from, 0) / FADING, 0);
}

/* A clock that steps stays wrong, so its shift is held. A rank that the step reaches by a message that was in order
 * takes the sender's whole shift: taking only what it must would use up the slack between the two. */
static void raise_shift(runner *own, rs_clock_point *point, rs_time needed)
{
    rs_time rise = needed - point->shift;
    rs_time slack = point->kind == RS_POINT_RECEIVE ? point->time - point->partner_time - point->margin : 0;
    rs_time hold = rise >= STEP_NS ? RS_MIN(rise, RS_TIME_LIMIT / HOLD_A_STEP) * HOLD_A_STEP : 0;
    if (rise >= STEP_NS && slack > 0 && slack < rise / SLACKS_A_STEP)
        needed += slack;
    own->raised_to = point->shift = RS_MIN(needed, RS_TIME_LIMIT - point->time);
    own->fades_from = RS_MAX(own->fades_from, point->time + hold);
}

static void pass(sweep *self, runner *own, rs_time earliest)
{
    rs_clock_point *point = &self->points[own->next++];
    point->shift = faded_shift(own, point->time);
    if (earliest - point->time > point->shift)
        raise_shift(own, point, earliest - point->time);
    if (point->kind == RS_POINT_EXIT && !point->abandoned) {
        rs_barrier *barrier = barrier_of(self, point);
        barrier->first_exit = RS_MIN(barrier->first_exit, point->time + point->shift);
    }
}

static void push(sweep *self, errand asked)
{
    self->stack[self->depth++] = asked;
    self->runners[asked.rank].depth = self->depth;
}

static void pop(sweep *self)
{
    self->runners[self->stack[--self->depth].rank].depth = 0;
}

static rs_clock_point *point_at(const sweep *self, uint32_t place)
{
    return &self->points[self->runners[self->stack[place].rank].next];
}

/* No times satisfy a cycle. The dependency in it that is furthest backward is the likeliest to be a wrong match. The
 * search for it is rationed, since a trace can be made of long cycles. */
static void break_cycle(sweep *self, errand needed)
{
    uint32_t first = self->runners[needed.rank].depth - 1;
    uint32_t worst = self->depth - 1;
    rs_time least_flight = point_at(self, worst)->time - needed.until;
    self->cycle_steps_left -= self->depth - first;
    for (uint32_t place = first; self->cycle_steps_left >= 0 && place + 1 < self->depth; place++) {
        rs_time flight = point_at(self, place)->time - self->stack[place + 1].until;
        if (flight < least_flight) {
            least_flight = flight;
            worst = place;
        }
    }
    point_at(self, worst)->abandoned = true;
    while (self->depth > worst + 1)
        pop(self);
}

static void step(sweep *self)
{
    errand top = self->stack[self->depth - 1];
    runner *own = &self->runners[top.rank];
    rs_time earliest;
    errand needed;
    if (is_done(self, top))
        pop(self);
    else if (find_earliest(self, &self->points[own->next], &earliest, &needed))
        pass(self, own, earliest);
    else if (self->runners[needed.rank].depth == 0)
        push(self, needed);
    else
        break_cycle(self, needed);
}

void rs_points_sweep(rs_testimony *testimony, rs_clock_maps *maps)
{
    sweep self = {
        .testimony = testimony,
        .maps = maps,
        .points = maps->points.items,
        .runners = RS_NEW(runner, maps->rank_count),
        .stack = RS_NEW(errand, maps->rank_count),
        .cycle_steps_left = (int64_t)maps->points.count * CYCLE_STEPS_A_POINT,
    };
    for (uint32_t rank = 0; rank < maps->rank_count; rank++)
        self.runners[rank] = (runner){.next = maps->first_points[rank], .fades_from = -RS_TIME_LIMIT};
    uint32_t rank = 0;
    for (uint64_t steps = 0; self.depth > 0 || rank < maps->rank_count; steps++) {
        if (steps % STEPS_BETWEEN_CHECKS == 0 && rs_builder_stopped(testimony->builder))
            break;
        if (self.depth == 0)
            push(&self, (errand){rank++, INT64_MAX});
        step(&self);
    }
    free(self.stack);
    free(self.runners);
}
