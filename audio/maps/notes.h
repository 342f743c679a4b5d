/* Notes by name, and scales, in equal temperament with A4 at 440 Hz. */
#pragma once

#include "base/settings.h"

/* Reads "A4", "F#3" or "Bb5". False for anything else. */
bool rs_note_read(const char *text, double *hertz);

/* Reads "pentatonic" or "D minor". A scale has a bit for each of its notes, from C up. */
bool rs_scale_read(const rs_setting *setting, uint16_t *scale, rs_error *error);

/* The scale's nearest note. The scale 0 holds every frequency. */
double rs_scale_nearest(uint16_t scale, double hertz);
