#include "reduce/patterns/iterations.h"

/* The last iteration has no marker after it, and counts if it has this much of the calls of the one before. */
enum { WHOLE_PERCENT = 75 };

/* It may make one call in so many that the loop has not made before. */
enum { CALLS_A_STRANGER = 16 };

static bool is_marker(const rs_iterations *self, const rs_visit_row *call)
{
    const rs_repeat *repeat = &self->repeat;
    return call->region == repeat->region && call->interval.start >= repeat->marks.from &&
           (repeat->previous == RS_NONE || repeat->previous == self->previous ||
            call->interval.start == repeat->marks.from);
}

/* Time outside any region that leads up to the first call belongs to the iteration, as it does in the later ones. */
static rs_time lead_in(rs_index *index, uint32_t location, const rs_visit_row *first, const rs_repeat *repeat)
{
    rs_cursor states;
    rs_cursor_open(&states, rs_track_of(index, location, RS_TRACK_STATES), first->interval.start - 1);
    const rs_state_row *state = rs_cursor_row(&states);
    if (!state || state->region != RS_REGION_UNNAMED || state->interval.start >= first->interval.start)
        return 0;
    /* Far more than an iteration is the set-up. */
    rs_time period = repeat->regular / (rs_time)repeat->segments;
    return state->interval.length / 2 <= period ? state->interval.length : 0;
}

void rs_iterations_open(rs_iterations *iterations, rs_index *index, uint32_t location, const rs_repeat *repeat,
                        rs_window window)
{
    rs_iterations *self = iterations;
    *self = (rs_iterations){
        .regions = RS_MAP_OF(rs_loop_region),
        .repeat = *repeat,
        .window = {RS_MAX(window.from, repeat->from), window.to},
        .previous = RS_NONE,
        .ended = true,
    };
    rs_calls_open(&self->calls, index, location, self->window.from);
    for (const rs_visit_row *call; self->ended && (call = rs_next_call(&self->calls, self->window));) {
        if (call->interval.start > repeat->marks.to)
            return;
        self->ended = !is_marker(self, call);
        self->previous = (uint32_t)call->region;
        RS_ARRAY_PUSH(self->lead, *call);
    }
    if (self->ended)
        return;
    rs_time start = self->lead.items[0].interval.start - lead_in(index, location, self->lead.items, repeat);
    self->end = self->busy_until = RS_MAX(start, window.from);
}

void rs_iterations_release(rs_iterations *iterations)
{
    rs_map_release(&iterations->regions);
    rs_calls_release(&iterations->calls);
    RS_ARRAY_RELEASE(iterations->lead);
}

/* Gives the oldest call in the lead to the present iteration, and puts the new one in its place. */
static void shift_lead(rs_iterations *self, const rs_visit_row *call)
{
    rs_visit_row *oldest = &self->lead.items[self->oldest];
    rs_loop_region *region = rs_map_insert(&self->regions, (uint64_t)oldest->region);
    if (region->calls++ == 0)
        region->order = self->regions.count - 1;
    self->closer = (uint32_t)oldest->region;
    self->busy_until = RS_MAX(self->busy_until, rs_interval_end(&oldest->interval));
    *oldest = *call;
    self->oldest = (self->oldest + 1) % self->lead.count;
    self->previous = (uint32_t)call->region;
}

/* Reads up to the next marker, which leaves just the next iteration's first calls in the lead. */
static bool read_inner(rs_iterations *self, rs_time *end)
{
    self->length = 0;
    for (const rs_visit_row *call; (call = rs_next_call(&self->calls, self->window));) {
        bool marks = is_marker(self, call);
        shift_lead(self, call);
        self->length++;
        if (marks) {
            /* A call that is still open, such as a function that holds several iterations, ends none. */
            *end = RS_MIN(self->busy_until, self->lead.items[self->oldest].interval.start);
            return true;
        }
    }
    return false;
}

/* Reads on while the calls are the loop's, up to the one that closed the iteration before. */
static bool read_last(rs_iterations *self, rs_time *end)
{
    uint64_t count = self->lead.count;
    *end = self->end;
    for (size_t index = 0; index < self->lead.count; index++)
        *end = RS_MAX(*end, rs_interval_end(&self->lead.items[index].interval));
    uint64_t strangers = 0;
    while (count < 2 * self->length && (count + strangers < self->length || self->previous != self->closer)) {
        const rs_visit_row *call = rs_next_call(&self->calls, self->window);
        if (!call || is_marker(self, call))
            break;
        self->previous = (uint32_t)call->region;
        if (rs_map_find(&self->regions, (uint64_t)call->region)) {
            *end = RS_MAX(*end, rs_interval_end(&call->interval));
            count++;
        } else if (++strangers > self->length / CALLS_A_STRANGER) {
            break;
        }
    }
    return self->count > 0 && 100 * count >= WHOLE_PERCENT * self->length;
}

bool rs_iterations_next(rs_iterations *iterations, rs_window *time)
{
    rs_iterations *self = iterations;
    if (self->ended)
        return false;
    const rs_visit_row *marker = &self->lead.items[(self->oldest + self->lead.count - 1) % self->lead.count];
    self->ended = marker->interval.start >= self->repeat.marks.to;
    rs_time end;
    if (!(self->ended ? read_last(self, &end) : read_inner(self, &end)))
        return false;
    *time = (rs_window){self->end, RS_CLAMP(end, self->end, self->window.to)};
    self->end = time->to;
    self->count++;
    self->counted += !self->ended;
    return true;
}
