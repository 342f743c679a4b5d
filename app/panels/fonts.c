#include "app/panels/fonts.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render3d/font.h"

enum { MOST_EXTRAS = 2048, MOST_FALLBACKS = 6, FIRST_EXTRA = 0x100 };

static const float LEADING_PER_SIZE = 1.14F;

static const struct {
    float size; /* from ascender to descender, in points */
    bool strong;
} styles[RS_TYPES] = {
    [RS_TYPE_BODY] = {16, false},      [RS_TYPE_STRONG] = {16, true}, [RS_TYPE_SMALL] = {14.5F, false},
    [RS_TYPE_CAPTION] = {14.5F, true}, [RS_TYPE_TITLE] = {22, true},  [RS_TYPE_FIGURE] = {34, true},
};

/* Latin-1, dashes and quotes, the ellipsis, the four arrows, the minus sign and the replacement character. */
static const uint16_t usual_ranges[] = {0x20,   0x7E,   0xA0,   0xFF,   0x2013, 0x201D, 0x2026,
                                        0x2026, 0x2190, 0x2193, 0x2212, 0x2212, 0xFFFD, 0xFFFD};

float rs_type_leading(rs_type type)
{
    return roundf(styles[type].size * LEADING_PER_SIZE);
}

static void add_fallback(rs_fonts *fonts, unsigned character)
{
    char *path = rs_font_find_character(character);
    bool wanted = path && fonts->fallback_paths.count < MOST_FALLBACKS && strcmp(path, fonts->regular_path) != 0;
    for (size_t index = 0; wanted && index < fonts->fallback_paths.count; index++)
        wanted = strcmp(path, fonts->fallback_paths.items[index]) != 0;
    if (wanted)
        RS_ARRAY_PUSH(fonts->fallback_paths, path);
    else
        free(path);
}

bool rs_fonts_find(rs_fonts *fonts, rs_error *error)
{
    fonts->regular_path = rs_font_find(false, error);
    fonts->strong_path = fonts->regular_path ? rs_font_find(true, error) : NULL;
    if (!fonts->strong_path)
        return false;
    add_fallback(fonts, RS_REPLACEMENT_CHARACTER);
    return true;
}

void rs_fonts_release(rs_fonts *fonts)
{
    free(fonts->regular_path);
    free(fonts->strong_path);
    for (size_t index = 0; index < fonts->fallback_paths.count; index++)
        free(fonts->fallback_paths.items[index]);
    RS_ARRAY_RELEASE(fonts->fallback_paths);
    RS_ARRAY_RELEASE(fonts->extras);
    *fonts = (rs_fonts){0};
}

bool rs_fonts_lacking(const rs_fonts *fonts)
{
    return fonts->extras_loaded < fonts->extras.count;
}

static bool load(const rs_fonts *fonts, rs_toolkit *toolkit)
{
    uint16_t ranges[RS_COUNT(usual_ranges) + 2 * MOST_EXTRAS + 1] = {0};
    memcpy(ranges, usual_ranges, sizeof usual_ranges);
    for (size_t index = 0; index < 2 * fonts->extras.count; index++)
        ranges[RS_COUNT(usual_ranges) + index] = fonts->extras.items[index / 2];

    const char *paths[2][MOST_FALLBACKS + 2] = {{fonts->regular_path}, {fonts->strong_path}};
    for (size_t index = 0; index < fonts->fallback_paths.count; index++)
        paths[0][index + 1] = paths[1][index + 1] = fonts->fallback_paths.items[index];
    rs_font_recipe recipes[RS_TYPES];
    for (rs_type type = 0; type < RS_TYPES; type++)
        recipes[type] = (rs_font_recipe){roundf(styles[type].size * fonts->scale), paths[styles[type].strong]};
    return rs_toolkit_load_fonts(toolkit, recipes, RS_TYPES, ranges);
}

bool rs_fonts_update(rs_fonts *fonts, rs_toolkit *toolkit, float scale, rs_error *error)
{
    if (scale == fonts->scale && !rs_fonts_lacking(fonts))
        return true;
    fonts->scale = scale;
    for (; rs_fonts_lacking(fonts); fonts->extras_loaded++)
        add_fallback(fonts, fonts->extras.items[fonts->extras_loaded]);
    while (!load(fonts, toolkit)) {
        if (fonts->fallback_paths.count == 0)
            return rs_fail(error, "cannot read the font %s. Install it again", fonts->regular_path);
        free(fonts->fallback_paths.items[--fonts->fallback_paths.count]);
    }
    return true;
}

static void ask_for(rs_fonts *fonts, uint16_t character)
{
    for (size_t index = 0; index < fonts->extras.count; index++)
        if (fonts->extras.items[index] == character)
            return;
    if (fonts->extras.count < MOST_EXTRAS)
        RS_ARRAY_PUSH(fonts->extras, character);
}

uint16_t rs_fonts_choose(rs_fonts *fonts, const rs_toolkit *toolkit, rs_type type, uint32_t character)
{
    if (character > UINT16_MAX || rs_text_is_unsafe(character))
        return RS_REPLACEMENT_CHARACTER;
    if (rs_toolkit_has_glyph(toolkit, type, (uint16_t)character))
        return (uint16_t)character;
    if (character >= FIRST_EXTRA)
        ask_for(fonts, (uint16_t)character);
    return RS_REPLACEMENT_CHARACTER;
}
