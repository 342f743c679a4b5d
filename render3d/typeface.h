/* Anti-aliased glyphs at any size, packed into one atlas as they are first needed. No graphics calls. */
#pragma once

#include "scenes/graph.h"

enum { RS_ATLAS_SIZE = 2048 };

typedef struct rs_atlas {
    uint8_t *coverage;   /* RS_ATLAS_SIZE rows of as many bytes */
    uint32_t fresh_from; /* the rows that have changed since the reader set this to `fresh_to` */
    uint32_t fresh_to;
    uint32_t generation; /* rises when the atlas was full and began again, which voids all earlier glyphs */
} rs_atlas;

typedef struct rs_glyph {
    rs_box in_atlas;
    float left; /* of its bitmap, from the pen's pixel on the baseline */
    float top;
} rs_glyph;

typedef struct rs_typeface rs_typeface;

rs_typeface *rs_typeface_create(rs_error *error);
void rs_typeface_destroy(rs_typeface **typeface);

rs_atlas *rs_typeface_atlas(rs_typeface *typeface);

/* In pixels, with their fractions. */
float rs_typeface_advance(rs_typeface *typeface, uint32_t character, rs_font_style style);
float rs_typeface_measure(rs_typeface *typeface, const char *text, rs_font_style style);

/* Valid as long as the typeface. */
rs_ruler rs_typeface_ruler(rs_typeface *typeface);

/* The path of the font that draws the character. It is one pointer for each font, and lasts as long as the typeface. */
const char *rs_typeface_font_of(rs_typeface *typeface, uint32_t character, bool strong);

/* For a pen that is `fraction` of the way through its pixel. */
rs_glyph rs_typeface_glyph(rs_typeface *typeface, uint32_t character, rs_font_style style, float fraction);
