/* Holds back the signals that ask the program to end, so that it can fade out and tidy the terminal first. */
#pragma once

#include <signal.h>

#include "base/units.h"

typedef struct rs_interruption {
    sigset_t held;
    sigset_t mask_before;
    int caught; /* a signal's number, or 0 */
} rs_interruption;

/* Threads that start afterwards hold them back too. A signal that the program was told to ignore stays ignored. */
void rs_interruption_hold(rs_interruption *interruption);

/* Sleeps, and is false as soon as a signal has come. */
bool rs_interruption_sleep(rs_interruption *interruption, rs_time duration);

/* Ends the program by the signal that came, if one did, so that a shell's loop around it ends too. */
void rs_interruption_release(rs_interruption *interruption);
