/* The text of a filter: terms such as "region=MPI_*" or "bytes>=4K", a line each. Nothing here needs a trace. */
#pragma once

#include <regex.h>

#include "reduce/ranges.h"

enum { RS_FILTER_SIZE = 1024 };

/* What a term chooses among. */
enum {
    RS_FILTER_RANKS = 1,
    RS_FILTER_REGIONS = 2,
    RS_FILTER_DURATIONS = 4,
    RS_FILTER_MESSAGES = 8,
    RS_FILTER_COLLECTIVES = 16,
    RS_FILTER_VISITS = RS_FILTER_REGIONS | RS_FILTER_DURATIONS,
};

/* In the order in which help lists them. */
typedef enum rs_term_key {
    RS_TERM_RANK,
    RS_TERM_NODE,
    RS_TERM_MEMBER,
    RS_TERM_REGION,
    RS_TERM_GROUP,
    RS_TERM_DURATION,
    RS_TERM_CALLS,
    RS_TERM_TAG,
    RS_TERM_BYTES,
    RS_TERM_SENDER,
    RS_TERM_RECEIVER,
    RS_TERM_PEER,
    RS_TERM_COMMUNICATOR,
    RS_TERM_COLLECTIVE,
    RS_TERM_KEYS,
} rs_term_key;

typedef struct rs_term_guide {
    const char *name;
    unsigned subject;     /* RS_FILTER_ flags */
    const char *example;  /* one term */
    const char *examples; /* its other forms, as part of a sentence */
} rs_term_guide;

const rs_term_guide *rs_term_key_guide(rs_term_key key);

/* Whether its values are names, and not numbers. */
bool rs_term_key_takes_names(rs_term_key key);

typedef struct rs_term {
    char *text;
    rs_term_key key;
    unsigned subject; /* RS_FILTER_ flags */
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

/* Where the term after this one begins, or else the text's end. */
const char *rs_terms_next(const char *term);

/* Puts a term, or nothing if it is empty, in place of the one that begins at `offset`, which may be the text's end. A
 * failure is as for rs_terms_add, and leaves the text alone. */
bool rs_terms_replace(char text[RS_FILTER_SIZE], size_t offset, const char *term, rs_error *error);

/* The caller releases `terms` even after a failure. */
bool rs_terms_parse(rs_terms *terms, const char *text, rs_error *error);
void rs_terms_release(rs_terms *terms);

/* The RS_FILTER_ subjects of a filter's text. It reads only the keys, so a frame may call it. */
unsigned rs_terms_subjects(const char *text);

/* Likewise, bit 1 << rs_term_key for each of its keys. */
unsigned rs_terms_keys(const char *text);

/* The terms on one line, for a heading: "region=solve, tag=7". They are as typed: any bytes but zero. */
typedef struct rs_terms_line {
    char text[2 * RS_FILTER_SIZE];
} rs_terms_line;

rs_terms_line rs_terms_on_a_line(const char *text);

bool rs_term_keeps_name(const rs_term *term, const char *name);
bool rs_term_keeps_number(const rs_term *term, int64_t number);

/* A name also matches itself, whatever characters it has. */
bool rs_glob_matches(const char *glob, const char *name);

/* Writes the glob that matches this name alone. False if it was cut short. */
bool rs_glob_of_name(char *glob, size_t size, const char *name);
