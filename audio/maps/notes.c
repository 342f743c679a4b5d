#include "audio/maps/notes.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { OCTAVE = 12, A4_ABOVE_C0 = 57 }; /* in semitones */

static const double A4_HZ = 440;

/* A character for each semitone. */
static const char LETTERS[] = "C.D.EF.G.A.B";

static const struct {
    const char *name;
    const char *steps;
} modes[] = {
    {"major", "x.x.xx.x.x.x"},      {"minor", "x.xx.x.xx.x."},     {"pentatonic", "x.x.x..x.x.."},
    {"whole-tone", "x.x.x.x.x.x."}, {"chromatic", "xxxxxxxxxxxx"},
};

static double hertz_of(int semitones_above_c0)
{
    return A4_HZ * exp2((double)(semitones_above_c0 - A4_ABOVE_C0) / OCTAVE);
}

/* Reads a letter and its sharp or flat, as semitones above C. Returns what follows, or null. */
static const char *read_letter(const char *text, int *semitones)
{
    const char *letter = isalpha((unsigned char)*text) ? strchr(LETTERS, toupper((unsigned char)*text)) : NULL;
    if (!letter)
        return NULL;
    int accidental = (text[1] == '#') - (text[1] == 'b');
    *semitones = (int)(letter - LETTERS) + accidental;
    return text + 1 + abs(accidental);
}

bool rs_note_read(const char *text, double *hertz)
{
    int semitones;
    const char *octave = read_letter(text, &semitones);
    if (!octave || !isdigit((unsigned char)*octave) || octave[1])
        return false;
    *hertz = hertz_of((*octave - '0') * OCTAVE + semitones);
    return true;
}

bool rs_scale_read(const rs_setting *setting, uint16_t *scale, rs_error *error)
{
    int root = 0;
    const char *mode = read_letter(setting->value, &root);
    if (!mode || !isblank((unsigned char)*mode)) {
        mode = setting->value;
        root = 0;
    }
    rs_choice choice = {.nearest.typed = mode + strspn(mode, " \t")};
    for (size_t index = 0; index < RS_COUNT(modes); index++) {
        if (!rs_choice_offer(&choice, modes[index].name))
            continue;
        *scale = 0;
        for (int step = 0; step < OCTAVE; step++)
            if (modes[index].steps[step] == 'x')
                *scale |= (uint16_t)(1 << (root + step + OCTAVE) % OCTAVE);
        return true;
    }
    return rs_fail_choice(error, setting->place, &choice, "there is no scale '%s'", choice.nearest.typed);
}

double rs_scale_nearest(uint16_t scale, double hertz)
{
    if (scale == 0)
        return hertz;
    double wanted = A4_ABOVE_C0 + OCTAVE * log2(hertz / A4_HZ);
    int below = (int)floor(wanted);
    int above = below + 1;
    while (!(scale >> below % OCTAVE & 1))
        below--;
    while (!(scale >> above % OCTAVE & 1))
        above++;
    return hertz_of(wanted - below <= above - wanted ? below : above);
}
