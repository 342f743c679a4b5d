/* An instrument turns sound parameters into samples. It knows nothing of traces.
 *
 * Parameters may leap from one block to the next, and the instrument glides. Whatever they are, its voices are
 * band-limited and bounded, so that the mix needs no limiter. */
#pragma once

#include "audio/block.h"
#include "audio/metric.h"

/* Each instrument says which of these it follows. */
typedef enum rs_sound_parameter {
    RS_SOUND_LEVEL,      /* amplitude, from 0 to 1 */
    RS_SOUND_PITCH,      /* Hz */
    RS_SOUND_BEATING,    /* Hz */
    RS_SOUND_BRIGHTNESS, /* from 0 to 1 */
    RS_SOUND_POSITION,   /* from 0 at the first rank to 1 at the last, or RS_UNPLACED */
    RS_SOUND_RING,       /* seconds */
    RS_SOUND_TICK,       /* the energy of a stroke in this block, from 0 to 1 */
    RS_SOUND_BLUR,       /* from 0, for single ticks, to 1, for a texture */
    RS_SOUND_DROPS,      /* of rain, in this block */
    RS_SOUND_DROP_LEVEL, /* amplitude, from 0 to 1 */
    RS_SOUND_BREATH,     /* from 0, for a beating tone, to 1, for a rush of air on the same note */
    RS_SOUND_SPLASH,     /* the strength of a stroke in this block, from 0 to 1, */
    RS_SOUND_BELL,       /* of a bell, */
    RS_SOUND_CHIME,      /* and of two rising notes */
    RS_SOUND_KNELL,      /* a low bell tolls while this is above 0, and as strongly */
    RS_SOUND_PARAMETER_COUNT,
} rs_sound_parameter;

#define RS_UNPLACED (-1.0)

typedef struct rs_held_note {
    double hertz;
    double level; /* amplitude, from 0 to 1 */
    double place;
    uint32_t rank; /* that a rank's note or a lost message's stands for */
} rs_held_note;

typedef struct rs_sound_settings {
    double values[RS_SOUND_PARAMETER_COUNT];
    rs_zone zones[RS_ZONES];                   /* where the sound comes from */
    rs_zone origins[RS_SOUND_PARAMETER_COUNT]; /* for each parameter, the largest zone of what drives it */
    const rs_held_note *notes;                 /* for an ensemble, which plays one note of the values if this is null */
    size_t note_count;
} rs_sound_settings;

/* A zone without a share is straight ahead. */
static inline void rs_voice_place(rs_voice *voice, rs_zone zone)
{
    voice->placed = zone.share > 0;
    voice->place = (float)zone.place;
    voice->at_rank = zone.at_rank;
    voice->rank = zone.rank;
}

typedef struct rs_instrument {
    size_t voice_count;
    size_t state_size; /* the state is zeroed whenever the sound begins */
    /* The voices arrive zeroed. */
    void (*play)(void *state, const rs_sound_settings *settings, rs_voice *voices);
} rs_instrument;

extern const rs_instrument rs_instrument_voice;
extern const rs_instrument rs_instrument_marimba;
extern const rs_instrument rs_instrument_ensemble;
extern const rs_instrument rs_instrument_tone;
extern const rs_instrument rs_instrument_swell;
extern const rs_instrument rs_instrument_percussion;
