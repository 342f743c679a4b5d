/* The numbered steps that a source keeps, so that a moving view does not sweep again.
 *
 * A trace that is too large is cut into parts of about equally many communications, each of which overlaps half of the
 * next. Which part serves a window depends on the window's start alone, so an answer never depends on earlier ones. */
#pragma once

#include "reduce/query/local.h"

typedef RS_ARRAY(rs_step_mark) rs_step_list;

typedef struct rs_step_book {
    rs_window swept;
    rs_time beat; /* as in rs_step_grid */
    uint32_t location_count;
    rs_step_list *steps; /* for each location, in order; null before the first sweep */
} rs_step_book;

/* It holds the book that was used last. Any number of threads may use it, one after another. */
typedef struct rs_step_shelf rs_step_shelf;

rs_step_shelf *rs_step_shelf_create(void);
void rs_step_shelf_destroy(rs_step_shelf **shelf);

/* The book for the query's window. Other borrowers wait until it is given back. */
const rs_step_book *rs_step_book_borrow(const rs_local_query *job, rs_error *error);
void rs_step_book_give_back(const rs_local_query *job);

/* Sweeps every part that is not stored yet, and stores them all beside the index. The job needs no query. */
bool rs_step_books_store(const rs_local_query *job, rs_error *error);
