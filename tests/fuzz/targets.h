/* The parsers as functions from bytes to nothing. libFuzzer and the seeded mutation test both call these. */
#pragma once

#include "base/units.h"

typedef struct fuzz_input {
    const unsigned char *bytes;
    size_t size;
    /* Most inputs get only a share of the slow work, which their hash chooses. This one gets all of it. */
    bool thorough;
} fuzz_input;

typedef struct fuzz_target {
    const char *name;
    void (*run)(fuzz_input input, const void *subject);
    const void *subject;
} fuzz_target;

/* Ends the program if there is none of that name. It also makes a scratch folder the working one. */
const fuzz_target *fuzz_target_begin(const char *name);

void fuzz_recording(fuzz_input input, const void *subject);
void fuzz_live(fuzz_input input, const void *subject);
void fuzz_index(fuzz_input input, const void *subject);
void fuzz_steps(fuzz_input input, const void *subject);
void fuzz_otf2(fuzz_input input, const void *subject);
void fuzz_paraver(fuzz_input input, const void *subject);
void fuzz_importer(fuzz_input input, const void *format);
void fuzz_detection(fuzz_input input, const void *subject);
void fuzz_settings(fuzz_input input, const void *subject);
void fuzz_protocol(fuzz_input input, const void *subject);
