/* Applies a mix to a stream's voices without clicks, and meters them. */
#pragma once

#include "audio/cue.h"

/* The amplitude that the mix gives a stream while it is heard. */
double rs_mix_gain(const rs_mix *mix, size_t stream);

/* False if it is muted, or another of the `stream_count` has a solo. */
bool rs_mix_passes(const rs_mix *mix, size_t stream, size_t stream_count);

/* Scales a block by a gain that glides toward the wanted one. */
void rs_fader_apply(double gain[2], double wanted, rs_voice *voices, size_t voice_count);

/* The RMS amplitude of the voices together. */
float rs_voices_level(const rs_voice *voices, size_t voice_count);
