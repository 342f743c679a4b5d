/* Plays a programme on the sound card from its beginning to its end, with no window. */
#pragma once

#include "app/listening/programme.h"

typedef enum rs_recital_style {
    RS_RECITAL_USUAL, /* captions, and on a terminal a progress line */
    RS_RECITAL_PLAIN, /* captions alone */
    RS_RECITAL_QUIET, /* nothing on standard output */
} rs_recital_style;

/* Says what each stream tells, and adds to the captions as it goes. An edited map replaces the listening's. Returns
 * when the sound has ended. On SIGINT or SIGTERM the sound fades out, and then the signal ends the program. */
bool rs_recital_play(const rs_programme *programme, rs_listening *listening, rs_recital_style style,
                     rs_captions *captions, rs_error *error);

/* Finds a missing sound card before a trace is opened, which can take long. */
bool rs_recital_check(const rs_sound_output *output, rs_error *error);
