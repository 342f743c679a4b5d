/* Writes the sound of a programme to a file. It needs no sound card. */
#pragma once

#include "app/listening/programme.h"

/* The format follows the path's ending: .wav, .flac or .ogg. The file appears whole or not at all. The captions,
 * which may be null, are added to. */
bool rs_sound_file_write(const rs_programme *programme, const rs_listening *listening, const char *path,
                         rs_captions *captions, rs_error *error);

/* Finds a wrong ending or an unwritable place before a trace is opened, which can take long. It leaves nothing. */
bool rs_sound_file_check(const char *path, rs_error *error);

/* A compressed sound file in memory, of a kind that browsers play. */
typedef struct rs_sound_clip {
    const char *media_type;
    uint8_t *bytes; /* release with free() */
    size_t size;
} rs_sound_clip;

bool rs_sound_clip_make(rs_sound_clip *clip, const rs_study *study, const rs_listening *listening, rs_error *error);
