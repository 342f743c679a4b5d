/* Books of steps, stored beside the index so that no view has to sweep. Like the index it is a cache: a book that is
 * missing, damaged or of another trace is swept again. */
#pragma once

#include "reduce/query/step_book.h"

/* Fills the book whose `swept` and empty lists are set. If it is not stored, the lists are left empty. */
bool rs_step_file_read(const rs_index *index, rs_step_book *book);

typedef struct rs_step_file rs_step_file;

rs_step_file *rs_step_file_create(const rs_index *index, size_t book_count, rs_error *error);
bool rs_step_file_add(rs_step_file *file, const rs_step_book *book, rs_error *error);

/* After the last book. The file has no name until then. */
bool rs_step_file_commit(rs_step_file *file, rs_error *error);
void rs_step_file_destroy(rs_step_file **file);
