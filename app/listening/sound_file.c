#include "app/listening/sound_file.h"

#include <errno.h>
#include <sndfile.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/listening/studio.h"
#include "audio/device.h"
#include "base/file.h"

static const struct {
    const char *ending;
    int format;
} formats[] = {
    {".wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
    {".flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
    {".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
};

/* Every browser plays MP3. libsndfile names it from version 1.1 on; one that lacks it refuses the number. */
enum { FORMAT_MP3 = 0x230082 };

static const struct {
    const char *media_type;
    int format;
} clip_formats[] = {{"audio/mpeg", FORMAT_MP3}, {"audio/ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS}};

/* libsndfile's encoders overlook failed writes, so it writes through this, which does not. */
typedef struct sound_file {
    const char *path;
    rs_output *output; /* null to write into `memory` */
    RS_ARRAY(uint8_t) memory;
    SNDFILE *encoder;
    sf_count_t offset;
    sf_count_t size;
    int failure; /* the first errno */
} sound_file;

static sf_count_t get_size(void *context)
{
    return ((sound_file *)context)->size;
}

static sf_count_t get_offset(void *context)
{
    return ((sound_file *)context)->offset;
}

static sf_count_t seek(sf_count_t offset, int whence, void *context)
{
    sound_file *file = context;
    file->offset = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->offset : file->size);
    return file->offset;
}

static sf_count_t put(const void *bytes, sf_count_t size, void *context)
{
    sound_file *file = context;
    if (!file->output) {
        RS_ARRAY_RESERVE(file->memory, (size_t)(file->offset + size));
        memcpy(file->memory.items + file->offset, bytes, (size_t)size);
    } else if (!file->failure &&
               !rs_file_write_at(file->output->descriptor, bytes, (size_t)size, (uint64_t)file->offset)) {
        file->failure = errno;
    }
    file->offset += size;
    file->size = RS_MAX(file->size, file->offset);
    return size;
}

static bool check_writes(const sound_file *file, rs_error *error)
{
    return !file->failure || rs_fail(error, "cannot write %s: %s. Make room there, or name a file on another disk",
                                     file->path, strerror(file->failure));
}

static bool fail_encoding(const sound_file *file, rs_error *error)
{
    return rs_fail(error, "cannot encode %s (%s). Try a .wav file", file->path, sf_strerror(file->encoder));
}

static bool encode(void *context, const float *samples, size_t frames, rs_error *error)
{
    sound_file *file = context;
    if (sf_writef_float(file->encoder, samples, (sf_count_t)frames) != (sf_count_t)frames)
        return fail_encoding(file, error);
    return check_writes(file, error);
}

static bool find_format(const char *path, int *format, rs_error *error)
{
    const char *ending = strrchr(path, '.');
    for (size_t index = 0; ending && index < RS_COUNT(formats); index++) {
        *format = formats[index].format;
        if (strcasecmp(ending, formats[index].ending) == 0)
            return true;
    }
    return rs_fail_usage(error, "cannot tell the format of %s. End its name in .wav, .flac or .ogg", path);
}

static bool open_output(sound_file *file, SF_INFO *layout, rs_error *error)
{
    *layout = (SF_INFO){.samplerate = RS_SAMPLE_RATE_HZ, .channels = RS_CHANNELS};
    if (!find_format(file->path, &layout->format, error))
        return false;
    /* Checked first, as opening a pipe waits for its reader. */
    struct stat status;
    if (stat(file->path, &status) == 0 && S_ISFIFO(status.st_mode))
        return rs_fail(error, "cannot write %s: it is a pipe, and the header is written last. Name a file", file->path);
    file->output = rs_output_open(file->path, error);
    return file->output;
}

bool rs_sound_file_check(const char *path, rs_error *error)
{
    sound_file file = {.path = path};
    SF_INFO layout;
    bool writable = open_output(&file, &layout, error);
    rs_output_destroy(&file.output);
    return writable;
}

static bool fill(sound_file *file, SF_INFO *layout, const rs_programme *programme, const rs_listening *listening,
                 rs_captions *captions, rs_error *error)
{
    SF_VIRTUAL_IO calls = {.get_filelen = get_size, .seek = seek, .write = put, .tell = get_offset};
    file->encoder = sf_open_virtual(&calls, SFM_WRITE, layout, file);
    if (!file->encoder)
        return fail_encoding(file, error);
    bool rendered = rs_studio_render(programme, listening, encode, file, captions, error);
    sf_close(file->encoder);
    return rendered && check_writes(file, error);
}

bool rs_sound_file_write(const rs_programme *programme, const rs_listening *listening, const char *path,
                         rs_captions *captions, rs_error *error)
{
    sound_file file = {.path = path};
    SF_INFO layout;
    bool written = open_output(&file, &layout, error) && fill(&file, &layout, programme, listening, captions, error) &&
                   rs_output_commit(file.output, error);
    rs_output_destroy(&file.output);
    return written;
}

bool rs_sound_clip_make(rs_sound_clip *clip, const rs_study *study, const rs_listening *listening, rs_error *error)
{
    rs_programme programme = rs_programme_of_runs(study, 1, listening);
    for (size_t index = 0; index < RS_COUNT(clip_formats); index++) {
        sound_file file = {.path = "the sound"};
        SF_INFO layout = {
            .samplerate = RS_SAMPLE_RATE_HZ, .channels = RS_CHANNELS, .format = clip_formats[index].format};
        if (fill(&file, &layout, &programme, listening, NULL, error)) {
            *clip = (rs_sound_clip){clip_formats[index].media_type, file.memory.items, (size_t)file.size};
            *error = (rs_error){0};
            return true;
        }
        RS_ARRAY_RELEASE(file.memory);
    }
    return false;
}
