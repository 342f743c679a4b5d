/* The lines of source at a place. */
#pragma once

#include "reduce/search/results.h"

/* Looks in the folder, then where the place says, then around the trace. Both may be null. Release with free(). */
rs_snippet *rs_snippet_find(rs_code_place place, const char *code_folder, const char *trace);
