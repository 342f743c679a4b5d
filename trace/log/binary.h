/* Finds the function, file and line of an address in a program or library. A build without libdw finds none. */
#pragma once

#include "base/memory.h"
#include "trace/model.h"

typedef struct rs_binary rs_binary;

/* Null if it cannot be read. The others accept null. */
rs_binary *rs_binary_open(const char *path);
void rs_binary_destroy(rs_binary **binary);

/* Whether it is still the file that ran. One without a build ID is taken to be. */
bool rs_binary_has_build(const rs_binary *binary, const unsigned char *build, size_t size);

/* What is not known is null or 0. With `inlined`, the function is the one that the line is in, though it was inlined.
 * The texts are kept in the arena. */
rs_code_place rs_binary_find(rs_binary *binary, uint64_t address, bool inlined, rs_arena *texts);
