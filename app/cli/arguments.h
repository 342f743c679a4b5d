/* A command's words, checked against its options. */
#pragma once

#include "base/memory.h"
#include "base/option.h"
#include "base/units.h"

typedef struct rs_argument {
    const rs_option *option;
    const char *value; /* null for a flag */
} rs_argument;

typedef struct rs_arguments {
    RS_ARRAY(rs_argument) given;
    RS_ARRAY(char *) operands; /* followed by a null, as execvp wants */
} rs_arguments;

typedef struct rs_syntax {
    const rs_option *const *option_lists; /* ends with null */
    bool launches;                        /* the first operand ends the options: the rest is another command's line */
} rs_syntax;

/* Takes `--name value`, `--name=value` and `-n value`. After `--` every word is an operand. */
bool rs_arguments_parse(rs_arguments *arguments, const rs_syntax *syntax, char **words, rs_error *error);
void rs_arguments_release(rs_arguments *arguments);

/* Options are looked up by their long name. The last one given counts. */
bool rs_arguments_has(const rs_arguments *arguments, const char *name);
const char *rs_arguments_text(const rs_arguments *arguments, const char *name); /* null if absent */

/* These leave *value as it is when the option is absent. */
bool rs_arguments_number(const rs_arguments *arguments, const char *name, double lowest, double highest, double *value,
                         rs_error *error);
bool rs_arguments_count(const rs_arguments *arguments, const char *name, uint64_t lowest, uint64_t highest,
                        uint64_t *value, rs_error *error);
