/* A held note. Follows LEVEL, PITCH, BEATING, BRIGHTNESS, POSITION and the zones. */
#include "audio/instruments/timbre.h"

static const double AMPLITUDE = 0.16;
static const double GLIDE_S = 0.02;

typedef struct held_note {
    double level[2]; /* two stages, as one would leave a corner in the envelope */
    double pitch_hz;
    double brightness;
    double phase;
    rs_tremolo tremolo;
    rs_zone spot;
} held_note;

static void play(void *state, const rs_sound_settings *settings, rs_voice *voices)
{
    held_note *self = state;
    const double *wanted = settings->values;
    if (self->pitch_hz == 0)
        self->pitch_hz = wanted[RS_SOUND_PITCH];
    rs_spot_follow(&self->spot, settings);
    rs_voice_place(voices, self->spot);
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        double level = rs_glide(&self->level[0], wanted[RS_SOUND_LEVEL], GLIDE_S / 2);
        level = rs_glide(&self->level[1], level, GLIDE_S / 2);
        double wave = rs_timbre(&self->phase, rs_glide(&self->pitch_hz, wanted[RS_SOUND_PITCH], GLIDE_S),
                                rs_glide(&self->brightness, wanted[RS_SOUND_BRIGHTNESS], GLIDE_S));
        double beat = rs_tremolo_gain(&self->tremolo, wanted[RS_SOUND_BEATING]);
        voices->samples[frame] = (float)(AMPLITUDE * level * beat * wave);
    }
}

const rs_instrument rs_instrument_voice = {.voice_count = 1, .state_size = sizeof(held_note), .play = play};
