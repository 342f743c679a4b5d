/* The options that say where sound goes, for every command that makes any. */
#pragma once

#include "app/cli/arguments.h"
#include "audio/output.h"

extern const rs_option rs_sound_output_options[];

/* `live` is false where the sound goes into a file, which makes --device wrong usage. It opens no card. */
bool rs_sound_output_read(rs_sound_output *output, const rs_arguments *arguments, bool live, rs_error *error);
