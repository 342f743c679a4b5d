/* Finds the states that last far longer than their like, so that no picture averages them away.
 *
 * A state's own time is its length less the waiting in it: the delay is abnormal, and not its victims. States are alike
 * when they are in the same region and the same region follows, which tells apart the pieces of one routine.
 * A state is held against its like in the whole run, and against those just before it on its own location: the second
 * finds a delay late in a run whose steps shrink, or beside a rank that is always slow. */
#include "trace/mpi/functions.h"
#include "trace/store/build/builder.h"
#include "trace/store/track.h"

enum {
    /* Kinds of state share these by hash, which bounds the memory. */
    CLASSES = 1 << 13,
    STEPS_AN_OCTAVE = 4,
    STEPS = 58 * STEPS_AN_OCTAVE, /* up to 18 years */
    /* Abnormal is more than twice as long as all but the longest hundredth of the class. */
    FACTOR = 2,
    TAIL_DIVISOR = 100,
    FEWEST_STATES = 8,
    HABIT_STATES = 512,
    /* Abnormal is also more than half as long again as any of the last 16 to 31 of the class on the location. */
    RECENT_STATES = 16,
};

/* Below this, an excess is a cache miss or an interrupt. */
static const rs_time LEAST_EXCESS = 5 * RS_MICROSECOND;
/* A few states say less than a whole run does. */
static const rs_time LEAST_SUDDEN_EXCESS = 20 * RS_MICROSECOND;

typedef struct rs_lengths {
    _Atomic uint64_t counts[CLASSES][STEPS];
    atomic_bool used[CLASSES];
    rs_time typical[CLASSES];
    rs_time threshold[CLASSES];
} rs_lengths;

/* A logarithmic scale. */
static size_t step_of(rs_time length)
{
    if (length < STEPS_AN_OCTAVE)
        return (size_t)length;
    unsigned shift = rs_bit_width((uint64_t)length / STEPS_AN_OCTAVE) - 1;
    size_t step = shift * STEPS_AN_OCTAVE + (size_t)(length >> shift);
    return RS_MIN(step, STEPS - 1);
}

static rs_time step_start(size_t step)
{
    if (step < STEPS_AN_OCTAVE)
        return (rs_time)step;
    return (rs_time)(STEPS_AN_OCTAVE + step % STEPS_AN_OCTAVE) << (step / STEPS_AN_OCTAVE - 1);
}

typedef struct measured {
    rs_state_row state;
    size_t class;
    rs_time own;
} measured;

typedef struct walk {
    rs_cursor states;
    rs_cursor waits;
} walk;

static void begin_walk(walk *self, rs_index *index, uint32_t location)
{
    rs_cursor_open_at(&self->states, rs_track_of(index, location, RS_TRACK_STATES), 0);
    rs_cursor_open_at(&self->waits, rs_track_of(index, location, RS_TRACK_WAITS), 0);
}

static inline bool next_state(walk *self, measured *found)
{
    const rs_state_row *row = rs_cursor_row(&self->states);
    if (!row)
        return false;
    found->state = *row;
    row = rs_cursor_next(&self->states);
    uint64_t pair = (uint64_t)found->state.region * RS_REGION_LIMIT + (row ? (uint64_t)row->region : 0);
    found->class = (pair * UINT64_C(0x9e3779b97f4a7c15) >> 32) % CLASSES;
    rs_window time = {found->state.interval.start, rs_interval_end(&found->state.interval)};
    found->own = time.to - time.from;
    for (const rs_interval_row *wait = rs_cursor_row(&self->waits); wait && wait->start < time.to;
         wait = rs_cursor_next(&self->waits)) {
        found->own -= rs_window_overlap(time, wait->start, rs_interval_end(wait));
        if (rs_interval_end(wait) > time.to)
            break;
    }
    return true;
}

/* Counts gather in a small table of the thread's own, and reach the shared one when their place is needed. */
enum { PENDING_COUNTS = 1024 };

typedef struct pending_count {
    size_t cell;
    uint64_t count;
} pending_count;

static void publish(rs_lengths *lengths, pending_count *pending)
{
    if (pending->count == 0)
        return;
    atomic_fetch_add_explicit(&lengths->counts[pending->cell / STEPS][pending->cell % STEPS], pending->count,
                              memory_order_relaxed);
    atomic_store_explicit(&lengths->used[pending->cell / STEPS], true, memory_order_relaxed);
    pending->count = 0;
}

rs_lengths *rs_lengths_create(void)
{
    return RS_NEW(rs_lengths, 1);
}

void rs_stage_measure_lengths(rs_worker *worker, int64_t first, int64_t end)
{
    enum { SPREAD = 37 };
    rs_builder *builder = worker->builder;
    pending_count pending[PENDING_COUNTS] = {0};
    for (int64_t location = first; location < end && !rs_builder_stopped(builder); location++) {
        walk states;
        begin_walk(&states, builder->index, (uint32_t)location);
        for (measured found; next_state(&states, &found);) {
            size_t step = step_of(found.own);
            pending_count *place = &pending[(found.class * SPREAD + step) % PENDING_COUNTS];
            if (place->cell != found.class * STEPS + step)
                publish(builder->lengths, place);
            *place = (pending_count){found.class * STEPS + step, place->count + 1};
        }
    }
    for (size_t place = 0; place < PENDING_COUNTS; place++)
        publish(builder->lengths, &pending[place]);
}

/* The step that holds the state at this place, counted from the longest. */
static size_t step_from_top(const rs_lengths *lengths, size_t class, uint64_t place)
{
    size_t step = STEPS - 1;
    for (uint64_t seen = lengths->counts[class][step]; seen <= place; seen += lengths->counts[class][step])
        step--;
    return step;
}

/* Adds the other processes' counts, for the classes that any has used. */
static void pool_counts(rs_lengths *lengths, rs_crew *crew)
{
    enum { CLASSES_A_ROUND = 512 };
    uint64_t *users = RS_NEW(uint64_t, CLASSES);
    for (size_t class = 0; class < CLASSES; class ++)
        users[class] = lengths->used[class];
    rs_crew_sum(crew, users, CLASSES);
    uint64_t *counts = RS_NEW(uint64_t, (size_t)CLASSES_A_ROUND * STEPS);
    for (size_t next = 0; next < CLASSES;) {
        size_t classes[CLASSES_A_ROUND];
        size_t count = 0;
        for (; next < CLASSES && count < CLASSES_A_ROUND; next++) {
            lengths->used[next] = users[next] > 0;
            if (users[next] > 0)
                classes[count++] = next;
        }
        for (size_t cell = 0; cell < count * STEPS; cell++)
            counts[cell] = lengths->counts[classes[cell / STEPS]][cell % STEPS];
        rs_crew_sum(crew, counts, count * STEPS);
        for (size_t cell = 0; cell < count * STEPS; cell++)
            lengths->counts[classes[cell / STEPS]][cell % STEPS] = counts[cell];
    }
    free(counts);
    free(users);
}

void rs_lengths_conclude(rs_lengths *lengths, rs_crew *crew)
{
    if (crew)
        pool_counts(lengths, crew);
    for (size_t class = 0; class < CLASSES; class ++) {
        uint64_t total = 0;
        for (size_t step = 0; lengths->used[class] && step < STEPS; step++)
            total += lengths->counts[class][step];
        lengths->threshold[class] = INT64_MAX;
        if (total < FEWEST_STATES)
            continue;
        size_t median = step_from_top(lengths, class, total / 2);
        rs_time typical = lengths->typical[class] = (step_start(median) + step_start(median + 1)) / 2;
        rs_time usual = step_start(step_from_top(lengths, class, total / TAIL_DIVISOR + 1) + 1);
        lengths->threshold[class] = RS_MAX(FACTOR * usual, typical + LEAST_EXCESS);
    }
}

/* What one location has shown so far of one class. */
typedef struct history {
    int64_t owner; /* the location, counted from 1 */
    uint64_t seen;
    /* Of the last whole block of recent states, and of the one under way. */
    rs_time earlier_mean;
    rs_time earlier_longest;
    rs_time total;
    rs_time longest;
    uint64_t abnormal_count;
    double abnormal_total;
} history;

static void remember(history *known, rs_time own)
{
    known->total += own;
    known->longest = RS_MAX(known->longest, own);
    if (++known->seen % RECENT_STATES != 0)
        return;
    known->earlier_mean = known->total / RECENT_STATES;
    known->earlier_longest = known->longest;
    known->total = known->longest = 0;
}

/* The length that the state is far above, or -1 if it is not abnormal. */
static rs_time exceeded_length(const rs_lengths *lengths, const history *known, const measured *found)
{
    if (found->own > lengths->threshold[found->class])
        return lengths->typical[found->class];
    rs_time recent = RS_MAX(known->earlier_longest, known->longest);
    bool sudden = known->seen >= RECENT_STATES && found->own > recent + RS_MAX(recent / 2, LEAST_SUDDEN_EXCESS);
    return sudden ? known->earlier_mean : -1;
}

/* A rank that is always slow must not fill the list. Once it has a habit, only what is far worse than that counts. */
static bool is_news(history *known, rs_time own)
{
    bool news = known->abnormal_count < HABIT_STATES ||
                (double)own > FACTOR * known->abnormal_total / (double)known->abnormal_count;
    known->abnormal_count++;
    known->abnormal_total += (double)own;
    return news;
}

static bool can_be_abnormal(const rs_builder *builder, const rs_state_row *state)
{
    return rs_weight_bucket(state->interval.weight) != RS_ACTIVITY_GAP &&
           builder->regions[state->region].role == RS_MPI_OTHER;
}

static void judge_location(rs_worker *worker, uint32_t location, history *histories)
{
    const rs_builder *builder = worker->builder;
    walk states;
    begin_walk(&states, builder->index, location);
    /* Where a location is stuck, what follows its last state has no length, so that state's like are unknown. */
    bool stuck = rs_track_of(builder->index, location, RS_TRACK_NEEDS).rows > 0;
    for (measured found; next_state(&states, &found) && (!stuck || rs_cursor_row(&states.states));) {
        history *known = &histories[found.class];
        if (known->owner != location + 1)
            *known = (history){.owner = location + 1};
        rs_time typical = exceeded_length(builder->lengths, known, &found);
        remember(known, found.own);
        if (typical < 0 || !can_be_abnormal(builder, &found.state) || !is_news(known, found.own))
            continue;
        rs_abnormal_row row = {
            .start = found.state.interval.start + builder->index->header->origin,
            .length = found.state.interval.length,
            .location = location,
            .region = found.state.region,
            .excess = found.own - typical,
            .typical = typical,
        };
        rs_worker_emit(worker, RS_STREAM_ABNORMAL, &(rs_ranked_abnormal){0, -row.excess, row});
    }
}

void rs_stage_find_abnormal(rs_worker *worker, int64_t first, int64_t end)
{
    history *histories = RS_NEW(history, CLASSES);
    for (int64_t location = first; location < end && !rs_builder_stopped(worker->builder); location++)
        judge_location(worker, (uint32_t)location, histories);
    free(histories);
}

void rs_stage_keep_abnormal(rs_worker *worker, int64_t first, int64_t end)
{
    rs_merge merge;
    rs_track_writer writer = {.extent = &worker->extent, .kind = RS_TRACK_ABNORMAL};
    const rs_ranked_abnormal *ranked = rs_merge_open(&merge, worker->builder->streams[RS_STREAM_ABNORMAL], first, end);
    for (; ranked && writer.row_count < RS_ABNORMAL_LIMIT; ranked = rs_merge_next(&merge))
        rs_track_writer_add(&writer, &ranked->row);
    worker->builder->header.abnormal = rs_track_writer_finish(&writer);
    rs_track_writer_release(&writer);
    rs_merge_release(&merge);
}
