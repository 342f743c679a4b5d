/* A hash table from MPI's handles to what we know about them. Hold rs_library_lock while using one.
 *
 * A key may be there many times: MPI gives one request handle to all sends that complete at once. */
#pragma once

#include "capture/mpi/library.h"

/* The first member of whatever a table holds. */
typedef struct rs_handle {
    struct rs_handle *next;
    uint64_t key;
} rs_handle;

typedef struct rs_handle_chain {
    rs_handle *oldest;
    rs_handle *newest;
} rs_handle_chain;

/* The zero value is empty. */
typedef struct rs_handles {
    rs_handle_chain *chains;
    size_t chain_count;
    size_t count;
} rs_handles;

#define RS_HANDLE_KEY(handle) ((uint64_t)(uintptr_t)(handle))

/* False without memory. */
bool rs_handles_add(rs_handles *table, rs_caller *caller, rs_handle *entry);

/* The oldest entry of the key, or the one that follows `after`; or null. */
void *rs_handles_find(const rs_handles *table, uint64_t key, const rs_handle *after);

void rs_handles_remove(rs_handles *table, const rs_handle *entry);
