#include "app/export/png_file.h"

#include <png.h>
#include <string.h>

enum { CHANNELS = 3 };

bool rs_png_write(const rs_output *output, const rs_image *image, rs_error *error)
{
    size_t count = (size_t)image->width * image->height;
    uint8_t *channels = RS_NEW(uint8_t, count * CHANNELS);
    for (size_t index = 0; index < count; index++)
        memcpy(&channels[index * CHANNELS], &image->pixels[index], CHANNELS);

    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = image->width, .height = image->height, .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *bytes = RS_NEW(uint8_t, size);
    bool written = (png_image_write_to_memory(&png, bytes, &size, false, channels, 0, NULL) ||
                    rs_fail(error, "%s: cannot encode the picture: %s", output->path, png.message)) &&
                   (rs_file_write(output->descriptor, bytes, size) ||
                    rs_fail_errno(error, "%s: cannot write the picture", output->path));
    free(bytes);
    free(channels);
    return written;
}
