/* Finding a trace in the file system, as the open dialog does it. Nothing here draws. */
#pragma once

#include <limits.h>

#include "base/memory.h"
#include "base/units.h"

/* In the order in which they are listed. */
typedef enum rs_entry_kind { RS_ENTRY_TRACE, RS_ENTRY_FOLDER, RS_ENTRY_OTHER, RS_ENTRY_KINDS } rs_entry_kind;

typedef struct rs_folder_entry {
    const char *name;
    rs_entry_kind kind; /* told by content */
    bool folder;        /* a trace may be one */
    const char *format; /* of a trace */
    uint64_t bytes;
    int64_t changed; /* seconds since 1970; 0 until the entry is examined */
} rs_folder_entry;

typedef struct rs_browser {
    char folder[PATH_MAX]; /* a full path */
    char typed[PATH_MAX];  /* a part of a name, after any path: from the folder, from / or from ~ */

    char listed[PATH_MAX]; /* the folder to which the typed path leads */
    rs_error trouble;      /* why that cannot be listed */
    RS_ARRAY(rs_folder_entry) entries;
    size_t examined;
    rs_arena names;

    RS_ARRAY(const rs_folder_entry *) rows; /* those that match what is typed */
    const rs_folder_entry *chosen;          /* among them; may be null */
} rs_browser;

/* Goes to a folder, with nothing typed. */
void rs_browser_enter(rs_browser *browser, const char *folder);
void rs_browser_leave(rs_browser *browser);
void rs_browser_release(rs_browser *browser);

/* Call when `typed` has changed. */
void rs_browser_follow(rs_browser *browser);

/* Examines entries for a moment, so that a huge or slow folder holds nothing up. True if some are left. */
bool rs_browser_advance(rs_browser *browser);

/* The place of the chosen row, or else the number of rows. */
size_t rs_browser_place(const rs_browser *browser);
void rs_browser_move(rs_browser *browser, int64_t rows);

/* Enters the chosen entry if it is a folder of any kind, and otherwise types its name. */
void rs_browser_complete(rs_browser *browser);

/* Enters what is chosen or typed if it is a plain folder, and gives null. Otherwise it gives its path, which need be
 * no trace. Release with free(). */
char *rs_browser_accept(rs_browser *browser);
