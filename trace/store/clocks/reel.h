/* An array of any length: written in order to a nameless scratch file, and then mapped for reading and changing. */
#pragma once

#include "trace/store/build/builder.h"

typedef struct rs_reel {
    rs_index_file *file; /* only takes the errno of a failure */
    int descriptor;
    size_t item_size;
    uint64_t count;
    unsigned char *buffer;
    size_t buffered;
    void *items; /* once mapped */
} rs_reel;

rs_reel rs_reel_open(rs_builder *builder, size_t item_size);
void rs_reel_add(rs_reel *reel, const void *item);

/* Ends adding. After a failure the reel is empty, and the builder has stopped. */
void *rs_reel_map(rs_reel *reel);
void rs_reel_release(rs_reel *reel);
