#include "scenes/mosaic.h"

#include "base/map.h"

uint64_t rs_mosaic_stamp(const rs_answer *answer, const rs_view *view)
{
    return rs_hash_mix(rs_hash_mix(rs_hash_mix(0, answer->serial), view->theme), view->hidden);
}

static rs_color opaque_color(const rs_palette *palette, rs_color color)
{
    if (color.alpha == UINT8_MAX)
        return color;
    float running = (float)color.alpha / UINT8_MAX;
    color.alpha = UINT8_MAX;
    return rs_color_mix(palette->surface, color, running);
}

rs_image rs_mosaic_image(rs_mosaic *mosaic, const rs_answer *answer, const rs_view *view)
{
    const rs_query *query = &answer->query;
    uint64_t stamp = rs_mosaic_stamp(answer, view);
    if (!mosaic->pixels.items || mosaic->stamp != stamp) {
        size_t count = (size_t)query->rows * query->columns;
        const rs_palette *palette = rs_palette_of(view->theme);
        RS_ARRAY_RESERVE(mosaic->pixels, count);
        rs_palette_cells(palette, view->hidden, answer->cells, count, mosaic->pixels.items);
        for (size_t index = 0; index < count; index++)
            mosaic->pixels.items[index] = opaque_color(palette, mosaic->pixels.items[index]);
        mosaic->stamp = stamp;
    }
    return (rs_image){stamp, query->columns, query->rows, mosaic->pixels.items};
}

void rs_mosaic_release(rs_mosaic *mosaic)
{
    RS_ARRAY_RELEASE(mosaic->pixels);
}
