/* Lines that name what is heard, and their printing on standard output. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

enum { RS_CAPTION_RANK_LIMIT = 2, RS_CAPTION_SIZE = 320, RS_CAPTION_NO_TIME = -1 };

/* How long it takes to read or speak one. */
#define RS_CAPTION_READING_S 2.0

typedef struct rs_caption {
    const char *kind; /* a constant word, for programs */
    double at_s;      /* from the start of the sound */
    rs_time time;     /* in the trace, or RS_CAPTION_NO_TIME */
    uint32_t ranks[RS_CAPTION_RANK_LIMIT];
    size_t rank_count;
    char text[RS_CAPTION_SIZE]; /* it may hold names from a trace: any bytes but zero */
} rs_caption;

typedef RS_ARRAY(rs_caption) rs_captions;

/* Appends a copy of `caption` with this text. */
void rs_captions_add(rs_captions *captions, rs_caption caption, const char *format, ...) RS_PRINTF(3);

/* One whole line. If it is timed, it begins with its times in the sound and in the trace. */
void rs_caption_print(const rs_caption *caption, bool timed);

/* `seconds` is the length of the sound. */
void rs_captions_print_json(const rs_captions *captions, const char *map, double seconds);
