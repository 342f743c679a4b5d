#include "reduce/sweep/lateness.h"

enum {
    /* After so many waits of the two on others, they count as in step. This keeps a master with many workers linear. */
    MOST_WAITS_BACK = 96,
    /* A reason below this part of the largest is left out. */
    SLIGHT_DIVISOR = 50,
    /* So many states back, a reason of at least this part of the largest is searched for a wait for another thread. */
    MOST_STATES_BACK = 64,
    GOOD_DIVISOR = 4,
};

rs_examiner rs_examiner_for(rs_index *index, rs_window window)
{
    return (rs_examiner){index,
                         rs_reader_create(index),
                         window,
                         rs_region_times_for(index),
                         rs_region_times_for(index),
                         rs_region_times_for(index),
                         rs_openmp_roles(index)};
}

void rs_examiner_release(rs_examiner *examiner)
{
    rs_reader_destroy(&examiner->reader);
    free(examiner->roles);
    rs_region_times_release(&examiner->late);
    rs_region_times_release(&examiner->waiting);
    rs_region_times_release(&examiner->after);
}

/* One location's waits, read backward. */
typedef struct side {
    uint32_t location;
    uint64_t left;    /* how many there are before those passed */
    rs_wait_row next; /* the last of those */
    rs_time next_end; /* INT64_MIN if there is none */
    size_t count;
    rs_wait_row passed[MOST_WAITS_BACK + 1];
} side;

static void look_back(rs_reader *reader, side *one)
{
    one->next = one->left > 0 ? rs_reader_wait(reader, one->location, one->left - 1) : (rs_wait_row){0};
    one->next_end = one->left > 0 ? rs_interval_end(&one->next.interval) : INT64_MIN;
}

static void begin_side(rs_reader *reader, side *one, uint32_t location, uint64_t left)
{
    one->location = location;
    one->left = left;
    one->count = 0;
    look_back(reader, one);
}

static void pass_wait(rs_reader *reader, side *one)
{
    one->passed[one->count++] = one->next;
    one->left--;
    look_back(reader, one);
}

/* Passes the waits of both back to when they were last in step, which is no later than `before`, and returns that. */
static rs_time last_in_step(const rs_examiner *examiner, side *waiting, side *late, rs_time before)
{
    while (true) {
        side *later = late->next_end > waiting->next_end ? late : waiting;
        const side *other = later == late ? waiting : late;
        if (later->next_end <= examiner->window.from)
            return examiner->window.from;
        bool together = later->next_end == other->next_end && later->next.waited_for == other->next.waited_for;
        bool in_step = later->next_end <= before && (later->next.waited_for == other->location || together);
        if (in_step || waiting->count + late->count >= MOST_WAITS_BACK)
            return later->next_end;
        pass_wait(examiner->reader, later);
    }
}

static void read_times(rs_reader *reader, uint32_t location, rs_window window, rs_region_times *times)
{
    rs_region_times_clear(times);
    if (window.from >= window.to)
        return;
    rs_reader_add_states(reader, location, window, times);
    /* The location had not begun, or is a thread that was outside every region. */
    rs_time stateless = window.to - window.from;
    for (size_t index = 0; index < times->regions.count; index++)
        stateless -= times->of[times->regions.items[index]];
    if (stateless > 0)
        rs_region_times_add(times, RS_REGION_UNNAMED, stateless);
}

/* Fills `times` with the location's time by region, without its waiting. Returns the waiting. */
static rs_time measure(rs_reader *reader, const side *one, rs_window window, rs_region_times *times)
{
    read_times(reader, one->location, window, times);
    rs_time waited = 0;
    for (const rs_wait_row *wait = one->passed; wait < one->passed + one->count && window.from < window.to; wait++) {
        rs_time within = rs_window_overlap(window, wait->interval.start, rs_interval_end(&wait->interval));
        rs_region_times_add(times, (uint32_t)wait->region, -within);
        waited += within;
    }
    return waited;
}

static rs_time length_of_waits_ending_in(const rs_examiner *examiner, const side *one, rs_window since)
{
    rs_time length = 0;
    for (const rs_wait_row *wait = one->passed; wait < one->passed + one->count; wait++) {
        rs_time end = RS_MIN(rs_interval_end(&wait->interval), examiner->window.to);
        if (end > since.from && end <= since.to)
            length += rs_window_overlap(examiner->window, wait->interval.start, end);
    }
    return length;
}

static void add_reason(rs_lateness *lateness, rs_reason reason)
{
    if (reason.delay <= 0 || reason.spent <= 0)
        return;
    size_t place = lateness->count;
    lateness->count = RS_MIN(lateness->count + 1, RS_REASON_LIMIT);
    for (; place > 0 && lateness->reasons[place - 1].delay < reason.delay; place--)
        if (place < RS_REASON_LIMIT)
            lateness->reasons[place] = lateness->reasons[place - 1];
    if (place < RS_REASON_LIMIT)
        lateness->reasons[place] = reason;
}

static rs_time delay_in(const rs_examiner *examiner, uint32_t region)
{
    return examiner->late.of[region] - RS_MAX(examiner->waiting.of[region], 0);
}

static rs_time delay_before_waiting(const rs_examiner *examiner, uint32_t region)
{
    return RS_MAX(delay_in(examiner, region) - examiner->after.of[region], 0);
}

/* `waiting` is the late location's, with the delay that it has in excess of the other's. */
static void add_reasons(rs_examiner *examiner, const side *late, rs_reason waiting, rs_lateness *lateness)
{
    const uint32_t *regions = examiner->late.regions.items;
    size_t count = examiner->late.regions.count;
    rs_time before = 0;
    if (waiting.spent > 0) {
        rs_window after = {rs_interval_end(&late->passed[0].interval), lateness->since.to};
        read_times(examiner->reader, late->location, after, &examiner->after);
        for (size_t index = 0; index < count; index++)
            before += delay_before_waiting(examiner, regions[index]);
    }
    rs_time absorbed = RS_MIN(before, waiting.spent);
    waiting.delay = RS_MAX(waiting.delay, 0) + absorbed;
    add_reason(lateness, waiting);
    for (size_t index = 0; index < count; index++) {
        uint32_t region = regions[index];
        rs_time cut = absorbed ? (rs_time)((rs_time_sum)delay_before_waiting(examiner, region) * absorbed / before) : 0;
        add_reason(lateness, (rs_reason){region, delay_in(examiner, region) - cut, examiner->late.of[region] - cut,
                                         late->location});
    }
}

static rs_state_row longest_state(rs_reader *reader, const rs_reason *reason, rs_window since)
{
    rs_state_row longest = {0};
    rs_time time = since.to;
    for (int back = 0; back < MOST_STATES_BACK && time > since.from; back++) {
        rs_state_row state = rs_reader_state_before(reader, reason->location, time);
        if (state.interval.length == 0)
            break;
        rs_time end = rs_interval_end(&state.interval);
        if (state.region == reason->region && end > since.from && state.interval.length > longest.interval.length)
            longest = state;
        time = state.interval.start;
    }
    return longest;
}

/* Adds what the thread did in `last`. Returns false, and adds nothing, if it has too many waits to follow. */
static bool add_sibling(rs_examiner *examiner, uint32_t location, rs_window last, rs_lateness *lateness)
{
    rs_window since = lateness->since;
    side own;
    begin_side(examiner->reader, &own, location, rs_reader_waits_before(examiner->reader, location, since.to));
    while (own.next_end > since.from && own.count < MOST_WAITS_BACK)
        pass_wait(examiner->reader, &own);
    if (own.next_end > since.from)
        return false;
    rs_time waited = measure(examiner->reader, &own, last, &examiner->after);
    rs_time begun = RS_CLAMP(rs_index_location(examiner->index, location).extent.from, since.from, last.from);
    measure(examiner->reader, &own, (rs_window){begun, last.to}, &examiner->late);
    add_reason(lateness, (rs_reason){RS_NONE, waited, length_of_waits_ending_in(examiner, &own, since), location});
    for (size_t index = 0; index < examiner->after.regions.count; index++) {
        uint32_t region = examiner->after.regions.items[index];
        add_reason(lateness, (rs_reason){region, examiner->after.of[region], examiner->late.of[region], location});
    }
    return true;
}

static void follow_threads(rs_examiner *examiner, rs_lateness *lateness)
{
    rs_lateness own = *lateness;
    lateness->count = 0;
    for (rs_reason *reason = own.reasons; reason < own.reasons + own.count; reason++) {
        bool good = reason->region != RS_NONE && reason->delay >= own.reasons->delay / GOOD_DIVISOR;
        rs_state_row state = good ? longest_state(examiner->reader, reason, own.since) : (rs_state_row){0};
        rs_sibling sibling =
            rs_awaited_sibling(examiner->index, examiner->reader, examiner->roles, reason->location, &state);
        rs_time ready = RS_MIN(sibling.ready, own.since.to);
        rs_time part = RS_MIN(reason->delay, ready - RS_MAX(state.interval.start, own.since.from));
        bool passed = sibling.location != RS_NONE && part > 0 &&
                      add_sibling(examiner, sibling.location, (rs_window){ready - part, ready}, lateness);
        part = passed ? part : 0;
        add_reason(lateness, (rs_reason){reason->region, reason->delay - part, reason->spent - part, reason->location});
    }
    *lateness = lateness->count > 0 ? *lateness : own;
}

/* The time before a location's first event counts only as far as it is waited for. */
static rs_time begun_by(const rs_examiner *examiner, uint32_t location, rs_time from, rs_time wait_start)
{
    return RS_MAX(from, RS_MIN(rs_index_location(examiner->index, location).extent.from, wait_start));
}

void rs_examine_wait(rs_examiner *examiner, uint32_t location, uint64_t number, rs_lateness *lateness)
{
    rs_reader *reader = examiner->reader;
    rs_wait_row wait = rs_reader_wait(reader, location, number);
    rs_time start = RS_MAX(wait.interval.start, examiner->window.from);
    rs_time end = RS_MIN(rs_interval_end(&wait.interval), examiner->window.to);
    uint32_t culprit = (uint32_t)wait.waited_for;
    side waiting;
    side late;
    begin_side(reader, &waiting, location, number);
    begin_side(reader, &late, culprit, rs_reader_waits_before(reader, culprit, end));
    rs_time in_step = last_in_step(examiner, &waiting, &late, start);
    rs_window since = {RS_MIN(in_step, end), end};

    rs_window of_late = {begun_by(examiner, culprit, since.from, start), end};
    rs_window of_waiting = {begun_by(examiner, location, since.from, start), start};
    rs_time more_waiting =
        measure(reader, &late, of_late, &examiner->late) - measure(reader, &waiting, of_waiting, &examiner->waiting);
    lateness->since = since;
    lateness->count = 0;
    add_reasons(examiner, &late,
                (rs_reason){RS_NONE, more_waiting, length_of_waits_ending_in(examiner, &late, since), culprit},
                lateness);
    if (lateness->count == 0)
        add_reason(lateness, (rs_reason){RS_REGION_UNNAMED, RS_MAX(end - start, 1), RS_MAX(end - start, 1), culprit});
    else if (rs_has_siblings(examiner->index, culprit))
        follow_threads(examiner, lateness);
    while (lateness->count > 1 &&
           lateness->reasons[lateness->count - 1].delay < lateness->reasons[0].delay / SLIGHT_DIVISOR)
        lateness->count--;
}
