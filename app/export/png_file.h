/* PNG files. */
#pragma once

#include "base/file.h"
#include "scenes/graph.h"

typedef struct rs_png {
    uint8_t *bytes; /* release with free(), after a failure too */
    size_t size;
} rs_png;

/* Encodes the image without its alpha. While it takes more than `most_bytes`, its colours are made coarser, down to
 * four levels a channel. */
bool rs_png_encode(rs_png *png, const rs_image *image, size_t most_bytes, rs_error *error);

/* Writes the exact image, and leaves the output for the caller to commit. */
bool rs_png_write(const rs_output *output, const rs_image *image, rs_error *error);
