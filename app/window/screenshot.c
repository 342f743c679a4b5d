#include "app/window/screenshot.h"

#include "app/cli/own_files.h"
#include "app/export/png_stream.h"

static bool write_image(const rs_image *image, const char *path, rs_error *error)
{
    rs_output *output = rs_output_open(path, error);
    if (!output)
        return false;
    rs_png_stream *stream = rs_png_stream_create(output, image->width, image->height);
    bool written = true;
    /* The image has its bottom row first. */
    for (size_t row = image->height; written && row-- > 0;)
        written = rs_png_stream_add(stream, &(rs_image){0, image->width, 1, &image->pixels[row * image->width]}, error);
    written = written && rs_output_commit(output, error);
    rs_png_stream_destroy(&stream);
    rs_output_destroy(&output);
    return written;
}

char *rs_screenshot_save(rs_display *display, rs_error *error)
{
    rs_size size;
    rs_color *pixels = rs_display_read(display, &size);
    char *path = rs_own_file_name("png");
    if (!write_image(&(rs_image){0, size.width, size.height, pixels}, path, error)) {
        free(path);
        path = NULL;
    }
    free(pixels);
    return path;
}
