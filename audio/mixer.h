/* Streams each voice through an OpenAL source of its own, placed in the hall. One thread at a time. */
#pragma once

#include "audio/block.h"
#include "audio/device.h"
#include "audio/hall.h"

enum { RS_MIXER_DEPTH_LIMIT = 32 };

typedef struct rs_mixer rs_mixer;

/* It queues up to `depth` blocks, which is at least 2. The device must outlive it. */
rs_mixer *rs_mixer_create(rs_device *device, size_t voice_count, size_t depth);
void rs_mixer_destroy(rs_mixer **mixer);

/* Takes back what has been played, and returns how many blocks fit. All of them do if the queue ran dry. */
size_t rs_mixer_reclaim(rs_mixer *mixer);

/* Playing begins when the queue is full. The listener sets out for the hall's at once, and each voice for its place
 * when the block is played. */
void rs_mixer_queue(rs_mixer *mixer, const rs_voice *voices, const rs_hall *hall);

/* Drops what is queued. */
void rs_mixer_stop(rs_mixer *mixer);

/* When the next block queued will be heard, on rs_clock_now. */
rs_time rs_mixer_next_heard(rs_mixer *mixer);
