/* An OpenAL device with its context: the sound card, or its twin that mixes into memory. */
#pragma once

#include "base/error.h"
#include "base/units.h"

enum { RS_CHANNELS = 2 }; /* of what is mixed into memory */

typedef enum rs_device_kind { RS_DEVICE_CARD, RS_DEVICE_MEMORY } rs_device_kind;

typedef struct rs_device rs_device;

/* Prints nothing: unless ALSOFT_LOGLEVEL is set, what any thread writes to standard error meanwhile is dropped. */
rs_device *rs_device_open(rs_device_kind kind, rs_error *error);
void rs_device_destroy(rs_device **device);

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
