/* What `view` and `render` share: the options that say how a picture looks, and the name in its title. */
#pragma once

#include "app/cli/study.h"
#include "scenes/palette.h"

typedef struct rs_size {
    uint32_t width;
    uint32_t height;
} rs_size;

/* "1280x720". False for anything else, and for a size that is too small or too large. */
bool rs_size_read(rs_size *size, const char *text, rs_size least);

/* --size. Leaves *size if it is absent. */
bool rs_look_size(const rs_arguments *arguments, rs_size least, rs_size *size, rs_error *error);

/* What a title calls a trace: its file, after its folder if the file has the name that tracers give them all.
 * Valid UTF-8 without control characters. Release with free(). */
char *rs_look_name(const char *path);
