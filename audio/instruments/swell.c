/* A beating tone from each zone that has a share. Follows LEVEL, BEATING, BRIGHTNESS, BREATH and the zones.
 *
 * The ear fuses equal tones from two sides into one in the middle, so each source has a note of its own. A source takes
 * the free note nearest to its place, low for the first ranks, and keeps it while it moves a little. */
#include "audio/instruments/instrument.h"
#include "audio/instruments/signal.h"

/* A chord on the tone's reference, high enough for the head to shade it. */
static const double NOTES_HZ[RS_ZONES] = {588, 653.33, 784, 980};

/* The ear tires quickly of what lies above. */
static const double HIGHEST_PARTIAL_HZ = 1980;

static const double AMPLITUDE = 0.22;
static const double SECOND_PARTIAL = 0.7; /* at full brightness */
static const double THIRD_PARTIAL = 0.4;
static const double BEAT_DEPTH = 0.42; /* the amplitude dips by twice this */
static const double GLIDE_S = 0.04;

/* Breath is a band of noise around the note, about as loud as the beating. */
static const double BREATH_BANDWIDTH_S = 0.002;
static const double BREATH_AMPLITUDE = 15;
static const double BREATH_GLIDE_S = 0.15;

/* A source's amplitude goes with its share to this power: the worst stands out, and a lesser one is still heard. */
static const double SHARE_EXPONENT = 0.8;

/* In shares of the line of ranks. A source that moves less than the first keeps its note, until it is further than
 * the second from the middle of that note's part. */
static const double LONGEST_STEP = 0.06;
static const double FURTHEST_FROM_HOME = 0.16;

typedef struct note {
    rs_zone source; /* its last, where it stays while it fades */
    double wanted_level;
    double level;
    double phase;
    rs_band_noise air;
} note;

typedef struct swell {
    note notes[RS_ZONES];
    double brightness;
    double breath;
    double beat_phase;
    uint64_t draws;
} swell;

static double distance_from_home(size_t index, double place)
{
    return fabs(place - ((double)index + 0.5) / RS_ZONES);
}

/* The sounding note that was at about this place, or RS_ZONES. */
static size_t note_following(const swell *self, const bool *taken, double place)
{
    size_t nearest = RS_ZONES;
    double least = LONGEST_STEP;
    for (size_t index = 0; index < RS_ZONES; index++) {
        double step = fabs(self->notes[index].source.place - place);
        if (!taken[index] && self->notes[index].wanted_level > 0 && step < least) {
            nearest = index;
            least = step;
        }
    }
    return nearest;
}

static size_t nearest_free_note(const bool *taken, double place)
{
    size_t nearest = RS_ZONES;
    for (size_t index = 0; index < RS_ZONES; index++)
        if (!taken[index] &&
            (nearest == RS_ZONES || distance_from_home(index, place) < distance_from_home(nearest, place)))
            nearest = index;
    return nearest;
}

/* For each zone with a share, its note. */
static void choose_notes(const swell *self, const rs_zone *zones, size_t chosen[RS_ZONES])
{
    bool taken[RS_ZONES + 1] = {0};
    for (size_t zone = 0; zone < RS_ZONES; zone++) {
        chosen[zone] = zones[zone].share > 0 ? note_following(self, taken, zones[zone].place) : RS_ZONES;
        taken[chosen[zone]] = true;
    }
    for (size_t zone = 0; zone < RS_ZONES; zone++) {
        bool at_home =
            chosen[zone] < RS_ZONES && distance_from_home(chosen[zone], zones[zone].place) < FURTHEST_FROM_HOME;
        if (at_home || !(zones[zone].share > 0))
            continue;
        taken[chosen[zone]] = false;
        chosen[zone] = nearest_free_note(taken, zones[zone].place);
        taken[chosen[zone]] = true;
    }
}

/* The sources share the power of one level. */
static void follow_sources(swell *self, const rs_sound_settings *settings)
{
    size_t chosen[RS_ZONES];
    choose_notes(self, settings->zones, chosen);
    double amplitudes[RS_ZONES];
    double power = 0;
    for (size_t index = 0; index < RS_ZONES; index++) {
        amplitudes[index] = pow(settings->zones[index].share, SHARE_EXPONENT);
        power += amplitudes[index] * amplitudes[index];
        self->notes[index].wanted_level = 0;
    }
    for (size_t zone = 0; zone < RS_ZONES; zone++) {
        if (chosen[zone] == RS_ZONES)
            continue;
        self->notes[chosen[zone]].source = settings->zones[zone];
        self->notes[chosen[zone]].wanted_level = settings->values[RS_SOUND_LEVEL] * amplitudes[zone] / sqrt(power);
    }
}

static double sound_note(swell *self, size_t index, double beat)
{
    const double inaudible = 1e-6;
    note *played = &self->notes[index];
    if (played->level < inaudible && played->wanted_level == 0)
        return 0;
    double sample = rs_oscillate(&played->phase, NOTES_HZ[index]) +
                    self->brightness * SECOND_PARTIAL * rs_harmonic(played->phase, 2);
    if (3 * NOTES_HZ[index] <= HIGHEST_PARTIAL_HZ)
        sample += self->brightness * THIRD_PARTIAL * rs_harmonic(played->phase, 3);
    sample *= beat * (1 - self->breath);
    if (self->breath > inaudible)
        sample += BREATH_AMPLITUDE * self->breath *
                  rs_band_noise_next(&played->air, played->phase, BREATH_BANDWIDTH_S, &self->draws);
    return rs_glide(&played->level, played->wanted_level, GLIDE_S) * sample;
}

static void play(void *state, const rs_sound_settings *settings, rs_voice *voices)
{
    swell *self = state;
    const double *wanted = settings->values;
    follow_sources(self, settings);
    for (size_t index = 0; index < RS_ZONES; index++)
        rs_voice_place(&voices[index], self->notes[index].source);
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        double beat = 1 - BEAT_DEPTH + BEAT_DEPTH * rs_oscillate(&self->beat_phase, wanted[RS_SOUND_BEATING]);
        rs_glide(&self->brightness, wanted[RS_SOUND_BRIGHTNESS], GLIDE_S);
        rs_glide(&self->breath, wanted[RS_SOUND_BREATH], BREATH_GLIDE_S);
        for (size_t index = 0; index < RS_ZONES; index++)
            voices[index].samples[frame] = (float)(AMPLITUDE * sound_note(self, index, beat));
    }
}

const rs_instrument rs_instrument_swell = {.voice_count = RS_ZONES, .state_size = sizeof(swell), .play = play};
