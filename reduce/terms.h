/* The text of a filter: terms such as "region=MPI_*" or "bytes>=4K", a line each. Nothing here needs a trace. */
#pragma once

#include <regex.h>

#include "reduce/ranges.h"

enum { RS_FILTER_SIZE = 1024 };

/* What a term chooses among. */
enum { RS_FILTER_RANKS = 1, RS_FILTER_REGIONS = 2, RS_FILTER_DURATIONS = 4, RS_FILTER_MESSAGES = 8 };

typedef enum rs_term_key {
    RS_TERM_REGION,
    RS_TERM_GROUP,
    RS_TERM_DURATION,
    RS_TERM_NODE,
    RS_TERM_TAG,
    RS_TERM_BYTES,
    RS_TERM_PEER,
} rs_term_key;

typedef struct rs_term {
    char *text;
    rs_term_key key;
    unsigned subject; /* an RS_FILTER_ flag */
    bool negated;
    /* One of these three says what matches. */
    RS_ARRAY(char *) globs;
    regex_t *expression;
    rs_ranges numbers; /* nanoseconds, bytes, tags or ranks */
} rs_term;

typedef RS_ARRAY(rs_term) rs_terms;

/* Checks a term and appends it to a filter's text. Fails as wrong usage. */
bool rs_terms_add(char text[RS_FILTER_SIZE], const char *term, rs_error *error);

/* Appends the term that matches this name alone, such as "region=solve". False if it cannot be written or is too long.
 */
bool rs_terms_add_name(char text[RS_FILTER_SIZE], const char *key, const char *name);

/* The caller releases `terms` even after a failure. */
bool rs_terms_parse(rs_terms *terms, const char *text, rs_error *error);
void rs_terms_release(rs_terms *terms);

const char *rs_term_key_name(rs_term_key key);

bool rs_term_keeps_name(const rs_term *term, const char *name);
bool rs_term_keeps_number(const rs_term *term, int64_t number);

/* A name also matches itself, whatever characters it has. */
bool rs_glob_matches(const char *glob, const char *name);
