/* One run of the ffmpeg program, which is fed on its standard input.
 *
 * It is started without a shell and is given only descriptors, so no name of the user's reaches it. It does not outlive
 * the thread that started it, however that ends. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct rs_ffmpeg rs_ffmpeg;

/* What the words call the files of the job. */
#define RS_FFMPEG_OUTPUT "file:/dev/fd/1"
#define RS_FFMPEG_SECOND_INPUT "file:/dev/fd/3"

typedef struct rs_ffmpeg_job {
    const char *words; /* its options, with single spaces between them */
    const char *path;  /* of the file that the work is for; only messages name it */
    int output;        /* descriptors of regular files */
    int second_input;  /* or -1 */
} rs_ffmpeg_job;

/* The path must outlive it. */
rs_ffmpeg *rs_ffmpeg_start(const rs_ffmpeg_job *job, rs_error *error);

/* Kills the program unless it has finished. */
void rs_ffmpeg_destroy(rs_ffmpeg **ffmpeg);

/* A failure quotes what the program said. After one, it can only be destroyed. */
bool rs_ffmpeg_feed(rs_ffmpeg *ffmpeg, const void *bytes, size_t size, rs_error *error);

/* Ends the input, and waits until the output is complete. */
bool rs_ffmpeg_finish(rs_ffmpeg *ffmpeg, rs_error *error);
