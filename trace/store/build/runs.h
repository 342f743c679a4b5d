/* The inside of a sorter, shared by the side that writes its runs and the side that merges them. */
#pragma once

#include <pthread.h>

#include "trace/store/build/sorter.h"
#include "trace/store/page.h"

/* A block is the unit of reading: pages in a row, until they pass this size. */
enum { RS_BLOCK_BYTES = 16 * 1024, RS_BLOCK_CAPACITY = RS_BLOCK_BYTES + RS_PAGE_BYTES };

typedef struct rs_block {
    int32_t last_key;
    uint32_t size;
    uint64_t offset;
} rs_block;

typedef struct rs_run {
    int64_t first_key;
    uint64_t rows;
    RS_ARRAY(rs_block) blocks;
} rs_run;

/* A cache line each, since workers write to theirs all the time. */
typedef struct rs_run_buffer {
    int64_t *rows;
    size_t count;
    size_t capacity;
    char padding[104];
} rs_run_buffer;

struct rs_sorter {
    rs_sorter_parameters parameters;
    int descriptor;
    _Atomic uint64_t file_size;
    _Atomic uint64_t row_count;
    atomic_int failure;
    rs_run_buffer *buffers;
    pthread_mutex_t runs_lock;
    RS_ARRAY(rs_run) runs;
    rs_run_buffer behind;
    pthread_t helper; /* that spills it */
    bool has_helper;
};

/* Writes what the workers have buffered. */
void rs_sorter_spill_all(rs_sorter *sorter);
