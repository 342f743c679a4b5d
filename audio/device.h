/* An OpenAL device with its context: a sound card, or its twin that mixes into memory.
 *
 * Sound libraries complain on standard error. So unless ALSOFT_LOGLEVEL is set, what any thread writes there is dropped
 * while cards are listed or opened. */
#pragma once

#include "audio/output.h"

enum { RS_CHANNELS = 2 }; /* of what is mixed into memory */

typedef struct rs_cards {
    char names[RS_CARD_LIMIT][RS_CARD_NAME_SIZE]; /* any bytes but zero */
    size_t count;
} rs_cards;

/* The cards that are there now. It asks the system, so it is not for every frame. */
rs_cards rs_cards_list(void);

typedef enum rs_device_kind { RS_DEVICE_CARD, RS_DEVICE_MEMORY } rs_device_kind;

typedef struct rs_device rs_device;

/* `output` may be null for its zero value. Memory takes only the hearing from it. */
rs_device *rs_device_open(rs_device_kind kind, const rs_sound_output *output, rs_error *error);
void rs_device_destroy(rs_device **device);

/* The card's whole name, and the hearing that it gives, which is never RS_HEARING_USUAL. It is not the one asked for
 * if the card cannot do HRTF, or if OpenAL's own settings overrule it. */
const rs_sound_output *rs_device_output(const rs_device *device);

/* Directs the calling thread's OpenAL calls to the device. A thread that did so passes null before it ends. */
void rs_device_use(rs_device *device);

/* False for memory and for OpenAL's file writer, whose reported latency is made up. */
bool rs_device_has_speakers(const rs_device *device);

/* Fails once the device has gone away. */
bool rs_device_check(rs_device *device, rs_error *error);

/* A resting card uses no processor. */
void rs_device_rest(rs_device *device, bool resting);

/* Mixes the next frames of a memory device, left and right in turn. */
void rs_device_mix(rs_device *device, float *samples, size_t frames);
