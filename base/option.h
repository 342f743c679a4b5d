/* The description of an option, from which parsing and help derive. A list ends with a zero entry. */
#pragma once

#include <stdbool.h>

typedef struct rs_option {
    const char *name;  /* "output", for --output */
    char letter;       /* 'o', for -o; or 0 */
    const char *value; /* "FILE"; "[FILE]" if optional; the words allowed, as "auto|tsc|monotonic"; null for a flag */
    const char *help;  /* one line, without a full stop */
} rs_option;

/* False only if the option lists the words allowed, in lower case, and this is none of them. */
bool rs_option_allows(const rs_option *option, const char *value);
