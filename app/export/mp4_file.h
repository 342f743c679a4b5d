/* An MP4 file in the making: first all its pictures, then its sound if it has any.
 *
 * The pictures are H.264 in yuv420p and the sound is AAC. The index comes first, so that it plays while it downloads.
 * Until it is committed it lies in nameless files, which vanish however the process ends. */
#pragma once

#include "app/cli/look.h"
#include "scenes/graph.h"

typedef struct rs_mp4 rs_mp4;

/* Finds an ffmpeg that is missing or cannot encode H.264, before long work begins. It leaves nothing. */
bool rs_mp4_check(const char *path, rs_error *error);

/* Both sides of the size are even. The path must outlive it. */
rs_mp4 *rs_mp4_create(const char *path, rs_size size, uint32_t frames_a_second, rs_error *error);
void rs_mp4_destroy(rs_mp4 **mp4);

/* The next rows of the pictures. */
bool rs_mp4_add_strip(rs_mp4 *mp4, const rs_image *strip, rs_error *error);

/* At RS_SAMPLE_RATE_HZ, the samples of RS_CHANNELS in turn. */
bool rs_mp4_add_sound(rs_mp4 *mp4, const float *samples, size_t frames, rs_error *error);

/* The file appears whole or not at all. */
bool rs_mp4_commit(rs_mp4 *mp4, rs_error *error);
