/* Where in the program's source a thread stands at the end of the trace. */
#pragma once

#include "base/text.h"
#include "reduce/hang/standstill.h"

typedef struct rs_last_call {
    uint32_t region; /* RS_NONE if it is not known */
    uint32_t place;  /* or RS_NONE */
} rs_last_call;

/* The place of the call that the location ends in, or RS_NONE. Reads a page for each depth. */
uint32_t rs_place_of_unfinished(rs_index *index, uint32_t location, uint32_t region, rs_time since);

/* The MPI call that ended last. It is not known if recording was off after it. */
rs_last_call rs_last_call_find(rs_index *index, uint32_t location);

/* What becomes of a rank that is waited for, and is in no MPI call itself. */
rs_unfinished_call rs_absence_of(rs_index *index, uint32_t location);

/* "jacobi.c:88", without the folders; for a line of 0 only the file. */
typedef struct rs_place_label {
    char text[96];
} rs_place_label;

rs_place_label rs_label_place(const char *file, uint32_t line);
