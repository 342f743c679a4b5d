#include "app/export/png_file.h"

#include <png.h>

/* Flat pictures pack as well the fast way, without filters. A step is the distance between a channel's levels, and
 * each keeps black and white. */
static const struct attempt {
    unsigned step;
    unsigned flags;
} attempts[] = {{1, PNG_IMAGE_FLAG_FAST}, {1, 0}, {5, 0}, {15, PNG_IMAGE_FLAG_FAST}, {51, PNG_IMAGE_FLAG_FAST},
                {85, PNG_IMAGE_FLAG_FAST}};

static uint8_t nearest_level(uint8_t value, unsigned step)
{
    return (uint8_t)((value + step / 2) / step * step);
}

static void copy_channels(uint8_t *channels, const rs_image *image, unsigned step)
{
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        *channels++ = nearest_level(image->pixels[index].red, step);
        *channels++ = nearest_level(image->pixels[index].green, step);
        *channels++ = nearest_level(image->pixels[index].blue, step);
    }
}

bool rs_png_encode(rs_png *png, const rs_image *image, size_t most_bytes, rs_error *error)
{
    png_image layout = {
        .version = PNG_IMAGE_VERSION, .width = image->width, .height = image->height, .format = PNG_FORMAT_RGB};
    uint8_t *channels = RS_NEW(uint8_t, PNG_IMAGE_SIZE(layout));
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(layout);
    png->bytes = RS_NEW(uint8_t, room);
    bool encoded = true;
    for (size_t index = 0; index < RS_COUNT(attempts) && encoded; index++) {
        copy_channels(channels, image, attempts[index].step);
        layout.flags = attempts[index].flags;
        png->size = room;
        encoded = png_image_write_to_memory(&layout, png->bytes, &png->size, false, channels, 0, NULL) ||
                  rs_fail(error, "cannot encode a picture: %s", layout.message);
        if (png->size <= most_bytes)
            break;
    }
    free(channels);
    return encoded;
}
