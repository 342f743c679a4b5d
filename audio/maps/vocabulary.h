/* The names by which a map's file knows instruments, their parameters and the sound's own measures. */
#pragma once

#include "audio/sound_map.h"

typedef struct rs_parameter_word {
    const char *name;
    double lowest; /* the bounds within which instruments keep their promise */
    double highest;
    double usual;     /* where a stream does not set it */
    const char *unit; /* "Hz", "s" or empty */
} rs_parameter_word;

typedef struct rs_instrument_word {
    const char *name;
    const rs_instrument *instrument;
    double room;      /* the share of the mix's headroom that it takes */
    uint32_t follows; /* a bit for each rs_sound_parameter */
    bool placed;      /* it follows the zones */
    bool cast;        /* it plays the settings' notes */
} rs_instrument_word;

extern const rs_parameter_word rs_parameter_words[RS_SOUND_PARAMETER_COUNT];
extern const char *const rs_measure_words[RS_HEARD_METRIC_COUNT];

/* Ends with a zero entry. */
extern const rs_instrument_word rs_instrument_words[];
