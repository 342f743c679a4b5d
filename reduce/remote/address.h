/* HOST:PATH, the name of a trace on another machine. */
#pragma once

#include "base/memory.h"

typedef struct rs_address {
    const char *host; /* as ssh takes it: perhaps with a user, and without brackets */
    const char *path;
} rs_address;

/* As for scp, a colon comes before any slash. But a file that exists here is that file. */
bool rs_is_address(const char *name);

/* What follows the host; or all of a name that has none. */
const char *rs_address_path(const char *name);

/* The texts go in the arena. It refuses a host that a remote shell would take for an option. */
bool rs_address_parse(rs_address *address, const char *name, rs_arena *arena, rs_error *error);

/* The word as any login shell reads it back, but that `~/` at its start is still the home folder. */
const char *rs_shell_word(const char *word, rs_arena *arena);
