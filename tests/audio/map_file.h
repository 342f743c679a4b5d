/* Sound maps written by a test. */
#pragma once

#include <criterion/criterion.h>
#include <stdio.h>

#include "tests/support/scratch.h"

/* Replaces the file as an editor does, and returns its path. */
static inline const char *file_with(const char *name, const char *text)
{
    FILE *file = fopen(scratch_path("draft"), "w");
    cr_assert(file);
    fputs(text, file);
    fclose(file);
    cr_assert_eq(rename(scratch_path("draft"), scratch_path(name)), 0);
    return scratch_path(name);
}
