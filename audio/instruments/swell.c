/* A beating tone from each zone that has a share. Follows LEVEL, BEATING, BRIGHTNESS and the zones.
 *
 * The ear fuses equal tones from two sides into one in the middle, so each zone has its own note. */
#include "audio/instruments/instrument.h"
#include "audio/instruments/signal.h"

/* A chord on the tone's reference, high enough for the head to shade it. */
static const double NOTES_HZ[RS_ZONES] = {490, 588, 653.33, 784};

/* The ear tires quickly of what lies above. */
static const double HIGHEST_PARTIAL_HZ = 1980;

static const double AMPLITUDE = 0.22;
static const double SECOND_PARTIAL = 0.5; /* at full brightness */
static const double THIRD_PARTIAL = 0.25;
static const double BEAT_DEPTH = 0.42; /* the amplitude dips by twice this */
static const double GLIDE_S = 0.04;

typedef struct note {
    double level;
    double phase;
    double place;
} note;

typedef struct swell {
    note notes[RS_ZONES];
    double brightness;
    double beat_phase;
} swell;

/* The zones share one level's power by the squares of their shares, so the worst stands out from the noise. */
static void share_level(const rs_sound_settings *settings, double levels[RS_ZONES])
{
    double power = 0;
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        power += settings->zones[zone].share * settings->zones[zone].share;
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        levels[zone] = power > 0 ? settings->values[RS_SOUND_LEVEL] * settings->zones[zone].share / sqrt(power) : 0;
}

static double sound_note(note *self, double hertz, double level, double brightness)
{
    if (rs_glide(&self->level, level, GLIDE_S) == 0)
        return 0;
    double sample = rs_oscillate(&self->phase, hertz) + brightness * SECOND_PARTIAL * rs_harmonic(self->phase, 2);
    if (3 * hertz <= HIGHEST_PARTIAL_HZ)
        sample += brightness * THIRD_PARTIAL * rs_harmonic(self->phase, 3);
    return self->level * sample;
}

static void play(void *state, const rs_sound_settings *settings, rs_voice *voices)
{
    swell *self = state;
    double levels[RS_ZONES];
    share_level(settings, levels);
    for (size_t zone = 0; zone < RS_ZONES; zone++) {
        /* A note that fades stays where it was. */
        if (settings->zones[zone].share > 0)
            self->notes[zone].place = settings->zones[zone].place;
        voices[zone].placed = true;
        voices[zone].place = (float)self->notes[zone].place;
    }
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        double beat = 1 - BEAT_DEPTH + BEAT_DEPTH * rs_oscillate(&self->beat_phase, settings->values[RS_SOUND_BEATING]);
        double brightness = rs_glide(&self->brightness, settings->values[RS_SOUND_BRIGHTNESS], GLIDE_S);
        for (size_t zone = 0; zone < RS_ZONES; zone++) {
            double sample = sound_note(&self->notes[zone], NOTES_HZ[zone], levels[zone], brightness);
            voices[zone].samples[frame] = (float)(AMPLITUDE * beat * sample);
        }
    }
}

const rs_instrument rs_instrument_swell = {.voice_count = RS_ZONES, .state_size = sizeof(swell), .play = play};
