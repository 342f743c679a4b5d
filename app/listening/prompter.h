/* What the terminal shows while a sound plays: captions on standard output, and under them a progress line on standard
 * error. A plain prompter writes whole lines and never draws over one, as a screen reader or a log needs. */
#pragma once

#include "app/listening/caption.h"

typedef struct rs_prompter {
    bool plain;
    bool drawn; /* the cursor is on the progress line */
} rs_prompter;

/* It is plain if that is asked for, if either stream is no terminal, or if the terminal is dumb. */
rs_prompter rs_prompter_open(bool plain);

void rs_prompter_caption(rs_prompter *prompter, const rs_caption *caption);

/* `share` is from 0 to 1. The note is the program's own short text. */
void rs_prompter_progress(rs_prompter *prompter, double share, const char *note);

/* Takes the progress line away, as anything else that is written needs. */
void rs_prompter_wipe(rs_prompter *prompter);
