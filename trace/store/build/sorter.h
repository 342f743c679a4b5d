/* Carries rows from one stage of indexing to the next, in bounded memory, and hands them over sorted.
 *
 * Workers add rows, which go to a scratch file in sorted runs. Once sealed, any range of the first field can be read in
 * order, by many threads at once. That field is a rank or a location, so it is also what work is shared out by. */
#pragma once

#include <stdatomic.h>

#include "base/memory.h"
#include "trace/store/build/order.h"
#include "trace/store/crew.h"

typedef struct rs_sorter_parameters {
    rs_row_shape shape;
    unsigned workers;
    uint64_t memory; /* for each worker that adds rows or reads them */
    const char *folder;
    /* For a sorter that will be shipped: the first key of each of so many processes. */
    const uint64_t *firsts;
    unsigned processes;
    bool sorts_behind; /* for a single worker: a second thread sorts and writes while it goes on adding */
} rs_sorter_parameters;

typedef struct rs_sorter rs_sorter;

rs_sorter *rs_sorter_create(const rs_sorter_parameters *parameters);
void rs_sorter_destroy(rs_sorter **sorter);

/* A failure to write is kept, and shows in rs_sorter_failure. */
void rs_sorter_add(rs_sorter *sorter, unsigned worker, const void *row);

/* Ends adding, and moves every row to the process that has its key, or to the leader. All of a crew call it, and then
 * seal. */
void rs_sorter_ship(rs_sorter *sorter, rs_crew *crew, bool to_leader);

/* Ends adding. */
void rs_sorter_seal(rs_sorter *sorter);
uint64_t rs_sorter_count(const rs_sorter *sorter);

/* The errno of the first read or write that failed, or 0. */
int rs_sorter_failure(const rs_sorter *sorter);

typedef struct rs_merge {
    rs_sorter *sorter;
    int64_t end_key;
    RS_ARRAY(struct rs_run_reader *) heap;
    const void *row; /* the present row, valid until the next step; null at the end */
} rs_merge;

/* Reads the rows whose first field is from `first_key` up to `end_key`. Returns the first, or null. */
const void *rs_merge_open(rs_merge *merge, rs_sorter *sorter, int64_t first_key, int64_t end_key);
const void *rs_merge_next(rs_merge *merge);
void rs_merge_release(rs_merge *merge);
