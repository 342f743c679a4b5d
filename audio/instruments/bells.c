#include "audio/instruments/bells.h"

/* A marker in a hang is rare, so the chime and the knell share a voice. */
enum { SPLASH_VOICE = RS_BELL_COUNT, CHIME_VOICE, KNELL_VOICE = CHIME_VOICE };

/* Each cue has a register and a shape of its own, and none reaches into 2 to 4 kHz. */

/* A falling hiss in the band of the rain. */
static const rs_timbre SPLASH = {
    .partials =
        {{5470, 0.022, 0.05}, {5810, 0.022, 0.045}, {6230, 0.02, 0.04}, {6590, 0.02, 0.035}, {7130, 0.018, 0.03}},
    .attack_s = 0.002,
    .droop = 0.2,
    .tiring = 0.5,
};

/* A small bell's hum, its prime as a pair that shimmers, its minor third, its fifth, and the clapper. */
static const rs_timbre BELL = {
    .partials = {{523, 0.03, 0.3},
                 {1046, 0.11, 0.25},
                 {1051, 0.035, 0.25},
                 {1255, 0.05, 0.15},
                 {1570, 0.035, 0.1},
                 {4410, 0.02, 0.015}},
    .attack_s = 0.001,
    .tiring = 1,
};

/* Two rising notes of the tone's major chord: nothing is wrong. */
static const rs_timbre CHIME = {
    .partials = {{1470, 0.1, 0.05}, {1960, 0.08, 0.07, .delay_blocks = 20}},
    .attack_s = 0.0015,
    .tiring = 0.5,
};

/* A large bell, a tritone from the tone's reference. */
static const rs_timbre KNELL = {
    .partials = {{277, 0.09, 0.4},
                 {554, 0.09, 0.3},
                 {659, 0.06, 0.25},
                 {831, 0.04, 0.2},
                 {1109, 0.04, 0.15},
                 {1390, 0.025, 0.1}},
    .attack_s = 0.002,
};

static const double TOLL_INTERVAL_S = 1;

static double toll(rs_bells *bells, double strength)
{
    bells->next_toll_s = strength > 0 ? bells->next_toll_s - RS_BLOCK_SECONDS : 0;
    if (bells->next_toll_s >= 0)
        return 0;
    bells->next_toll_s += TOLL_INTERVAL_S;
    return strength;
}

void rs_bells_play(rs_bells *bells, const rs_sound_settings *settings, rs_voice *voices)
{
    const double *wanted = settings->values;
    const struct {
        rs_resonator *resonator;
        const rs_timbre *timbre;
        size_t voice;
        rs_sound_parameter parameter;
        double strength;
    } parts[] = {
        {&bells->bells[0], &BELL, 0, RS_SOUND_BELL, bells->next_bell == 0 ? wanted[RS_SOUND_BELL] : 0},
        {&bells->bells[1], &BELL, 1, RS_SOUND_BELL, bells->next_bell == 1 ? wanted[RS_SOUND_BELL] : 0},
        {&bells->splash, &SPLASH, SPLASH_VOICE, RS_SOUND_SPLASH, wanted[RS_SOUND_SPLASH]},
        {&bells->chime, &CHIME, CHIME_VOICE, RS_SOUND_CHIME, wanted[RS_SOUND_CHIME]},
        {&bells->knell, &KNELL, KNELL_VOICE, RS_SOUND_KNELL, toll(bells, wanted[RS_SOUND_KNELL])},
    };
    for (size_t index = 0; index < RS_COUNT(parts); index++) {
        size_t voice = parts[index].voice;
        if (parts[index].strength > 0)
            bells->origins[voice] = settings->origins[parts[index].parameter];
        rs_resonator_play(parts[index].resonator, parts[index].timbre, parts[index].strength, voices[voice].samples);
        rs_voice_place(&voices[voice], bells->origins[voice]);
    }
    if (wanted[RS_SOUND_BELL] > 0)
        bells->next_bell = (bells->next_bell + 1) % RS_BELL_COUNT;
}
