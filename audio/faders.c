#include "audio/faders.h"

#include "audio/instruments/signal.h"

static const double GLIDE_S = 0.006;

double rs_mix_gain(const rs_mix *mix, size_t stream)
{
    return pow(10, fminf(mix->streams[stream].volume_db + mix->master_db, RS_MIX_LOUDEST_DB) / 20);
}

bool rs_mix_passes(const rs_mix *mix, size_t stream, size_t stream_count)
{
    bool any_solo = false;
    for (size_t index = 0; index < stream_count; index++)
        any_solo |= mix->streams[index].solo;
    return any_solo ? mix->streams[stream].solo : !mix->streams[stream].muted;
}

void rs_fader_apply(double gain[2], double wanted, rs_voice *voices, size_t voice_count)
{
    if (wanted == 1 && gain[0] == 1 && gain[1] == 1)
        return;
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        float present = (float)rs_glide_twice(gain, wanted, GLIDE_S);
        for (size_t voice = 0; voice < voice_count; voice++)
            voices[voice].samples[frame] *= present;
    }
}

float rs_voices_level(const rs_voice *voices, size_t voice_count)
{
    float energy = 0;
    for (size_t voice = 0; voice < voice_count; voice++)
        for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++)
            energy += voices[voice].samples[frame] * voices[voice].samples[frame];
    return sqrtf(energy / RS_BLOCK_FRAMES);
}
