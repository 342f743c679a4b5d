/* The events of a Chrome trace, as the JSON parser finds them. */
#pragma once

#include "trace/import/importer.h"

typedef RS_ARRAY(char) rs_chrome_text;

/* The texts of an event. A number is kept as it is written, so "2" and 2 are alike. */
typedef enum rs_chrome_key {
    RS_CHROME_PHASE,
    RS_CHROME_NAME,
    RS_CHROME_CATEGORY,
    RS_CHROME_PROCESS,
    RS_CHROME_THREAD,
    RS_CHROME_TIME,
    RS_CHROME_DURATION,
    RS_CHROME_ID,
    RS_CHROME_SCOPE,
    /* Within `args`. */
    RS_CHROME_LABEL, /* a name, or labels */
    RS_CHROME_BYTES,
    RS_CHROME_TAG,
    RS_CHROME_CALLS,
    RS_CHROME_EARLY, /* the nanoseconds by which we moved a flow into its slice */
    RS_CHROME_COLLECTIVE,
    RS_CHROME_GROUP,
    RS_CHROME_MEMBERS,
    RS_CHROME_ROOT,
    RS_CHROME_ELEMENTS,
    RS_CHROME_ELEMENT_TYPE,
    RS_CHROME_KEYS,
} rs_chrome_key;

typedef struct rs_chrome_event {
    rs_chrome_text texts[RS_CHROME_KEYS]; /* each ends in a zero, which its count leaves out */
    rs_chrome_text numbers;               /* of its args: a name and a number in turn, each with its zero */
} rs_chrome_event;

static inline const char *rs_chrome_get(const rs_chrome_event *event, rs_chrome_key key)
{
    return event->texts[key].count ? event->texts[key].items : "";
}

typedef struct rs_chrome_listener {
    void (*take_event)(void *context, const rs_chrome_event *event);
    /* A value beside the events, with the key at the top and the one within that, which may be empty. */
    void (*take_fact)(void *context, const char *outer, const char *inner, const char *value);
    void *context;
} rs_chrome_listener;

/* It goes on after a damaged event, and counts that. */
bool rs_chrome_parse(rs_import *import, const char *path, const rs_chrome_listener *listener, rs_error *error);
