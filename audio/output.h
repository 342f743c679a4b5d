/* Where the sound goes, and what it is made for. */
#pragma once

#include "base/error.h"
#include "base/units.h"

typedef enum rs_hearing {
    RS_HEARING_USUAL,      /* headphones where a card reports them, and otherwise speakers */
    RS_HEARING_HEADPHONES, /* each source is filtered as a head would (HRTF) */
    RS_HEARING_SPEAKERS,   /* sources are panned */
    RS_HEARING_MONO,       /* both channels are the same; distance still counts */
    RS_HEARING_COUNT,
} rs_hearing;

/* "auto", "headphones", "speakers" or "mono". */
const char *rs_hearing_name(rs_hearing hearing);

enum { RS_CARD_NAME_SIZE = 256, RS_CARD_LIMIT = 16 };

/* The zero value is the system's default card, heard as usual. */
typedef struct rs_sound_output {
    char card[RS_CARD_NAME_SIZE]; /* its name, or a part that no other card's has, in any case */
    rs_hearing hearing;
} rs_sound_output;
