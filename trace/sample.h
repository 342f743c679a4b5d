/* A look at what a path holds, for telling its format by content. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

/* Of a folder, only so many files are looked at for a first trace. */
enum { RS_SAMPLE_BYTES = 16 * RS_KIB, RS_SAMPLED_FILES = 64 };

typedef struct rs_format_sample {
    const char *path;
    bool folder;
    bool compressed;
    size_t head_size;
    unsigned char head[RS_SAMPLE_BYTES + 1]; /* a file's first bytes, unpacked, and a zero */
} rs_format_sample;

/* Fails for what is missing, unreadable, empty, or neither a file nor a folder. */
bool rs_sample_take(rs_format_sample *sample, const char *path, rs_error *error);

/* The head from its first character that is no blank. */
const char *rs_sample_text(const rs_format_sample *sample);

/* Whether the path ends so, before any ending of compression. */
bool rs_sample_ends_in(const rs_format_sample *sample, const char *ending);

typedef RS_ARRAY(char *) rs_paths;

/* The entries of a folder that are not hidden, with numbers in their names in rising order. None for a file. */
rs_paths rs_paths_in(const char *folder);
void rs_paths_release(rs_paths *paths);
