/* Numbers as a sound map writes them. */
#pragma once

#include "audio/maps/vocabulary.h"
#include "base/settings.h"

/* The kinds of unit that a measure's values may carry. */
typedef enum rs_units {
    RS_UNITS_SHARE = 1,
    RS_UNITS_TIME = 2,
    RS_UNITS_BYTES = 4,
    RS_UNITS_COUNT = 8,
    RS_UNITS_ANY = 15,
} rs_units;

/* A measure's value, with no unit or one of those kinds. It narrows them to what it finds, for a range's other end. */
bool rs_amount_read(const char *text, unsigned *units, rs_file_line place, double *amount, rs_error *error);

/* Reads a value within the parameter's bounds: "0.5", "50%" or "-6 dB"; or for a frequency "440 Hz" or "A4". */
bool rs_amount_read_for(const rs_parameter_word *parameter, const char *text, rs_file_line place, double *amount,
                        rs_error *error);
