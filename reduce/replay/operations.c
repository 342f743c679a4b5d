#include "reduce/replay/operations.h"

#include <string.h>

static const rs_track_kind ending_kinds[RS_ENDING_TRACKS] = {RS_TRACK_RECEIVED, RS_TRACK_COLLECTIVES, RS_TRACK_SETUPS};

static rs_beat beat_of(const rs_script *script, rs_time time, bool opening)
{
    return 2 * RS_MAX(time - script->window.from, 0) + opening;
}

static bool is_within(const rs_script *script, rs_time time)
{
    return time >= script->window.from && time <= script->window.to;
}

static void schedule(rs_operation_queue *queue, rs_beat beat, const rs_replayed *operation)
{
    if (queue->free_slots.count == 0) {
        RS_ARRAY_PUSH(queue->free_slots, (uint32_t)queue->slots.count);
        RS_ARRAY_PUSH(queue->slots, *operation);
    }
    uint32_t slot = queue->free_slots.items[--queue->free_slots.count];
    queue->slots.items[slot] = *operation;
    rs_agenda_add(&queue->agenda, (rs_turn){beat, slot});
}

static rs_replayed message_of(const rs_script *script, rs_step_code code, const rs_message_row *row)
{
    rs_time other_end = code == RS_STEP_SEND ? row->time + row->flight : row->time - row->flight;
    return (rs_replayed){
        .step = {code, {0, (uint64_t)row->peer, (uint32_t)row->tag, (uint64_t)row->communicator, (uint64_t)row->bytes}},
        .spans = row->pending > 0,
        .precedence = other_end,
        .dropped = !is_within(script, other_end) || script->actor_of[row->peer] == RS_NONE,
    };
}

/* Score-P counts what a member gives once for every member that gets it. */
static uint64_t bytes_given(const rs_script *script, const rs_collective_row *row)
{
    const rs_mpi_function *function = script->regions[row->region].function;
    if (!function || row->communicator < 0 || strcmp(rs_index_summary(script->index)->format, "otf2") != 0 ||
        !(strcasestr(function->name, "allreduce") || strcasestr(function->name, "bcast") ||
          strcasestr(function->name, "allgather")))
        return (uint64_t)row->bytes;
    uint32_t size = RS_MAX(rs_index_communicator(script->index, (uint32_t)row->communicator).size, 1);
    return (uint64_t)(row->bytes % size == 0 ? row->bytes / size : row->bytes);
}

static rs_time start_of(rs_track_kind kind, const void *row)
{
    const rs_message_row *message = row;
    const rs_collective_row *collective = row;
    return kind == RS_TRACK_RECEIVED ? message->time - message->pending : collective->time - collective->lead;
}

static void schedule_row(rs_operation_queue *queue, rs_track_kind kind, const void *row)
{
    const rs_script *script = queue->script;
    rs_time start = start_of(kind, row);
    if (kind == RS_TRACK_RECEIVED) {
        rs_replayed receive = message_of(script, RS_STEP_RECEIVE, row);
        receive.end = beat_of(script, *(const rs_time *)row, false);
        schedule(queue, beat_of(script, start, receive.spans), &receive);
        return;
    }
    const rs_collective_row *meeting = row;
    schedule(queue, beat_of(script, start, true),
             &(rs_replayed){
                 .step = {RS_STEP_MEET,
                          {0, (uint64_t)(meeting->root + 1), (uint64_t)meeting->kind, (uint64_t)meeting->communicator,
                           bytes_given(script, meeting), (uint64_t)meeting->region,
                           2 * (uint64_t)meeting->instance + (kind == RS_TRACK_SETUPS)}},
                 .spans = meeting->pending > 0,
                 .precedence = meeting->instance,
                 .dropped = meeting->kind == RS_COLLECTIVE_NEIGHBOURS,
                 .end = beat_of(script, start + meeting->pending, true)});
}

/* A row is read when the one so many before it is due. One that begins before that is `early`. */
static void read_track(rs_operation_queue *queue, size_t number, rs_time until, bool early)
{
    rs_ending_track *track = &queue->tracks[number];
    for (const rs_time *row = rs_cursor_row(&track->rows); row && *row <= queue->script->window.to;
         row = rs_cursor_next(&track->rows)) {
        rs_time *due = &track->latest[track->taken % RS_ROWS_AHEAD];
        bool follows = track->taken >= RS_ROWS_AHEAD;
        if (follows && *due > until)
            return;
        if ((follows && start_of(ending_kinds[number], row) < *due) == early)
            schedule_row(queue, ending_kinds[number], row);
        *due = *row;
        track->taken++;
    }
}

void rs_operation_queue_open(rs_operation_queue *queue, const rs_script *script, uint32_t location)
{
    queue->script = script;
    queue->agenda.count = queue->slots.count = queue->free_slots.count = 0;
    queue->requests = RS_STEP_FIRST_REQUEST;
    rs_cursor_open(&queue->sent, rs_track_of(script->index, location, RS_TRACK_SENT), script->window.from);
    for (size_t number = 0; number < RS_ENDING_TRACKS; number++) {
        rs_track track = rs_track_of(script->index, location, ending_kinds[number]);
        for (int early = track.rows > RS_ROWS_AHEAD; early >= 0; early--) {
            queue->tracks[number].taken = 0;
            rs_cursor_open(&queue->tracks[number].rows, track, script->window.from);
            read_track(queue, number, early ? INT64_MAX : INT64_MIN, early);
        }
    }
}

/* Nothing waits for what ends after the window. */
static void begin(rs_operation_queue *queue, rs_replayed *begun)
{
    const rs_script *script = queue->script;
    if (!begun->spans || begun->dropped)
        return;
    bool ends = begun->end <= beat_of(script, script->window.to, true);
    begun->step.numbers[0] = ends ? queue->requests++ : RS_STEP_UNAWAITED;
    if (ends)
        schedule(queue, begun->end, &(rs_replayed){.step.numbers[0] = begun->step.numbers[0], .is_end = true});
}

bool rs_operation_queue_take(rs_operation_queue *queue, rs_beat horizon, rs_replayed *next, rs_beat *beat)
{
    const rs_script *script = queue->script;
    const rs_message_row *sent = rs_cursor_row(&queue->sent);
    rs_beat sending = sent && sent->time <= script->window.to ? beat_of(script, sent->time, true) : INT64_MAX;
    rs_beat queued;
    for (bool read = true; read;) {
        queued = queue->agenda.count ? queue->agenda.items[0].time : INT64_MAX;
        rs_time until = RS_MIN(RS_MIN(queued, sending), horizon) / 2 + script->window.from;
        read = false;
        for (size_t number = 0; number < RS_ENDING_TRACKS; number++) {
            const rs_ending_track *track = &queue->tracks[number];
            rs_time due = track->latest[track->taken % RS_ROWS_AHEAD];
            uint64_t taken = track->taken;
            if (rs_cursor_row(&track->rows) && due <= until)
                read_track(queue, number, due, false);
            read |= track->taken != taken;
        }
    }
    *beat = RS_MIN(queued, sending);
    if (*beat > horizon)
        return false;
    uint32_t slot;
    if (queued <= sending && rs_agenda_take(&queue->agenda, &slot)) {
        *next = queue->slots.items[slot];
        RS_ARRAY_PUSH(queue->free_slots, slot);
    } else if (sent) {
        *next = message_of(script, RS_STEP_SEND, sent);
        next->end_time = sent->time + sent->pending;
        next->end = beat_of(script, next->end_time, true);
        rs_cursor_next(&queue->sent);
    }
    begin(queue, next);
    return true;
}

void rs_operation_queue_release(rs_operation_queue *queue)
{
    RS_ARRAY_RELEASE(queue->agenda);
    RS_ARRAY_RELEASE(queue->slots);
    RS_ARRAY_RELEASE(queue->free_slots);
}
