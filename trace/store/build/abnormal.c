/* Finds the states that last far longer than their like, so that no picture averages them away.
 *
 * A state's own time is its length less the waiting in it: the delay is abnormal, and not its victims. States are alike
 * when they are in the same region and the same region follows, which tells apart the pieces of one routine. */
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
};

/* Below this, an excess is a cache miss or an interrupt. */
static const rs_time LEAST_EXCESS = 5 * RS_MICROSECOND;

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

void rs_lengths_conclude(rs_lengths *lengths)
{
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

/* How often a location has been abnormal in one class. */
typedef struct habit {
    uint64_t count;
    double total;
} habit;

/* A rank that is always slow must not fill the list. Once it has a habit, only what is far worse than that counts. */
static bool is_news(habit *known, rs_time own)
{
    bool news = known->count < HABIT_STATES || (double)own > FACTOR * known->total / (double)known->count;
    known->count++;
    known->total += (double)own;
    return news;
}

static bool is_abnormal(const rs_builder *builder, const measured *found)
{
    return found->own > builder->lengths->threshold[found->class] &&
           rs_weight_bucket(found->state.interval.weight) != RS_ACTIVITY_GAP &&
           builder->regions[found->state.region].role == RS_MPI_OTHER;
}

void rs_stage_find_abnormal(rs_worker *worker, int64_t first, int64_t end)
{
    rs_builder *builder = worker->builder;
    rs_map habits = RS_MAP_OF(habit);
    for (int64_t location = first; location < end && !rs_builder_stopped(builder); location++) {
        walk states;
        begin_walk(&states, builder->index, (uint32_t)location);
        for (measured found; next_state(&states, &found);) {
            if (!is_abnormal(builder, &found) || !is_news(rs_map_insert(&habits, found.class), found.own))
                continue;
            rs_time typical = builder->lengths->typical[found.class];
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
        rs_map_release(&habits);
    }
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
