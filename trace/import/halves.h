/* Joins records that come as two halves with one key, such as the ends of an arrow, in bounded memory. */
#pragma once

#include "trace/import/import.h"

typedef struct rs_half {
    uint64_t key;
    rs_time time;
    bool is_end;
    uint32_t lane;
    int64_t details[3]; /* the parser's own */
} rs_half;

typedef struct rs_halves {
    rs_import *import;
    rs_sorter *sorter;
    int64_t serial;
} rs_halves;

/* Start with {import}. */
void rs_halves_add(rs_halves *halves, rs_half half);

typedef enum rs_halves_rule {
    RS_HALVES_IN_ORDER, /* the k-th start has the k-th end, even if that is earlier */
    RS_HALVES_NESTED,   /* an end has the latest start before it */
} rs_halves_rule;

/* One of the two is null for a half that has no other. */
typedef void rs_halves_visitor(void *context, const rs_half *start, const rs_half *end);

/* Visits all, and releases the halves. With a null visitor it only does the second. */
bool rs_halves_join(rs_halves *halves, rs_halves_rule rule, rs_halves_visitor *visit, void *context, rs_error *error);
