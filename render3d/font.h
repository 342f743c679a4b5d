/* Finds the typeface of scenes and panels: Inter, or else DejaVu Sans, or else the system's sans serif. */
#pragma once

#include "base/error.h"

/* The path of the regular or the strong face. Release with free(). */
char *rs_font_find(bool strong, rs_error *error);

/* The path of a face that has the character, or null. Release with free(). */
char *rs_font_find_character(unsigned character);
