#include "audio/device.h"

#include <AL/alext.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "audio/block.h"
#include "base/memory.h"
#include "base/text.h"

enum { MIXES_A_SECOND = 100 };

struct rs_device {
    ALCdevice *handle;
    ALCcontext *context;
    rs_sound_output output;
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

rs_cards rs_cards_list(void)
{
    rs_cards cards = {0};
    int kept = hush_standard_error();
    const char *name = alcGetString(NULL, ALC_ALL_DEVICES_SPECIFIER);
    restore_standard_error(kept);
    for (; name && *name && cards.count < RS_CARD_LIMIT; name += strlen(name) + 1)
        snprintf(cards.names[cards.count++], RS_CARD_NAME_SIZE, "%s", name);
    return cards;
}

static bool fail_to_find(const rs_cards *cards, const char *wanted, size_t matches, rs_error *error)
{
    if (cards->count == 0)
        return rs_fail(error, "no sound card was found");
    char names[sizeof error->message] = "";
    for (size_t index = 0, used = 0; index < cards->count; index++, used = strlen(names))
        snprintf(names + used, sizeof names - used, "%s\"%s\"", index ? ", " : "", cards->names[index]);
    rs_error_set(error, RS_ERROR_FAILED, "%s sound card has \"%s\" in its name. Choose from %s",
                 matches ? "more than one" : "no", wanted, names);
    char *safe = rs_text_safe(error->message);
    rs_error_set(error, RS_ERROR_FAILED, "%s", safe);
    free(safe);
    return false;
}

static const char *find_card(const rs_cards *cards, const char *wanted, rs_error *error)
{
    const char *found = NULL;
    size_t matches = 0;
    for (size_t index = 0; index < cards->count; index++) {
        if (strcmp(cards->names[index], wanted) == 0)
            return cards->names[index];
        if (strcasestr(cards->names[index], wanted)) {
            found = cards->names[index];
            matches++;
        }
    }
    return matches == 1 || fail_to_find(cards, wanted, matches, error) ? found : NULL;
}

static void open_card(rs_device *device, const char *name, rs_hearing hearing)
{
    ALCint hrtf = hearing == RS_HEARING_USUAL ? ALC_DONT_CARE_SOFT : hearing == RS_HEARING_HEADPHONES;
    const ALCint attributes[][2] = {
        {ALC_FREQUENCY, RS_SAMPLE_RATE_HZ}, {ALC_REFRESH, MIXES_A_SECOND}, {ALC_HRTF_SOFT, hrtf}, {0}};
    device->handle = alcOpenDevice(name);
    if (device->handle)
        device->context = alcCreateContext(device->handle, *attributes);
}

static void open_memory(rs_device *device, rs_hearing hearing)
{
    const ALCint attributes[][2] = {
        {ALC_FREQUENCY, RS_SAMPLE_RATE_HZ},     {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT}, {ALC_HRTF_SOFT, hearing == RS_HEARING_HEADPHONES},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},   {0},
    };
    device->handle = alcLoopbackOpenDeviceSOFT(NULL);
    if (device->handle)
        device->context = alcCreateContext(device->handle, *attributes);
}

static rs_sound_output output_given(const rs_device *device, rs_hearing wanted)
{
    ALCint hrtf = ALC_FALSE;
    alcGetIntegerv(device->handle, ALC_HRTF_SOFT, 1, &hrtf);
    rs_sound_output given = {.hearing = hrtf ? RS_HEARING_HEADPHONES : RS_HEARING_SPEAKERS};
    if (wanted == RS_HEARING_MONO)
        given.hearing = wanted;
    const char *name = alcGetString(device->handle, ALC_ALL_DEVICES_SPECIFIER);
    snprintf(given.card, sizeof given.card, "%s", name ? name : "");
    return given;
}

rs_device *rs_device_open(rs_device_kind kind, const rs_sound_output *output, rs_error *error)
{
    bool card = kind == RS_DEVICE_CARD;
    rs_hearing hearing = output ? output->hearing : RS_HEARING_USUAL;
    bool named = card && output && output->card[0];
    rs_cards cards = named ? rs_cards_list() : (rs_cards){0};
    const char *name = named ? find_card(&cards, output->card, error) : NULL;
    if (named && !name)
        return NULL;

    rs_device *device = RS_NEW(rs_device, 1);
    int kept = hush_standard_error();
    if (card)
        open_card(device, name, hearing);
    else
        open_memory(device, hearing);
    restore_standard_error(kept);
    if (!device->context) {
        rs_error_set(error, RS_ERROR_FAILED, "%s",
                     named  ? "the chosen sound card cannot be opened"
                     : card ? "no sound card was found"
                            : "OpenAL cannot mix into memory. Install OpenAL Soft");
        rs_device_destroy(&device);
        return NULL;
    }
    device->output = output_given(device, hearing);
    device->has_speakers = card && strcmp(device->output.card, "Wave File Writer") != 0;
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

const rs_sound_output *rs_device_output(const rs_device *device)
{
    return &device->output;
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
