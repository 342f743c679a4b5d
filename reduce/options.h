/* The options chosen for a module, as one text that a query can carry: a line of "name=value" for each. */
#pragma once

#include "base/error.h"
#include "base/option.h"
#include "base/units.h"

enum { RS_OPTIONS_SIZE = 256, RS_OPTION_COUNT_LIMIT = 1000 * 1000 };

/* Adds an option that is in the list `known`, which may be null. One whose value is declared as "a|b" takes those
 * words, and one declared as "N" a whole number from 1 to RS_OPTION_COUNT_LIMIT. Fails as wrong usage, naming `owner`.
 */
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
