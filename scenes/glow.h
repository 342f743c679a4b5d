/* Light on what is being heard, as plain values. Whoever plays the sound says how far each glow has come. */
#pragma once

#include "trace/model.h"

typedef enum rs_glow_kind {
    RS_GLOW_COLLECTIVE,
    RS_GLOW_BURST,
    RS_GLOW_OUTLIER,
    RS_GLOW_MARKER,
    RS_GLOW_HANG,
    RS_GLOW_BEATING, /* a source of it, which breathes for as long as it sounds */
    RS_GLOW_KINDS,
} rs_glow_kind;

enum { RS_GLOW_NAME_SIZE = 64, RS_GLOW_LIMIT = 40 };

typedef struct rs_glow {
    rs_glow_kind kind;
    rs_time time;
    uint32_t rank;                /* RS_NONE lights all ranks at that time */
    float brightness;             /* from 0 to 1 */
    float spread;                 /* how far its ring has widened, from 0 to 1 */
    char name[RS_GLOW_NAME_SIZE]; /* any bytes; may be empty */
} rs_glow;

typedef struct rs_glows {
    size_t count;
    rs_glow items[RS_GLOW_LIMIT]; /* the oldest first */
} rs_glows;
