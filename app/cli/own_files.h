/* Files and folders whose names the program chooses. Release the names with free(). */
#pragma once

#include "base/error.h"

/* A new, empty folder STEM-XXXXXX in `parent`, which is made too. */
char *rs_own_folder_make(const char *parent, const char *stem, rs_error *error);

/* With its files, and frees the name. An index that is mapped lasts without its name. Accepts null. */
void rs_own_folder_remove(char *folder);

/* rankscape-DATE-TIME.ENDING, which is not yet there: in the working folder, or at home if that cannot be written. */
char *rs_own_file_name(const char *ending);
