/* PNG files. */
#pragma once

#include "base/file.h"
#include "scenes/graph.h"

/* Writes the image, without its alpha, and leaves the output for the caller to commit. */
bool rs_png_write(const rs_output *output, const rs_image *image, rs_error *error);
