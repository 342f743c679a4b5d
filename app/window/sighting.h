/* What is at the path of a recording that is followed, as far as that shows without opening it. */
#pragma once

#include "base/error.h"
#include "base/units.h"

typedef struct rs_sighting {
    bool folder;
    bool recording;
    uint64_t identity; /* of the file or folder itself */
    uint64_t stamp;    /* of that and its content */
} rs_sighting;

/* Zero if nothing is there. */
rs_sighting rs_sighting_of(const char *path);

/* True if no recorder holds the live folder. One holds it from before it counts as a recording. */
bool rs_sighting_deserted(const char *path);

/* A descriptor for poll() that is readable once the path may have been replaced; or -1 if the kernel gives none. */
int rs_sighting_open_alarm(void);

/* Call before a sighting. False if it would not ring. */
bool rs_sighting_set_alarm(int alarm, const char *path);
