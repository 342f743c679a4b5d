/* What the queries about single events leave in an answer's `result`. Each is one plain value. */
#pragma once

#include "reduce/query/query.h"

/* An event, in the member that its kind names. One of the kind RS_SUBJECT_MOMENT is nothing. */
typedef struct rs_found {
    rs_subject_kind kind;
    uint32_t location; /* of a call, a sender, a member or a rank; RS_NONE for a marker of the whole run */
    rs_window time;
    union {
        rs_span span;
        rs_message message;
        rs_collective collective;
        struct {
            uint32_t number;
            char name[RS_MARKER_NAME_LIMIT + 1];
        } marker;
    };
} rs_found;

enum { RS_HIT_LIMIT = 8, RS_HIT_NAME_SIZE = 160, RS_COMPLAINT_SIZE = 160 };

/* Something that a text may mean. */
typedef struct rs_hit {
    rs_sought sought;
    uint64_t names;              /* different ones that it stands for */
    char name[RS_HIT_NAME_SIZE]; /* the start of the first; any bytes but zero */
    uint64_t matches;            /* visits, markers or ranks */
    char term[RS_FILTER_SIZE];   /* a filter that keeps just these; empty if there is none */
} rs_hit;

typedef struct rs_hits {
    size_t count;
    rs_hit items[RS_HIT_LIMIT];        /* the likeliest first */
    char complaint[RS_COMPLAINT_SIZE]; /* why the text is no regular expression, if nothing holds it as it is */
} rs_hits;

typedef struct rs_match {
    rs_found found;
    uint64_t ordinal; /* from 1 */
    uint64_t total;
    bool wrapped; /* there was none further, so it is the first or the last */
} rs_match;

/* The whole visits to one region. */
typedef struct rs_likeness {
    uint64_t count;
    uint64_t longer; /* than the subject */
    rs_time shortest;
    rs_time longest;
    double mean_seconds;
} rs_likeness;

/* One member's part in a collective. */
typedef struct rs_arrival {
    uint32_t location;
    rs_time entered;
} rs_arrival;

typedef struct rs_meeting {
    rs_found found; /* nothing if there is no collective */
    rs_arrival first;
    rs_arrival last;
    rs_found first_call;
    rs_found last_call;
    uint32_t waiters;
    double waiting_seconds; /* of all members */
    rs_time longest_wait;
} rs_meeting;

enum { RS_DETAIL_CALLERS = 12, RS_DETAIL_MESSAGES = 8, RS_DETAIL_COUNTERS = 8 };

typedef struct rs_growth {
    char name[64]; /* any bytes but zero */
    char unit[16];
    bool accumulates; /* otherwise the value is the mean of a level */
    double value;
} rs_growth;

typedef struct rs_call_details {
    rs_span chosen; /* the subject */
    /* The visit that the subject is, or is a part of. It is the subject again if that is a state outside all visits, or
     * between the calls that a visit makes. All that follows is about it. */
    rs_span whole;
    rs_time exclusive;
    uint64_t folded; /* calls besides the first */
    rs_time waiting;
    rs_time caused;   /* the waiting of others */
    rs_span wait;     /* the subject if it is a wait, or else the longest wait of an MPI call; or it has no `waiting` */
    rs_found culprit; /* the call that it waited for */
    uint32_t place;   /* in the source, or RS_NONE */
    uint32_t place_of; /* the region that the place belongs to: its own, or that of the nearest caller with one */
    uint32_t depth;    /* how many visits it lies in */
    uint32_t caller_count;
    rs_found callers[RS_DETAIL_CALLERS]; /* the innermost first */
    bool accesses;                       /* it is a one-sided or a file operation, which the next three describe */
    rs_access_kind access;
    uint32_t target; /* a rank, or RS_NONE */
    uint64_t bytes;
    uint64_t sent;
    uint64_t received;
    uint32_t message_count;
    rs_found messages[RS_DETAIL_MESSAGES]; /* the first of an MPI call's */
    uint32_t growth_count;
    rs_growth growths[RS_DETAIL_COUNTERS];
} rs_call_details;

typedef struct rs_message_details {
    rs_message message;
    rs_found send; /* the calls; nothing if an end lies in none */
    rs_found receive;
} rs_message_details;

typedef struct rs_details {
    rs_subject_kind kind; /* RS_SUBJECT_MOMENT if the trace has no such event */
    rs_call_details call;
    rs_message_details message;
    rs_meeting meeting; /* the subject, or the one that its call takes part in */
} rs_details;

enum { RS_SNIPPET_LINES = 14, RS_SNIPPET_LINE_SIZE = 160, RS_SNIPPET_PATH_SIZE = 4096 };

typedef enum rs_snippet_state {
    RS_SNIPPET_ABSENT, /* no regular file of that name can be read */
    RS_SNIPPET_SHORT,  /* the file, or as much as is read of one, ends before the line */
    RS_SNIPPET_READ,
} rs_snippet_state;

typedef struct rs_snippet {
    rs_snippet_state state;
    char path[RS_SNIPPET_PATH_SIZE]; /* where it was found */
    uint32_t first_line;
    uint32_t count;
    uint32_t left_out;                                  /* the lines of the place that follow these in the file */
    char lines[RS_SNIPPET_LINES][RS_SNIPPET_LINE_SIZE]; /* without tabs or a common indent; any other bytes but zero */
} rs_snippet;
