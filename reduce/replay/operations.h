/* One location's messages and collectives, as they begin and end in order of time. */
#pragma once

#include "reduce/replay/agenda.h"
#include "reduce/replay/script.h"
#include "trace/store/track.h"

/* Twice a time from the window's start, and one more for what belongs to a call that begins then and not to one that
 * ends then. */
typedef int64_t rs_beat;

typedef struct rs_replayed {
    rs_step step;       /* its request is set only if `spans` */
    bool is_end;        /* it began earlier */
    bool spans;         /* another call ends it */
    bool dropped;       /* its other side is outside the window or the ranks, or it is not modelled */
    rs_beat end;        /* if it spans */
    rs_time precedence; /* among operations of one instant */
    rs_time end_time;   /* the entry of the call that ends a send that spans */
} rs_replayed;

enum { RS_ROWS_AHEAD = 64, RS_ENDING_TRACKS = 3 };

/* A track whose rows are in the order in which their operations end, and so must be read ahead. */
typedef struct rs_ending_track {
    rs_cursor rows;
    uint64_t taken;
    rs_time latest[RS_ROWS_AHEAD];
} rs_ending_track;

/* The zero value is ready for a first location. */
typedef struct rs_operation_queue {
    const rs_script *script;
    rs_cursor sent;
    rs_ending_track tracks[RS_ENDING_TRACKS];
    rs_agenda agenda; /* of slots */
    RS_ARRAY(rs_replayed) slots;
    RS_ARRAY(uint32_t) free_slots;
    uint64_t requests;
} rs_operation_queue;

void rs_operation_queue_open(rs_operation_queue *queue, const rs_script *script, uint32_t location);

/* Takes the next if it is at `horizon` or before. */
bool rs_operation_queue_take(rs_operation_queue *queue, rs_beat horizon, rs_replayed *next, rs_beat *beat);
void rs_operation_queue_release(rs_operation_queue *queue);
