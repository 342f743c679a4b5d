/* PNG files in memory. */
#pragma once

#include "scenes/graph.h"

typedef struct rs_png {
    uint8_t *bytes; /* release with free(), after a failure too */
    size_t size;
} rs_png;

/* Encodes the image without its alpha. While it takes more than `most_bytes`, its colours are made coarser, down to
 * four levels a channel. */
bool rs_png_encode(rs_png *png, const rs_image *image, size_t most_bytes, rs_error *error);
