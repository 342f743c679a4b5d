#include "reduce/sweep/steps.h"

#include "base/map.h"
#include "reduce/sweep/sweep.h"
#include "trace/store/track.h"

/* The earliest times of this many steps are kept. A location further behind than that counts as on time. */
enum { REMEMBERED_STEPS = 1 << 20 };

/* In the order in which those of one moment are taken. */
typedef enum action { RECEIVE, JOIN, ENTER_ROOTED, SEND, RECEIVE_AT_ONCE, AWAIT, ACTIONS } action;

typedef struct action_row {
    rs_sweep_key key;
    int64_t action;
    int64_t region;
    int64_t closes; /* 1 for the last of its kind in its call */
    int64_t peer;   /* a location; or for a collective a number that its members share */
    rs_time span;   /* a message's flight, a wait's length, or how long before the key's time a collective began */
} action_row;

typedef struct standing {
    uint64_t step;
    rs_time lateness; /* after the earliest at the step */
    rs_time awaited;  /* how long a receiver waited for the step's message, if that is longer; otherwise 0 */
} standing;

typedef struct in_flight {
    standing sent;
    uint64_t messages;
} in_flight;

typedef struct logical_clock {
    standing last;
    /* Of the receives so far in the call under way: */
    standing needed;
    rs_window wait; /* for a late sender, in that call */
    int64_t waited_for;
    rs_time awaited; /* the longest wait for one of its sends so far */
} logical_clock;

typedef struct earliest {
    uint64_t step;
    rs_time time;
} earliest;

typedef struct numbering {
    const rs_reduction *job;
    rs_step_sink *sink;
    void *context;
    logical_clock *clocks; /* for each location */
    earliest *firsts;      /* by step, modulo REMEMBERED_STEPS */
    rs_map messages;       /* in_flight */
    rs_map joins;          /* earliest: the step and first entry of each collective of the present moment */
} numbering;

static action_row action_of(rs_track_kind kind, const void *row)
{
    const rs_message_row *message = row;
    const rs_collective_row *collective = row;
    if (kind != RS_TRACK_COLLECTIVES) {
        action receive = message->flight > 0 ? RECEIVE : RECEIVE_AT_ONCE;
        return (action_row){.key.time = message->time,
                            .action = kind == RS_TRACK_SENT ? SEND : receive,
                            .peer = message->peer,
                            .span = message->flight};
    }
    if (collective->kind != RS_COLLECTIVE_BARRIER && collective->kind != RS_COLLECTIVE_ALL_TO_ALL)
        return (action_row){.key.time = collective->time - collective->lead, .action = ENTER_ROOTED};
    uint64_t identity = rs_hash_mix((uint64_t)collective->communicator, (uint64_t)collective->instance);
    return (action_row){
        .key.time = collective->time, .action = JOIN, .peer = (int64_t)(identity >> 32), .span = collective->lead};
}

/* The state that holds the time. A message may be received at the very end of its call. */
static const rs_state_row *call_at(rs_cursor *states, rs_time time, bool received)
{
    const rs_state_row *state = rs_cursor_row(states);
    if (!state || time < state->interval.start)
        rs_cursor_open(states, states->track, time - received);
    else
        rs_cursor_skip(states, time - received);
    return rs_cursor_row(states);
}

static void gather_track(const numbering *self, uint32_t location, rs_track_kind kind, rs_gathering *gathering)
{
    rs_window window = self->job->window;
    window.to += window.to == rs_index_summary(self->job->index)->duration;
    rs_cursor states;
    rs_cursor rows;
    rs_cursor_prepare(&states, rs_track_of(self->job->index, location, RS_TRACK_STATES));
    rs_cursor_open(&rows, rs_track_of(self->job->index, location, kind), window.from);
    for (const rs_time *time = rs_cursor_row(&rows); time && *time < window.to;) {
        action_row row = action_of(kind, time);
        row.key.location = location;
        row.key.serial = (int64_t)rs_cursor_number(&rows) * ACTIONS + row.action;
        bool received = kind == RS_TRACK_RECEIVED;
        const rs_state_row *call = call_at(&states, row.key.time - (row.action == JOIN ? row.span : 0), received);
        row.region = call ? call->region : RS_REGION_UNNAMED;
        time = rs_cursor_next(&rows);
        bool in_mpi = call && rs_weight_bucket(call->interval.weight) == RS_ACTIVITY_MPI;
        row.closes = kind == RS_TRACK_COLLECTIVES || !in_mpi || !time || *time >= window.to ||
                     *time >= rs_interval_end(&call->interval) + received;
        rs_gathering_add(gathering, &row);
    }
}

static void gather_waits(const numbering *self, uint32_t location, rs_gathering *gathering)
{
    rs_window window = self->job->window;
    rs_cursor waits;
    rs_cursor_open(&waits, rs_track_of(self->job->index, location, RS_TRACK_WAITS), window.from);
    for (const rs_wait_row *wait = rs_cursor_row(&waits); wait && wait->interval.start < window.to;
         wait = rs_cursor_next(&waits)) {
        rs_time start = RS_MAX(wait->interval.start, window.from);
        action_row row = {.key = {start, location, (int64_t)rs_cursor_number(&waits) * ACTIONS + AWAIT},
                          .action = AWAIT,
                          .peer = wait->waited_for,
                          .span = rs_interval_end(&wait->interval) - start};
        if (rs_weight_bucket(wait->interval.weight) == RS_WAIT_LATE_SENDER)
            rs_gathering_add(gathering, &row);
    }
}

static void gather(void *context, unsigned worker, uint32_t location, rs_gathering *gathering)
{
    gather_track(context, location, RS_TRACK_SENT, gathering);
    gather_track(context, location, RS_TRACK_RECEIVED, gathering);
    gather_track(context, location, RS_TRACK_COLLECTIVES, gathering);
    gather_waits(context, location, gathering);
}

/* The sweep goes forward, so the first to reach a step is the earliest. */
static rs_time lateness_at(numbering *self, uint64_t step, rs_time time)
{
    earliest *first = &self->firsts[step % REMEMBERED_STEPS];
    if (first->step < step)
        *first = (earliest){step, time};
    return first->step == step ? RS_MAX(time - first->time, 0) : 0;
}

static standing standing_at(numbering *self, uint64_t step, rs_time time, rs_time awaited)
{
    rs_time lateness = lateness_at(self, step, time);
    return (standing){step, lateness, awaited > lateness ? awaited : 0};
}

static bool take_step(numbering *self, const action_row *row, rs_step step, rs_error *error)
{
    logical_clock *clock = &self->clocks[row->key.location];
    rs_time inherited = RS_MAX(clock->last.lateness, clock->needed.lateness);
    /* A wait that is handed on excuses the next wait, but no lateness against peers, who may have had it too. */
    rs_time excused = RS_MAX(inherited, RS_MAX(clock->last.awaited, clock->needed.awaited));
    standing now = standing_at(self, step.number, step.time, RS_MAX(clock->awaited, clock->needed.awaited));
    step.location = (uint32_t)row->key.location;
    step.region = (uint32_t)row->region;
    step.lateness = RS_MAX(now.lateness, now.awaited);
    step.added = RS_MAX(RS_MAX(now.lateness - inherited, now.awaited - excused), 0);
    *clock = (logical_clock){.last = now};
    return self->sink(self->context, &step, error);
}

static uint64_t message_key(int64_t sender, int64_t receiver, rs_time sent)
{
    return rs_hash_mix(rs_hash_mix(rs_hash_mix(0, (uint64_t)sender), (uint64_t)receiver), (uint64_t)sent);
}

static bool take_wait(numbering *self, const action_row *row, rs_error *error)
{
    logical_clock *clock = &self->clocks[row->key.location];
    clock->wait = (rs_window){row->key.time, row->key.time + row->span};
    clock->waited_for = row->peer;
    return true;
}

/* How long the receiver has been waiting for a send. */
static rs_time waiting_for(const numbering *self, const action_row *send)
{
    if ((uint64_t)send->peer >= rs_index_summary(self->job->index)->location_count)
        return 0;
    const logical_clock *receiver = &self->clocks[send->peer];
    return receiver->waited_for == send->key.location ? rs_window_overlap(receiver->wait, 0, send->key.time) : 0;
}

static bool take_send(numbering *self, const action_row *row, rs_error *error)
{
    logical_clock *clock = &self->clocks[row->key.location];
    uint64_t number = clock->last.step + 1;
    rs_time awaited = waiting_for(self, row);
    clock->awaited = RS_MAX(clock->awaited, awaited);
    /* A message that wrong clocks send backward was received without waiting for this. */
    if (row->span >= 0 && row->key.time + row->span <= self->job->window.to) {
        in_flight *message = rs_map_insert(&self->messages, message_key(row->key.location, row->peer, row->key.time));
        *message = (in_flight){standing_at(self, number, row->key.time, awaited), message->messages + 1};
    }
    return !row->closes ||
           take_step(self, row, (rs_step){.kind = RS_STEP_SEND, .number = number, .time = row->key.time}, error);
}

static bool take_receive(numbering *self, const action_row *row, rs_error *error)
{
    logical_clock *clock = &self->clocks[row->key.location];
    uint64_t key = message_key(row->peer, row->key.location, row->key.time - row->span);
    in_flight *message = rs_map_find(&self->messages, key);
    if (message) {
        clock->needed.lateness = RS_MAX(clock->needed.lateness, message->sent.lateness);
        clock->needed.step = RS_MAX(clock->needed.step, message->sent.step);
        clock->needed.awaited = RS_MAX(clock->needed.awaited, message->sent.awaited);
        if (--message->messages == 0)
            rs_map_remove(&self->messages, key);
    }
    uint64_t number = RS_MAX(clock->last.step, clock->needed.step) + 1;
    return !row->closes ||
           take_step(self, row, (rs_step){.kind = RS_STEP_RECEIVE, .number = number, .time = row->key.time}, error);
}

static void align_members(numbering *self, const action_row *rows, size_t count)
{
    for (const action_row *row = rows; row < rows + count; row++) {
        if (row->action != JOIN)
            continue;
        earliest *join = rs_map_insert(&self->joins, (uint64_t)row->peer);
        rs_time entered = row->key.time - row->span;
        join->time = join->step ? RS_MIN(join->time, entered) : entered;
        join->step = RS_MAX(join->step, self->clocks[row->key.location].last.step + 1);
    }
}

static bool take_collective(numbering *self, const action_row *row, rs_error *error)
{
    logical_clock *clock = &self->clocks[row->key.location];
    rs_step step = {.kind = RS_STEP_COLLECTIVE, .number = clock->last.step + 1, .time = row->key.time - row->span};
    if (row->action == ENTER_ROOTED)
        return take_step(self, row, step, error);
    const earliest *join = rs_map_find(&self->joins, (uint64_t)row->peer);
    step.number = RS_MAX(step.number, join->step);
    lateness_at(self, step.number, join->time);
    bool taken = take_step(self, row, step, error);
    /* All leave as late as the last one came, so none stays behind the others. */
    clock->last.lateness = 0;
    return taken;
}

static bool visit(void *context, const void *moment, size_t count, rs_error *error)
{
    static bool (*const takers[ACTIONS])(numbering *, const action_row *, rs_error *) = {
        take_receive, take_collective, take_collective, take_send, take_receive, take_wait};
    numbering *self = context;
    const action_row *rows = moment;
    for (action turn = 0; turn < ACTIONS; turn++) {
        if (turn == JOIN)
            align_members(self, rows, count);
        for (const action_row *row = rows; row < rows + count; row++)
            if (row->action == turn && !takers[turn](self, row, error))
                return false;
    }
    if (self->joins.count > 0)
        rs_map_release(&self->joins);
    return true;
}

bool rs_number_steps(const rs_reduction *job, rs_step_sink *sink, void *context, rs_error *error)
{
    numbering self = {
        .job = job,
        .sink = sink,
        .context = context,
        .clocks = RS_NEW(logical_clock, rs_index_summary(job->index)->location_count),
        .firsts = RS_NEW(earliest, REMEMBERED_STEPS),
        .messages = RS_MAP_OF(in_flight),
        .joins = RS_MAP_OF(earliest),
    };
    bool done = rs_sweep_run(&(rs_sweep){job, false, RS_COLUMNS_OF(action_row), gather, visit, &self}, error);
    rs_map_release(&self.messages);
    rs_map_release(&self.joins);
    free(self.firsts);
    free(self.clocks);
    return done;
}
