/* The panels' type styles, kept sharp at the display's scale. Characters beyond Latin are loaded once a text needs
 * them, from whichever of the system's fonts has them. */
#pragma once

#include "app/panels/toolkit.h"

typedef enum rs_type {
    RS_TYPE_BODY,
    RS_TYPE_STRONG,
    RS_TYPE_SMALL,
    RS_TYPE_CAPTION, /* small and strong */
    RS_TYPE_TITLE,
    RS_TYPE_FIGURE, /* one large number */
    RS_TYPES,
} rs_type;

typedef struct rs_fonts {
    char *regular_path;
    char *strong_path;
    RS_ARRAY(char *) fallback_paths;
    RS_ARRAY(uint16_t) extras; /* the characters that texts have asked for */
    size_t extras_loaded;
    float scale;
} rs_fonts;

bool rs_fonts_find(rs_fonts *fonts, rs_error *error);
void rs_fonts_release(rs_fonts *fonts);

/* True if characters were asked for that the next update will load. */
bool rs_fonts_lacking(const rs_fonts *fonts);

/* Call between passes. It does nothing unless the scale has changed or characters are lacking. */
bool rs_fonts_update(rs_fonts *fonts, rs_toolkit *toolkit, float scale, rs_error *error);

/* The character to draw for one of a text: itself, or the replacement character while no font has it. */
uint16_t rs_fonts_choose(rs_fonts *fonts, const rs_toolkit *toolkit, rs_type type, uint32_t character);

/* From one line to the next, in points. */
float rs_type_leading(rs_type type);
