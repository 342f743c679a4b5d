/* Small files that the program keeps for the user, and that several of its windows may change. */
#pragma once

#include "base/memory.h"

/* Our file `name` in the XDG folder that `variable` names, or else in `usual` below the home folder. Release with
 * free(). */
char *rs_user_file_path(const char *variable, const char *usual, const char *name);

/* Makes the file's folder, and keeps other programs from changing the files in it until the descriptor is closed.
 * -1 on failure. */
int rs_user_file_lock(const char *path, rs_error *error);

/* Whole or not at all. */
bool rs_user_file_write(const char *path, const void *bytes, size_t size, rs_error *error);

/* Any bytes as a value of an INI file: what would not read back is written as %XX. Both texts live in the arena. */
const char *rs_value_escaped(rs_arena *arena, const char *text);
const char *rs_value_unescaped(rs_arena *arena, const char *value);
