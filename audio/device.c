#include "audio/device.h"

#include <AL/alext.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "audio/block.h"
#include "base/memory.h"

enum { MIXES_A_SECOND = 100 };

/* A card keeps OpenAL's choice between HRTF, for headphones, and panning. */
static const ALCint card_attributes[][2] = {{ALC_FREQUENCY, RS_SAMPLE_RATE_HZ}, {ALC_REFRESH, MIXES_A_SECOND}, {0}};

static const ALCint memory_attributes[][2] = {
    {ALC_FREQUENCY, RS_SAMPLE_RATE_HZ},     {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
    {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT}, {ALC_HRTF_SOFT, ALC_FALSE},
    {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},   {0},
};

struct rs_device {
    ALCdevice *handle;
    ALCcontext *context;
    bool has_speakers;
};

/* Returns the descriptor that restores it, or -1. */
static int hush_standard_error(void)
{
    if (getenv("ALSOFT_LOGLEVEL"))
        return -1;
    int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int nowhere = kept < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    return kept;
}

static void restore_standard_error(int kept)
{
    if (kept < 0)
        return;
    dup2(kept, STDERR_FILENO);
    close(kept);
}

rs_device *rs_device_open(rs_device_kind kind, rs_error *error)
{
    rs_device *device = RS_NEW(rs_device, 1);
    bool card = kind == RS_DEVICE_CARD;
    int kept = hush_standard_error();
    device->handle = card ? alcOpenDevice(NULL) : alcLoopbackOpenDeviceSOFT(NULL);
    if (device->handle)
        device->context = alcCreateContext(device->handle, card ? *card_attributes : *memory_attributes);
    restore_standard_error(kept);
    if (!device->context) {
        rs_error_set(error, RS_ERROR_FAILED, "%s",
                     card ? "no sound card was found" : "OpenAL cannot mix into memory. Install OpenAL Soft");
        rs_device_destroy(&device);
        return NULL;
    }
    const char *name = alcGetString(device->handle, ALC_ALL_DEVICES_SPECIFIER);
    device->has_speakers = card && name && strcmp(name, "Wave File Writer") != 0;
    return device;
}

void rs_device_destroy(rs_device **device)
{
    rs_device *doomed = *device;
    if (!doomed)
        return;
    if (doomed->context) {
        rs_device_use(NULL);
        alcDestroyContext(doomed->context);
    }
    if (doomed->handle)
        alcCloseDevice(doomed->handle);
    free(doomed);
    *device = NULL;
}

void rs_device_use(rs_device *device)
{
    alcSetThreadContext(device ? device->context : NULL);
}

bool rs_device_has_speakers(const rs_device *device)
{
    return device->has_speakers;
}

bool rs_device_check(rs_device *device, rs_error *error)
{
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(device->handle, ALC_CONNECTED, 1, &connected);
    return connected || rs_fail(error, "the sound card has gone away");
}

void rs_device_rest(rs_device *device, bool resting)
{
    /* OpenAL's file writer would overwrite its own header when it resumes. */
    if (!device->has_speakers)
        return;
    if (resting)
        alcDevicePauseSOFT(device->handle);
    else
        alcDeviceResumeSOFT(device->handle);
}

void rs_device_mix(rs_device *device, float *samples, size_t frames)
{
    alcRenderSamplesSOFT(device->handle, samples, (ALCsizei)frames);
}
