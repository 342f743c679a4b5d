#include "app/export/mp4_file.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "app/export/ffmpeg.h"
#include "audio/block.h"
#include "audio/device.h"
#include "base/file.h"

/* Left alone, ffmpeg converts by BT.601 and says nothing of it, and players then guess BT.709 for a large picture. */
#define PICTURE_WORDS                                                                                  \
    "-f rawvideo -pixel_format rgba -video_size %ux%u -framerate %u -i pipe:0 "                        \
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp,format=yuv420p " \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "                \
    "-c:v libx264 -preset veryfast -crf 17 "
#define SOUND_WORDS \
    "-f mp4 -i " RS_FFMPEG_SECOND_INPUT " -f f32le -ar %d -ac %d -i pipe:0 -c:v copy -c:a aac -b:a 192k "
#define FILE_WORDS "-movflags +faststart -f mp4 " RS_FFMPEG_OUTPUT

/* ffmpeg runs twice, since one that reads two pipes may wait on either, and the sound is known only after the
 * pictures. */
struct rs_mp4 {
    const char *path;
    rs_ffmpeg *ffmpeg;
    int draft; /* what that writes; -1 before */
    bool has_sound;
};

static bool fail_writing(const rs_mp4 *mp4, rs_error *error)
{
    return rs_fail(error, "cannot write %s: %s. Make room there, or name a file in another folder", mp4->path,
                   strerror(errno));
}

/* Takes the words over. The draft so far becomes the second input. */
static bool begin_draft(rs_mp4 *mp4, char *words, rs_error *error)
{
    char *path = rs_text_new("%s", mp4->path);
    rs_ffmpeg_job job = {words, mp4->path, .output = rs_file_open_scratch(dirname(path)), .second_input = mp4->draft};
    rs_ffmpeg_destroy(&mp4->ffmpeg);
    mp4->draft = job.output;
    if (mp4->draft >= 0 || fail_writing(mp4, error))
        mp4->ffmpeg = rs_ffmpeg_start(&job, error);
    if (job.second_input >= 0)
        close(job.second_input);
    free(path);
    free(words);
    return mp4->ffmpeg != NULL;
}

rs_mp4 *rs_mp4_create(const char *path, rs_size size, uint32_t frames_a_second, rs_error *error)
{
    rs_mp4 *mp4 = RS_NEW(rs_mp4, 1);
    *mp4 = (rs_mp4){.path = path, .draft = -1};
    if (!begin_draft(mp4, rs_text_new(PICTURE_WORDS FILE_WORDS, size.width, size.height, frames_a_second), error))
        rs_mp4_destroy(&mp4);
    return mp4;
}

void rs_mp4_destroy(rs_mp4 **mp4)
{
    if (!*mp4)
        return;
    rs_ffmpeg_destroy(&(*mp4)->ffmpeg);
    if ((*mp4)->draft >= 0)
        close((*mp4)->draft);
    free(*mp4);
    *mp4 = NULL;
}

bool rs_mp4_check(const char *path, rs_error *error)
{
    enum { SIDE = 16 };
    static const rs_color pixels[SIDE * SIDE];
    rs_mp4 *trial = rs_mp4_create(path, (rs_size){SIDE, SIDE}, 1, error);
    bool works = trial &&
                 rs_mp4_add_strip(trial, &(rs_image){.width = SIDE, .height = SIDE, .pixels = pixels}, error) &&
                 rs_ffmpeg_finish(trial->ffmpeg, error);
    rs_mp4_destroy(&trial);
    return works;
}

bool rs_mp4_add_strip(rs_mp4 *mp4, const rs_image *strip, rs_error *error)
{
    return rs_ffmpeg_feed(mp4->ffmpeg, strip->pixels, (size_t)strip->width * strip->height * sizeof(rs_color), error);
}

bool rs_mp4_add_sound(rs_mp4 *mp4, const float *samples, size_t frames, rs_error *error)
{
    if (!mp4->has_sound)
        mp4->has_sound = rs_ffmpeg_finish(mp4->ffmpeg, error) &&
                         begin_draft(mp4, rs_text_new(SOUND_WORDS FILE_WORDS, RS_SAMPLE_RATE_HZ, RS_CHANNELS), error);
    return mp4->has_sound && rs_ffmpeg_feed(mp4->ffmpeg, samples, frames * RS_CHANNELS * sizeof *samples, error);
}

static bool copy(int from, int to)
{
    char bytes[64 * 1024];
    for (off_t offset = 0;;) {
        ssize_t size = pread(from, bytes, sizeof bytes, offset);
        if (size <= 0 || !rs_file_write(to, bytes, (size_t)size))
            return size == 0;
        offset += size;
    }
}

/* The output is opened only now: where files cannot be nameless, an interruption would leave it behind. */
bool rs_mp4_commit(rs_mp4 *mp4, rs_error *error)
{
    rs_output *output = rs_ffmpeg_finish(mp4->ffmpeg, error) ? rs_output_open(mp4->path, error) : NULL;
    bool written =
        output && (copy(mp4->draft, output->descriptor) || fail_writing(mp4, error)) && rs_output_commit(output, error);
    rs_output_destroy(&output);
    return written;
}
