/* The options chosen for a module, as one text that a query can carry: a line of "name=value" for each. */
#pragma once

#include "base/error.h"
#include "base/option.h"
#include "base/units.h"

enum { RS_OPTIONS_SIZE = 256, RS_OPTION_COUNT_LIMIT = 1000 * 1000 };

/* Adds an option that is in the list `known`, which may be null. One whose value is declared as "a|b" takes those
 * words, one declared as "N" a whole number from 1 to RS_OPTION_COUNT_LIMIT, and one declared as "FIRST-LAST" a range
 * of ranks or a single one. Fails as wrong usage, naming `owner`. */
bool rs_options_set(char options[RS_OPTIONS_SIZE], const rs_option *known, const char *owner, const char *name,
                    const char *value, rs_error *error);

/* Replaces an option, or with an empty value removes it. False, with no change, if it is not one line that fits. */
bool rs_options_put(char options[RS_OPTIONS_SIZE], const char *name, const char *value);

typedef struct rs_option_value {
    char text[RS_OPTIONS_SIZE];
} rs_option_value;

/* Empty if the option is not set. The last one set counts. */
rs_option_value rs_option_text(const char *options, const char *name);
bool rs_option_is(const char *options, const char *name, const char *word);
uint32_t rs_option_count(const char *options, const char *name, uint32_t otherwise);

/* The ranks from `first` up to, and without, `end`. */
typedef struct rs_rank_range {
    uint32_t first;
    uint32_t end;
} rs_rank_range;

/* As much of it as is within a trace of that many ranks, which may be nothing. All of them if it is not set. */
rs_rank_range rs_option_ranks(const char *options, const char *name, uint32_t rank_count);

static inline bool rs_rank_range_holds(rs_rank_range range, uint32_t rank)
{
    return rank >= range.first && rank < range.end;
}
