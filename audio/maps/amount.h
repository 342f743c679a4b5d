/* Numbers as a sound map writes them. */
#pragma once

#include "audio/maps/vocabulary.h"
#include "base/settings.h"

/* Reads a value of a measure: "0.5", "80%", "20 ms" as seconds, or "4 KiB" as bytes. */
bool rs_amount_read(const char *text, rs_file_line place, double *amount, rs_error *error);

/* Reads a value within the parameter's bounds: "0.5", "50%" or "-6 dB"; or for a frequency "440 Hz" or "A4". */
bool rs_amount_read_for(const rs_parameter_word *parameter, const char *text, rs_file_line place, double *amount,
                        rs_error *error);
