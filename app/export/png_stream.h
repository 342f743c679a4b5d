/* Writes an exact PNG strip by strip, without its alpha, so that the whole picture is never in memory. */
#pragma once

#include "base/file.h"
#include "scenes/graph.h"

typedef struct rs_png_stream rs_png_stream;

/* The output must outlive it, and is left for the caller to commit. */
rs_png_stream *rs_png_stream_create(const rs_output *output, uint32_t width, uint32_t height);
void rs_png_stream_destroy(rs_png_stream **stream);

/* The strips come from the top down, and the last one ends the file. After a failure it can only be destroyed. */
bool rs_png_stream_add(rs_png_stream *stream, const rs_image *strip, rs_error *error);
