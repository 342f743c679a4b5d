/* What is done with a trace once it lies in a file. */
#pragma once

#include "reduce/query/source.h"
#include "tests/fuzz/targets.h"

#define FUZZ_INDEX_FOLDER "index"

enum { FUZZ_MEMORY = 32 * RS_MIB };

static const rs_store_options FUZZ_STORE = {.index_folder = FUZZ_INDEX_FOLDER, .memory = FUZZ_MEMORY, .threads = 1};

/* Opens the trace and reads every location. A share of inputs is indexed and asked about too. */
void fuzz_trace(const char *path, const rs_format *format, fuzz_input input);

/* Runs modules and the queries that scenes ask. */
void fuzz_ask_about(rs_source *source, fuzz_input input);

/* A recording of the project's own, whose index is in a folder apart. It stays open. */
rs_source *fuzz_sound_source(void);

/* Reads all of a text, so that a sanitizer checks it. */
void fuzz_touch(const char *text);
