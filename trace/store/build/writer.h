/* Writes tracks into the index file, from many threads at once. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "trace/store/layout.h"

/* A network file system writes whole pages back, so no two processes may write into one. This is the largest page. */
enum { RS_FILE_PAGE_BYTES = 64 * 1024 };

static inline uint64_t rs_whole_file_pages(uint64_t size)
{
    return (size + RS_FILE_PAGE_BYTES - 1) / RS_FILE_PAGE_BYTES * RS_FILE_PAGE_BYTES;
}

/* Lets several processes extend one file without asking each other. It grows in rounds, with a stripe for each, and
 * what a process does not use stays a hole. The zero value is a file with one process. */
typedef struct rs_stripes {
    uint64_t before; /* widths, in units that grow with the file: of the stripes before this process's, */
    uint64_t own;    /* of its own, */
    uint64_t all;    /* and of a round */
    uint64_t round_end;
    uint64_t next; /* what is left of the present stripe */
    uint64_t end;
} rs_stripes;

typedef struct rs_index_file {
    int descriptor;
    _Atomic uint64_t size;
    atomic_int failure; /* the errno of the first write that failed, or 0 */
    rs_stripes stripes;
    pthread_mutex_t stripes_lock;
} rs_index_file;

/* One thread's buffer for a stretch of the file that it has reserved. Set `file`, and leave the rest zero. */
typedef struct rs_extent {
    rs_index_file *file;
    unsigned char *bytes;
    uint64_t offset;
    size_t used;
    size_t capacity;
} rs_extent;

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
