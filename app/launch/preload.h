/* Finds what is built and installed along with the program, and sets up a command's environment to load it. */
#pragma once

#include "app/launch/record.h"
#include "base/memory.h"

/* The path of a file that lies in `build_folder` of a build tree, or with the libraries of an installation, wherever
 * that was moved to. Release it with free(). Null if it is missing, as in a build without MPI. */
char *rs_companion_find(const char *build_folder, const char *name, rs_error *error);

typedef struct rs_preload {
    char *libraries;           /* the folder that they are in */
    RS_ARRAY(char *) settings; /* "NAME=value", ending with null */
    RS_ARRAY(char *) words;    /* the command to run, likewise */
    rs_arena texts;
} rs_preload;

/* Fails if this build cannot record. */
bool rs_preload_find(rs_preload *preload, rs_error *error);

/* Fills the settings and the words. What the user preloads stays, and comes first. */
void rs_preload_configure(rs_preload *preload, const rs_record_request *request, const char *folder);

void rs_preload_release(rs_preload *preload);
