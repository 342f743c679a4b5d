/* Matches regions that are named after a line of the source, across an edit that moves their lines. */
#pragma once

#include "reduce/table.h"

/* A name for each row of a `profile` table. Where both profiles have equally many regions whose names differ only in
 * the line, those get the reference's names, in the order of their lines. Release the array with free(). */
const char **rs_names_as_in(const rs_table *profile, const rs_table *reference);
