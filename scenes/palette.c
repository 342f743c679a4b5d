#include "scenes/palette.h"

#include <cglm/struct.h>

#define RGB(hex)                                                     \
    {                                                                \
        (hex) >> 16 & 0xff, (hex) >> 8 & 0xff, (hex)&0xff, UINT8_MAX \
    }

static const rs_palette palettes[] = {
    [RS_THEME_DARK] =
        {
            .background = RGB(0x0d1117),
            .surface = RGB(0x161c26),
            .rule = RGB(0x2c3544),
            .text = RGB(0xe8edf4),
            .faint_text = RGB(0x93a0b4),
            .accent = RGB(0x58a6e8),
            .outline = RGB(0xffffff),
            .message = RGB(0xf2f6fb),
            .abnormal = RGB(0x9dffce),
            .caution = RGB(0xf0c060),
            .muted = RGB(0x1d2430),
            .states = {RGB(0x215c9c), RGB(0xf6c453), RGB(0xf5484a), RGB(0x737b88)},
            .tones = {RGB(0x27479a), RGB(0x17769e)},
            .caused = {RGB(0xff7440), RGB(0xffe8b0)},
            .ramp = {RGB(0x1d4478), RGB(0x7a4a9c), RGB(0xe0556a), RGB(0xff9a4a), RGB(0xffe8b0)},
            .path = RGB(0x7ff3ff),
            .chain = RGB(0xf2ff5a),
        },
    [RS_THEME_LIGHT] =
        {
            .background = RGB(0xffffff),
            .surface = RGB(0xf1f4f8),
            .rule = RGB(0xd0d7e1),
            .text = RGB(0x17202c),
            .faint_text = RGB(0x586578),
            .accent = RGB(0x1f6fc0),
            .outline = RGB(0x10161f),
            .message = RGB(0x17202c),
            .abnormal = RGB(0x00694a),
            .caution = RGB(0x8a5a00),
            .muted = RGB(0xe9edf2),
            .states = {RGB(0x8ec0ee), RGB(0xf9cb52), RGB(0xe8383c), RGB(0xa5abb5)},
            .tones = {RGB(0x9ab4f5), RGB(0x7fcde6)},
            .caused = {RGB(0xd8283c), RGB(0x73103a)},
            .ramp = {RGB(0xc4dcf6), RGB(0xc2a3dc), RGB(0xe8687a), RGB(0xc42840), RGB(0x73103a)},
            .path = RGB(0x5a22d0),
            .chain = RGB(0x0a5a1e),
        },
};

enum { PAINT_BITS = 4, PAINT_MASK = (1 << PAINT_BITS) - 1 };

_Static_assert(RS_PAINTS <= 1 << PAINT_BITS && 1 + RS_STATES * PAINT_BITS == RS_THEME_BITS, "a theme holds its paints");

static const float TONE_SPREAD = 0.14F;
static const float LEAST_KEPT = 0.7F; /* of a cell's colour, however little of it passes a filter */

static const struct {
    const char *name;
    rs_color shades[RS_COUNT(palettes)];
} paints[RS_PAINTS] = {
    {"default"},
    {"red", {RGB(0xf5484a), RGB(0xe8383c)}},
    {"orange", {RGB(0xff8f3a), RGB(0xf58a2a)}},
    {"yellow", {RGB(0xf4e04d), RGB(0xf2dc3c)}},
    {"lime", {RGB(0xa4d94a), RGB(0xb0dc62)}},
    {"green", {RGB(0x2a8a4c), RGB(0x4cb570)}},
    {"teal", {RGB(0x168a88), RGB(0x3cb8b2)}},
    {"sky", {RGB(0x6cc4f5), RGB(0x8fd0f7)}},
    {"blue", {RGB(0x2f66d0), RGB(0x3f7fe0)}},
    {"purple", {RGB(0x9660e0), RGB(0x8f58d8)}},
    {"pink", {RGB(0xf56cc0), RGB(0xee6cb8)}},
    {"brown", {RGB(0x92603a), RGB(0xa8744a)}},
    {"grey", {RGB(0x4a5361), RGB(0xc6ccd5)}},
    {"ink", {RGB(0xdfe5ee), RGB(0x2a3340)}},
};

const char *rs_paint_name(unsigned paint)
{
    return paints[paint].name;
}

rs_color rs_paint_color(unsigned paint, rs_theme theme)
{
    return paints[paint].shades[rs_theme_base(theme)];
}

rs_theme rs_theme_base(rs_theme theme)
{
    return theme & RS_THEME_LIGHT;
}

rs_theme rs_theme_with_base(rs_theme theme, rs_theme base)
{
    return theme - rs_theme_base(theme) + rs_theme_base(base);
}

static unsigned shift_of(rs_state state)
{
    return 1 + state * PAINT_BITS;
}

unsigned rs_theme_paint(rs_theme theme, rs_state state)
{
    return theme >> shift_of(state) & PAINT_MASK;
}

rs_theme rs_theme_painted(rs_theme theme, rs_state state, unsigned paint)
{
    return theme ^ (rs_theme_paint(theme, state) ^ paint) << shift_of(state);
}

const rs_palette *rs_palette_fill(rs_palette *palette, rs_theme theme)
{
    *palette = palettes[rs_theme_base(theme)];
    for (rs_state state = 0; state < RS_STATES; state++)
        if (rs_theme_paint(theme, state))
            palette->states[state] = rs_paint_color(rs_theme_paint(theme, state), theme);
    if (rs_theme_paint(theme, RS_STATE_COMPUTING)) {
        palette->tones[0] = rs_color_mix(palette->states[RS_STATE_COMPUTING], palette->background, TONE_SPREAD);
        palette->tones[1] = rs_color_mix(palette->states[RS_STATE_COMPUTING], palette->text, TONE_SPREAD);
    }
    return palette;
}

const char *rs_state_name(rs_state state)
{
    static const char *const names[RS_STATES] = {"Computing", "MPI", "Waiting", "Not recorded"};
    return names[state];
}

rs_state rs_state_of(rs_activity activity)
{
    if (activity == RS_ACTIVITY_COMPUTING)
        return RS_STATE_COMPUTING;
    return activity == RS_ACTIVITY_MPI ? RS_STATE_MPI : RS_STATE_UNRECORDED;
}

static uint8_t channel(float value)
{
    return (uint8_t)(RS_CLAMP(value, 0.0F, (float)UINT8_MAX) + 0.499F);
}

static uint8_t between(uint8_t one, uint8_t other, float share)
{
    return channel((float)one + (float)(other - one) * share);
}

rs_color rs_color_mix(rs_color one, rs_color other, float share)
{
    return (rs_color){between(one.red, other.red, share), between(one.green, other.green, share),
                      between(one.blue, other.blue, share), between(one.alpha, other.alpha, share)};
}

rs_color rs_color_faded(rs_color color, float opacity)
{
    color.alpha = channel((float)color.alpha * opacity);
    return color;
}

rs_color rs_color_ink(rs_color ground)
{
    static const rs_color black = RGB(0x10141a);
    static const rs_color white = RGB(0xffffff);
    float luma = 0.299F * (float)ground.red + 0.587F * (float)ground.green + 0.114F * (float)ground.blue;
    return luma > 140 ? black : white;
}

/* Squares are close to amounts of light, so a mix of them looks as thin stripes of the colours would from afar. */
static vec4s light_of(rs_color color)
{
    vec4s channels = {{color.red, color.green, color.blue, 0}};
    return glms_vec4_mul(channels, channels);
}

static rs_color color_of(vec4s light, float opacity)
{
    return (rs_color){channel(sqrtf(light.x)), channel(sqrtf(light.y)), channel(sqrtf(light.z)),
                      channel(opacity * UINT8_MAX)};
}

rs_color rs_palette_state(const rs_palette *palette, unsigned hidden, rs_state state, float tone)
{
    if (hidden & 1U << state)
        return palette->muted;
    if (state == RS_STATE_COMPUTING)
        return color_of(glms_vec4_lerp(light_of(palette->tones[0]), light_of(palette->tones[1]), tone), 1);
    return palette->states[state];
}

void rs_palette_cells(const rs_palette *palette, unsigned hidden, const rs_cell *cells, size_t count, rs_color *colors)
{
    vec4s lights[RS_STATES];
    for (rs_state state = 0; state < RS_STATES; state++)
        lights[state] = light_of(rs_palette_state(palette, hidden, state, 0));
    vec4s muted = light_of(palette->muted);
    vec4s last_tone = light_of(rs_palette_state(palette, hidden, RS_STATE_COMPUTING, 1));
    for (size_t index = 0; index < count; index++) {
        const rs_cell *cell = &cells[index];
        float kept = rs_cell_kept(cell);
        vec4s light =
            glms_vec4_scale(glms_vec4_lerp(lights[RS_STATE_COMPUTING], last_tone, cell->tone), cell->computing);
        light = glms_vec4_muladds(lights[RS_STATE_MPI], cell->mpi, light);
        light = glms_vec4_muladds(lights[RS_STATE_WAITING], cell->waiting, light);
        light = glms_vec4_muladds(lights[RS_STATE_UNRECORDED], cell->unrecorded, light);
        float running = kept + cell->muted;
        light = kept > 0 ? glms_vec4_divs(light, kept) : muted;
        if (cell->muted > 0)
            light = glms_vec4_lerp(light, muted, (1 - LEAST_KEPT) * cell->muted / running);
        colors[index] = running > 0 ? color_of(light, running) : (rs_color){0};
    }
}

rs_color rs_palette_cell(const rs_palette *palette, unsigned hidden, const rs_cell *cell)
{
    rs_color color;
    rs_palette_cells(palette, hidden, cell, 1, &color);
    return color;
}

rs_color rs_palette_ramp(const rs_palette *palette, float share)
{
    if (isnan(share))
        return palette->muted;
    float place = RS_CLAMP(share, 0, 1) * (RS_RAMP_STOPS - 1);
    int stop = RS_MIN((int)place, RS_RAMP_STOPS - 2);
    return rs_color_mix(palette->ramp[stop], palette->ramp[stop + 1], place - (float)stop);
}
