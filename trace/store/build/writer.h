/* Writes tracks into the index file, from many threads at once. */
#pragma once

#include <stdatomic.h>

#include "base/memory.h"
#include "trace/store/layout.h"

typedef struct rs_index_file {
    int descriptor;
    _Atomic uint64_t size;
    atomic_int failure; /* the errno of the first write that failed, or 0 */
} rs_index_file;

/* One thread's buffer for a stretch of the file that it has reserved. Set `file`, and leave the rest zero. */
typedef struct rs_extent {
    rs_index_file *file;
    unsigned char *bytes;
    uint64_t offset;
    size_t used;
    size_t capacity;
} rs_extent;

/* Returns where in the file the bytes will be, aligned for any record. */
uint64_t rs_extent_append(rs_extent *extent, const void *bytes, size_t size);

/* Writes what is buffered. */
void rs_extent_release(rs_extent *extent);

/* Set `extent` and `kind`, and leave the rest zero. */
typedef struct rs_track_writer {
    rs_extent *extent;
    rs_track_kind kind;
    uint64_t row_count;
    uint64_t sums[RS_SUMS];
    RS_ARRAY(int64_t) values;
    RS_ARRAY(rs_directory_entry) entries;
    RS_ARRAY(uint64_t) parts;
} rs_track_writer;

/* Rows come in order of time. */
void rs_track_writer_add(rs_track_writer *writer, const void *row);

/* Ends the track, and leaves the writer ready for another. */
rs_track_record rs_track_writer_finish(rs_track_writer *writer);
void rs_track_writer_release(rs_track_writer *writer);
