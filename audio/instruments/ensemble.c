/* Any number of notes on a few strings, with a voice for each zone.
 *
 * The ensemble holds the settings' notes, and the marimba strikes one at each TICK. Both follow LEVEL, PITCH, BEATING,
 * BRIGHTNESS, RING, BLUR, POSITION and the zones. Like notes share a string and add up as energy, and the strings share
 * one power, so a crowd is a chord and is no louder than one full note. */
#include "audio/instruments/timbre.h"

enum { STRING_COUNT = 16 };

static const double AMPLITUDE = 0.19;
static const double MOST_LEVELS = 2.5; /* of all strings together, which bounds the peak */
static const double ATTACK_S = 0.001;
static const double GLIDE_S = 0.03;
static const double SILENT = 0.002;
static const double SAME_PITCH_OCTAVES = 1.0 / 36;

/* The same note in two zones would cancel or fuse, so each zone is tuned this much above the last. */
static const double ZONE_DETUNING = 0.002;

/* Blurred strings swell and fade at random, each by itself. */
static const double FLUTTER_S = 0.008;
static const double FLUTTER_RISE = 0.25;

typedef struct string {
    double hertz;
    size_t zone;
    double energy; /* that this block's notes give it */
    double level;
    double envelope[2];
    double flutter;
    double phase;
} string;

typedef struct ensemble {
    string strings[STRING_COUNT];
    rs_zone spots[RS_ZONES];
    rs_zone spot; /* of a single note */
    double brightness;
    rs_tremolo tremolo;
    uint64_t draws;
} ensemble;

static bool is_free(const string *candidate)
{
    return candidate->energy == 0 && candidate->level == 0 && candidate->envelope[1] < SILENT * SILENT;
}

/* With none free, a note joins the string that is nearest in pitch, and in its own zone if that has one. */
static string *string_for(ensemble *self, double hertz, size_t zone)
{
    const double other_zone_octaves = 8;
    string *vacant = NULL;
    string *nearest = NULL;
    double least = INFINITY;
    for (string *candidate = self->strings; candidate < self->strings + STRING_COUNT; candidate++) {
        if (is_free(candidate)) {
            vacant = candidate;
            continue;
        }
        double distance = fabs(log2(candidate->hertz / hertz)) + (candidate->zone == zone ? 0 : other_zone_octaves);
        if (!nearest || distance < least) {
            nearest = candidate;
            least = distance;
        }
    }
    if (!vacant || least < SAME_PITCH_OCTAVES)
        return nearest;
    *vacant = (string){.hertz = hertz, .zone = zone, .flutter = 1};
    return vacant;
}

static void excite(ensemble *self, const rs_held_note *notes, size_t count)
{
    double energies[RS_ZONES] = {0};
    double moments[RS_ZONES] = {0};
    for (const rs_held_note *note = notes; note < notes + count; note++) {
        if (note->level < SILENT)
            continue;
        size_t zone = RS_MIN((size_t)(note->place * RS_ZONES), RS_ZONES - 1);
        double energy = note->level * note->level;
        string_for(self, note->hertz, zone)->energy += energy;
        energies[zone] += energy;
        moments[zone] += energy * note->place;
    }
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        if (energies[zone] > 0)
            self->spots[zone] = (rs_zone){.share = 1, .place = moments[zone] / energies[zone]};
}

/* RING is the time in which a string that is let go falls by 40 dB. */
static void set_levels(ensemble *self, double ring_s)
{
    double decay = pow(0.01, RS_BLOCK_SECONDS / ring_s);
    double power = 0;
    double sum = 0;
    for (string *each = self->strings; each < self->strings + STRING_COUNT; each++) {
        each->level = fmax(sqrt(fmin(each->energy, 1)), each->level > SILENT ? each->level * decay : 0);
        each->energy = 0;
        power += each->level * each->level;
        sum += each->level;
    }
    double excess = fmax(fmax(sqrt(power), sum / MOST_LEVELS), 1);
    for (string *each = self->strings; each < self->strings + STRING_COUNT; each++)
        each->level /= excess;
}

static void sound(ensemble *self, const double *wanted, rs_voice *voices)
{
    double gains[RS_BLOCK_FRAMES];
    double brightness[RS_BLOCK_FRAMES];
    set_levels(self, wanted[RS_SOUND_RING]);
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        gains[frame] = AMPLITUDE * rs_tremolo_gain(&self->tremolo, wanted[RS_SOUND_BEATING]);
        brightness[frame] = rs_glide(&self->brightness, wanted[RS_SOUND_BRIGHTNESS], GLIDE_S);
    }
    for (string *each = self->strings; each < self->strings + STRING_COUNT; each++) {
        if (is_free(each))
            continue;
        double hertz = each->hertz * (1 + ZONE_DETUNING * ((double)each->zone - (RS_ZONES - 1) / 2.0));
        double flutter = 1 + wanted[RS_SOUND_BLUR] * (FLUTTER_RISE - rs_random(&self->draws));
        for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
            double level = each->level * rs_glide(&each->flutter, flutter, FLUTTER_S);
            level = rs_glide(&each->envelope[1], rs_glide(&each->envelope[0], level, ATTACK_S), ATTACK_S);
            voices[each->zone].samples[frame] +=
                (float)(gains[frame] * level * rs_timbre(&each->phase, hertz, brightness[frame]));
        }
    }
    for (size_t zone = 0; zone < RS_ZONES; zone++)
        rs_voice_place(&voices[zone], self->spots[zone]);
}

static void play_one(ensemble *self, const rs_sound_settings *settings, double strength, rs_voice *voices)
{
    const double *wanted = settings->values;
    rs_spot_follow(&self->spot, settings);
    double place = self->spot.share > 0 ? self->spot.place : 0.5;
    excite(self, &(rs_held_note){wanted[RS_SOUND_PITCH], strength * wanted[RS_SOUND_LEVEL], place}, 1);
    sound(self, wanted, voices);
}

static void hold(void *state, const rs_sound_settings *settings, rs_voice *voices)
{
    if (!settings->notes) {
        play_one(state, settings, 1, voices);
        return;
    }
    excite(state, settings->notes, settings->note_count);
    sound(state, settings->values, voices);
}

static void strike(void *state, const rs_sound_settings *settings, rs_voice *voices)
{
    play_one(state, settings, sqrt(settings->values[RS_SOUND_TICK]), voices);
}

const rs_instrument rs_instrument_ensemble = {.voice_count = RS_ZONES, .state_size = sizeof(ensemble), .play = hold};
const rs_instrument rs_instrument_marimba = {.voice_count = RS_ZONES, .state_size = sizeof(ensemble), .play = strike};
