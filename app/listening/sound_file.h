/* Writes the sound of a study to a file. It needs no sound card. */
#pragma once

#include "app/cli/study.h"

/* The zero value is an overview: the default map, with the study's window lasting 20 s. */
typedef struct rs_listening {
    double seconds;
} rs_listening;

/* The format follows the path's ending: .wav, .flac or .ogg. The file appears whole or not at all. */
bool rs_sound_file_write(const rs_study *study, const rs_listening *listening, const char *path, rs_error *error);
