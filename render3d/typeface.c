#include "render3d/typeface.h"

#include <ft2build.h>
#include <math.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_OUTLINE_H

#include "base/map.h"
#include "base/text.h"
#include "render3d/font.h"

enum {
    PEN_POSITIONS = 4, /* within a pixel */
    UNITS_A_PIXEL = 64,
    FALLBACK_SEARCHES = 32, /* each takes milliseconds, and a trace's names can hold any number of characters */
};

typedef struct font {
    char *path;
    FT_Face face;
} font;

/* A character in one weight, at any size. */
typedef struct shape {
    FT_Face face;
    FT_UInt index;
    float advance; /* in ems */
} shape;

struct rs_typeface {
    FT_Library library;
    RS_ARRAY(font) fonts; /* the regular one, the strong one, then those for characters that they lack */
    unsigned searches;
    rs_map shapes;
    rs_map glyphs;
    rs_atlas atlas;
    uint32_t shelf_top; /* glyphs fill the atlas shelf by shelf */
    uint32_t shelf_bottom;
    uint32_t shelf_used;
};

/* Takes the path over. */
static bool add_font(rs_typeface *typeface, char *path, rs_error *error)
{
    if (!path)
        return false;
    font added = {.path = path};
    if (FT_New_Face(typeface->library, path, 0, &added.face) || !FT_IS_SCALABLE(added.face)) {
        rs_error_set(error, RS_ERROR_FAILED, "%s: cannot read this font. Reinstall it, or install fonts-inter.", path);
        free(path);
        return false;
    }
    RS_ARRAY_PUSH(typeface->fonts, added);
    return true;
}

rs_typeface *rs_typeface_create(rs_error *error)
{
    rs_typeface *typeface = RS_NEW(rs_typeface, 1);
    typeface->shapes = RS_MAP_OF(shape);
    typeface->glyphs = RS_MAP_OF(rs_glyph);
    typeface->atlas.coverage = RS_NEW(uint8_t, RS_ATLAS_SIZE * RS_ATLAS_SIZE);
    bool ready = (!FT_Init_FreeType(&typeface->library) || rs_fail(error, "cannot start FreeType to draw text.")) &&
                 add_font(typeface, rs_font_find(false, error), error) &&
                 add_font(typeface, rs_font_find(true, error), error);
    if (!ready)
        rs_typeface_destroy(&typeface);
    return typeface;
}

void rs_typeface_destroy(rs_typeface **typeface)
{
    rs_typeface *self = *typeface;
    if (!self)
        return;
    FT_Done_FreeType(self->library);
    for (size_t index = 0; index < self->fonts.count; index++)
        free(self->fonts.items[index].path);
    RS_ARRAY_RELEASE(self->fonts);
    rs_map_release(&self->shapes);
    rs_map_release(&self->glyphs);
    free(self->atlas.coverage);
    free(self);
    *typeface = NULL;
}

rs_atlas *rs_typeface_atlas(rs_typeface *typeface)
{
    return &typeface->atlas;
}

static FT_Face face_for(rs_typeface *typeface, uint32_t character, bool strong)
{
    FT_Face own = typeface->fonts.items[strong].face;
    if (FT_Get_Char_Index(own, character))
        return own;
    for (size_t index = 0; index < typeface->fonts.count; index++)
        if (FT_Get_Char_Index(typeface->fonts.items[index].face, character))
            return typeface->fonts.items[index].face;
    if (typeface->searches == FALLBACK_SEARCHES)
        return own;
    typeface->searches++;
    rs_error ignored = {0};
    bool found = add_font(typeface, rs_font_find_character(character), &ignored);
    return found ? typeface->fonts.items[typeface->fonts.count - 1].face : own;
}

static shape shape_of(rs_typeface *typeface, uint32_t character, bool strong)
{
    shape *known = rs_map_insert(&typeface->shapes, (uint64_t)character << 1 | strong);
    if (!known->face) {
        known->face = face_for(typeface, character, strong);
        known->index = FT_Get_Char_Index(known->face, character);
        FT_Fixed advance = 0;
        FT_Get_Advance(known->face, known->index, FT_LOAD_NO_SCALE, &advance);
        known->advance = (float)advance / (float)known->face->units_per_EM;
    }
    return *known;
}

float rs_typeface_advance(rs_typeface *typeface, uint32_t character, rs_font_style style)
{
    return shape_of(typeface, character, style.strong).advance * style.size;
}

float rs_typeface_measure(rs_typeface *typeface, const char *text, rs_font_style style)
{
    float width = 0;
    for (uint32_t character = rs_text_next(&text); character; character = rs_text_next(&text))
        width += rs_typeface_advance(typeface, character, style);
    return width;
}

static float measure(void *typeface, const char *text, rs_font_style style)
{
    return rs_typeface_measure(typeface, text, style);
}

rs_ruler rs_typeface_ruler(rs_typeface *typeface)
{
    return (rs_ruler){measure, typeface};
}

const char *rs_typeface_font_of(rs_typeface *typeface, uint32_t character, bool strong)
{
    FT_Face face = shape_of(typeface, character, strong).face;
    const font *each = typeface->fonts.items;
    while (each->face != face)
        each++;
    return each->path;
}

static void make_room(rs_typeface *typeface, uint32_t width, uint32_t height)
{
    if (typeface->shelf_used + width > RS_ATLAS_SIZE) {
        typeface->shelf_top = typeface->shelf_bottom;
        typeface->shelf_used = 0;
    }
    if (typeface->shelf_top + height > RS_ATLAS_SIZE) {
        rs_map_release(&typeface->glyphs);
        typeface->atlas.generation++;
        typeface->shelf_top = 0;
        typeface->shelf_bottom = 0;
        typeface->shelf_used = 0;
    }
    typeface->shelf_bottom = RS_MAX(typeface->shelf_bottom, typeface->shelf_top + height);
}

/* With a clear texel all round, for a reader that blends neighbours. */
static rs_box shelve(rs_typeface *typeface, const FT_Bitmap *bitmap)
{
    make_room(typeface, bitmap->width + 2, bitmap->rows + 2);
    rs_atlas *atlas = &typeface->atlas;
    uint32_t left = typeface->shelf_used + 1;
    uint32_t top = typeface->shelf_top + 1;
    for (uint32_t row = top - 1; row <= top + bitmap->rows; row++)
        memset(&atlas->coverage[row * RS_ATLAS_SIZE + left - 1], 0, bitmap->width + 2);
    for (uint32_t row = 0; row < bitmap->rows; row++)
        memcpy(&atlas->coverage[(top + row) * RS_ATLAS_SIZE + left], bitmap->buffer + (ptrdiff_t)row * bitmap->pitch,
               bitmap->width);
    typeface->shelf_used += bitmap->width + 2;
    atlas->fresh_from = RS_MIN(atlas->fresh_from, top - 1);
    atlas->fresh_to = RS_MAX(atlas->fresh_to, typeface->shelf_bottom);
    return (rs_box){(float)left, (float)top, (float)(left + bitmap->width), (float)(top + bitmap->rows)};
}

static rs_glyph rasterise(rs_typeface *typeface, shape outline, long size, long pen_position)
{
    FT_GlyphSlot slot = outline.face->glyph;
    if (FT_Set_Char_Size(outline.face, 0, size, 0, 0) ||
        FT_Load_Glyph(outline.face, outline.index, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP))
        return (rs_glyph){0};
    FT_Outline_Translate(&slot->outline, pen_position * UNITS_A_PIXEL / PEN_POSITIONS, 0);
    if (FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) || !slot->bitmap.buffer ||
        slot->bitmap.width + 2 > RS_ATLAS_SIZE || slot->bitmap.rows + 2 > RS_ATLAS_SIZE)
        return (rs_glyph){0};
    return (rs_glyph){shelve(typeface, &slot->bitmap), (float)slot->bitmap_left, (float)-slot->bitmap_top};
}

rs_glyph rs_typeface_glyph(rs_typeface *typeface, uint32_t character, rs_font_style style, float fraction)
{
    long size = lroundf(style.size * UNITS_A_PIXEL);
    long pen_position = RS_MIN((long)(fraction * PEN_POSITIONS), PEN_POSITIONS - 1);
    uint64_t key = (uint64_t)(size * PEN_POSITIONS + pen_position) << 32 | character << 1 | style.strong;
    const rs_glyph *known = rs_map_find(&typeface->glyphs, key);
    if (known)
        return *known;
    rs_glyph glyph = rasterise(typeface, shape_of(typeface, character, style.strong), size, pen_position);
    *(rs_glyph *)rs_map_insert(&typeface->glyphs, key) = glyph;
    return glyph;
}
