#include "scenes/charts/tints.h"

/* Each reads on both themes, and none is the red of waiting. The first of a state is its own colour. */
static const uint32_t OTHER_TINTS[RS_STATES][RS_TINTS - 1] = {
    [RS_STATE_COMPUTING] = {0x2fb5a8, 0x8f63dc, 0x2f8f4e, 0x3f6ff0, 0xc3b0f5, 0xa5e6c0, 0x14606a, 0x52308f},
    [RS_STATE_MPI] = {0xf07f24, 0x96602f, 0xf08fc0, 0xb5d640, 0xb23a8c, 0xf5dcb4, 0x7d8420, 0xc99a78},
};

/* Among the visited regions of its state. */
static uint32_t place_of(const rs_source *source, uint32_t region, rs_state state)
{
    uint32_t place = 0;
    for (uint32_t number = 0; number < region; number++) {
        rs_region other = rs_source_region(source, number);
        place += other.visited && rs_state_of(other.activity) == state;
    }
    return place;
}

rs_color rs_tints_take(rs_tints *tints, const rs_plot *plot, const char *name)
{
    const rs_source *source = plot->trace.source;
    const rs_palette *palette = plot->canvas->palette;
    uint32_t region = rs_source_find_region(source, name);
    if (region == RS_NONE)
        return palette->states[RS_STATE_UNRECORDED];
    unsigned paint = rs_dyes_paint(&plot->shot->view->dyes, rs_source_region(source, region));
    if (paint)
        return rs_paint_color(paint, plot->shot->view->theme);
    rs_state state = rs_state_of(rs_source_region(source, region).activity);
    uint32_t tint = state == RS_STATE_UNRECORDED ? 0 : place_of(source, region, state) % RS_TINTS;
    for (uint32_t tried = 0; tried < RS_TINTS && tints->taken[state] & 1U << tint; tried++)
        tint = (tint + 1) % RS_TINTS;
    tints->taken[state] |= 1U << tint;
    if (state == RS_STATE_UNRECORDED)
        return rs_color_mix(palette->states[state], tint % 2 ? palette->background : palette->text,
                            0.35F + 0.05F * (float)tint);
    if (tint == 0)
        return palette->states[state];
    uint32_t hex = OTHER_TINTS[state][tint - 1];
    return (rs_color){(uint8_t)(hex >> 16), (uint8_t)(hex >> 8), (uint8_t)hex, UINT8_MAX};
}
