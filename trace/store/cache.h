/* The folder in which indexes are kept unless the user names one. It has a size cap: the least recently used go. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

/* Only files with this ending are listed or removed, so an index that a user keeps in the same folder stays. */
#define RS_CACHED_ENDING ".cached-index"

/* After an index's name, that of the file of its logical steps. */
#define RS_STEPS_ENDING ".steps"

typedef struct rs_cache_entry {
    const char *file;
    const char *trace; /* null if the index is damaged, unfinished or from another version */
    bool steps;        /* it has a file of logical steps, which counts in its size and goes with it */
    uint64_t size;
    rs_time used; /* since 1970 */
} rs_cache_entry;

typedef struct rs_cache {
    const char *folder;
    uint64_t limit;
    uint64_t size;
    RS_ARRAY(rs_cache_entry) entries; /* the most recently used first */
    rs_arena texts;
} rs_cache;

/* Sets the folder and the limit, from RANKSCAPE_CACHE and RANKSCAPE_CACHE_SIZE. */
bool rs_cache_locate(rs_cache *cache, rs_error *error);

/* Fills the entries and the size. `with_traces` opens each index, to name its trace. */
void rs_cache_list(rs_cache *cache, bool with_traces);

/* Removes listed entries, but never the file `spared`, until the size is at most `limit`. */
bool rs_cache_trim(rs_cache *cache, uint64_t limit, const char *spared, rs_error *error);

/* Removes the file of an index's logical steps, if there is one. */
void rs_cache_drop_steps(const char *index_file);

void rs_cache_release(rs_cache *cache);
