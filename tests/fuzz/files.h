/* Makes files of an input, in the working folder. */
#pragma once

#include "tests/fuzz/targets.h"

void fuzz_write(const char *path, fuzz_input input);

/* An input that stands for several files has a line of "--8<--" between them. Takes the next one off the front. */
fuzz_input fuzz_next_part(fuzz_input *rest);

/* An empty part is a missing file. */
void fuzz_write_part(const char *path, fuzz_input part);

/* Of exactly that size. Release with free(). */
unsigned char *fuzz_copy(fuzz_input input);

uint64_t fuzz_hash(fuzz_input input);

/* Makes the folder, or removes the files in it. */
void fuzz_empty_folder(const char *folder);
