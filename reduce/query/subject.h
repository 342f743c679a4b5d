/* How a query names one event of a trace, and the events that a search is after. */
#pragma once

#include <string.h>

#include "trace/model.h"

/* Each kind names the fields that it sets. */
typedef enum rs_subject_kind {
    RS_SUBJECT_MOMENT,     /* time: no event, but just before all those of that time */
    RS_SUBJECT_CALL,       /* location, depth (RS_NONE for the state), time (an instant within it), empty */
    RS_SUBJECT_MESSAGE,    /* location (the sender), peer (the receiver), tag, time (sent), end (received) */
    RS_SUBJECT_COLLECTIVE, /* location (a member), time (within its call), end (when the last member entered) */
    RS_SUBJECT_MARKER,     /* number, time */
    RS_SUBJECT_RANK,       /* location, time */
} rs_subject_kind;

typedef struct rs_subject {
    rs_subject_kind kind;
    uint32_t location;
    uint32_t depth;
    uint32_t peer;
    uint32_t number;
    int32_t tag;
    rs_time time;
    rs_time end;
    bool empty; /* the visit takes no time */
} rs_subject;

enum { RS_SOUGHT_TEXT_SIZE = 128 };

typedef enum rs_sought_kind { RS_SOUGHT_REGIONS, RS_SOUGHT_MARKERS, RS_SOUGHT_NODES, RS_SOUGHT_RANK } rs_sought_kind;

typedef struct rs_sought {
    rs_sought_kind kind;
    uint32_t number;                /* a rank or a region; RS_NONE for all whose names the text matches */
    char text[RS_SOUGHT_TEXT_SIZE]; /* a part of a name, or a regular expression; case is ignored */
} rs_sought;

static inline bool rs_subject_equal(const rs_subject *one, const rs_subject *other)
{
    return one->kind == other->kind && one->location == other->location && one->depth == other->depth &&
           one->peer == other->peer && one->number == other->number && one->tag == other->tag &&
           one->time == other->time && one->end == other->end && one->empty == other->empty;
}

static inline bool rs_sought_equal(const rs_sought *one, const rs_sought *other)
{
    return one->kind == other->kind && one->number == other->number && strcmp(one->text, other->text) == 0;
}
