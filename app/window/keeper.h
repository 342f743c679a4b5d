/* Keeps a window's part in the settings file. It saves only what the user has changed in this window, into the file as
 * that then is. So other windows' changes stay, and what the command line chose is not saved. A file that cannot be
 * read is never written. */
#pragma once

#include "app/cli/preferences.h"

typedef struct rs_keeper {
    char *path;              /* null if nothing is kept */
    rs_preference_file file; /* as it was last read or written */
    rs_preferences present;  /* of the window. Assign to it what is no change of the user's */
    rs_error trouble;        /* why nothing is saved now; it is also said on standard error, once */
} rs_keeper;

/* Takes over the path. Nothing is written before the first change. */
void rs_keeper_open(rs_keeper *keeper, char *path);
void rs_keeper_release(rs_keeper *keeper);

/* Reads the file again, for the traces that other windows have opened. */
void rs_keeper_refresh(rs_keeper *keeper);

/* True if rs_keeper_save would have more to save than a size. */
bool rs_keeper_differs(const rs_keeper *keeper, const rs_preferences *now);
void rs_keeper_save(rs_keeper *keeper, const rs_preferences *now);

/* The trace must exist. It becomes the first of the recent ones. */
void rs_keeper_add_recent(rs_keeper *keeper, const char *path);
void rs_keeper_forget_recent(rs_keeper *keeper, const char *path);
