/* Writes the steps of one actor after another. One thread uses a scribe. */
#pragma once

#include "reduce/replay/operations.h"

/* What the scribes of a script share. */
typedef struct rs_script_file {
    int descriptor;
    _Atomic uint64_t size;
    atomic_int failure; /* an errno */
} rs_script_file;

typedef struct rs_scribe rs_scribe;

rs_scribe *rs_scribe_create(rs_script *script, rs_script_file *file);

/* The actors of one rank must come in a row. */
void rs_scribe_write(rs_scribe *scribe, uint32_t number);

/* Writes what it still holds, and adds what it has counted to the script. One scribe at a time. */
void rs_scribe_destroy(rs_scribe **scribe);
