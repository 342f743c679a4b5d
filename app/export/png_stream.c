#include "app/export/png_stream.h"

#include <errno.h>
#include <png.h>
#include <string.h>

enum { BITS_A_CHANNEL = 8 };

struct rs_png_stream {
    const rs_output *output;
    uint32_t width;
    uint32_t height;
    uint32_t rows_written;
    png_structp encoder;
    png_infop header;
    rs_error failure;
};

static void give_up(png_structp encoder, const char *cause)
{
    rs_png_stream *stream = png_get_error_ptr(encoder);
    rs_error_set(&stream->failure, RS_ERROR_FAILED,
                 "cannot write %s: %s. Make room there, or name a file on another disk", stream->output->path, cause);
    png_longjmp(encoder, 1);
}

static void put(png_structp encoder, png_bytep bytes, size_t size)
{
    const rs_png_stream *stream = png_get_io_ptr(encoder);
    if (!rs_file_write(stream->output->descriptor, bytes, size))
        png_error(encoder, strerror(errno));
}

/* Nothing is buffered, but libpng's own function would take the stream for a FILE. */
static void flush(png_structp encoder)
{
}

rs_png_stream *rs_png_stream_create(const rs_output *output, uint32_t width, uint32_t height)
{
    rs_png_stream *stream = RS_NEW(rs_png_stream, 1);
    *stream = (rs_png_stream){.output = output, .width = width, .height = height};
    stream->encoder = png_create_write_struct(PNG_LIBPNG_VER_STRING, stream, give_up, NULL);
    stream->header = png_create_info_struct(stream->encoder);
    return stream;
}

void rs_png_stream_destroy(rs_png_stream **stream)
{
    if (!*stream)
        return;
    png_destroy_write_struct(&(*stream)->encoder, &(*stream)->header);
    free(*stream);
    *stream = NULL;
}

static void write_header(rs_png_stream *stream)
{
    png_structp encoder = stream->encoder;
    png_set_write_fn(encoder, stream, put, flush);
    png_set_IHDR(encoder, stream->header, stream->width, stream->height, BITS_A_CHANNEL, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(encoder, stream->header, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(encoder, stream->header);
    png_set_filler(encoder, 0, PNG_FILLER_AFTER);
}

static void write_strip(rs_png_stream *stream, const rs_image *strip)
{
    if (stream->rows_written == 0)
        write_header(stream);
    for (size_t row = 0; row < strip->height; row++)
        png_write_row(stream->encoder, (png_const_bytep)&strip->pixels[row * strip->width]);
    stream->rows_written += strip->height;
    if (stream->rows_written == stream->height)
        png_write_end(stream->encoder, NULL);
}

bool rs_png_stream_add(rs_png_stream *stream, const rs_image *strip, rs_error *error)
{
    if (!stream->header)
        return rs_fail(error, "cannot write %s: libpng does not start. Reinstall it", stream->output->path);
    if (setjmp(png_jmpbuf(stream->encoder))) {
        *error = stream->failure;
        return false;
    }
    write_strip(stream, strip);
    return true;
}
