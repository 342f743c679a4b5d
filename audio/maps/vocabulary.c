#include "audio/maps/vocabulary.h"

const rs_parameter_word rs_parameter_words[RS_SOUND_PARAMETER_COUNT] = {
    [RS_SOUND_LEVEL] = {"level", 0, 1, 1, ""},
    [RS_SOUND_PITCH] = {"pitch", 55, 2100, 392, "Hz"},
    [RS_SOUND_BEATING] = {"beating", 0, 60, 0, "Hz"},
    [RS_SOUND_BRIGHTNESS] = {"brightness", 0, 1, 0.3, ""},
    [RS_SOUND_POSITION] = {"position", 0, 1, RS_UNPLACED, ""},
    [RS_SOUND_RING] = {"ring", 0.02, 5, 0.6, "s"},
    [RS_SOUND_TICK] = {"cue", 0, 1, 0, ""},
    [RS_SOUND_BLUR] = {"blur", 0, 1, 0, ""},
    [RS_SOUND_DROPS] = {"drops", 0, 5, 0, ""},
    [RS_SOUND_DROP_LEVEL] = {"drop-level", 0, 1, 1, ""},
    [RS_SOUND_BREATH] = {"breath", 0, 1, 0, ""},
    [RS_SOUND_SPLASH] = {"splash", 0, 1, 0, ""},
    [RS_SOUND_BELL] = {"bell", 0, 1, 0, ""},
    [RS_SOUND_CHIME] = {"chime", 0, 1, 0, ""},
    [RS_SOUND_KNELL] = {"knell", 0, 1, 0, ""},
};

const char *const rs_measure_words[RS_HEARD_METRIC_COUNT] = {
    [RS_HEARD_EFFICIENCY] = "efficiency",
    [RS_HEARD_IMBALANCE] = "imbalance",
    [RS_HEARD_COLLECTIVE_RATE] = "collective-rate",
    [RS_HEARD_MESSAGE_RATE] = "message-rate",
    [RS_HEARD_COLLECTIVES] = "collectives",
    [RS_HEARD_MESSAGES] = "messages",
    [RS_HEARD_TRAVEL] = "travel",
    [RS_HEARD_BURSTS] = "bursts",
    [RS_HEARD_OUTLIERS] = "outliers",
    [RS_HEARD_MARKERS] = "markers",
    [RS_HEARD_HANG] = "hang",
};

#define ITS(parameter) (1U << RS_SOUND_##parameter)
#define OF_A_NOTE (ITS(LEVEL) | ITS(PITCH) | ITS(BEATING) | ITS(BRIGHTNESS) | ITS(POSITION))

const rs_instrument_word rs_instrument_words[] = {
    {"voice", &rs_instrument_voice, 0.25, OF_A_NOTE, .placed = true},
    {"marimba", &rs_instrument_marimba, 0.5, OF_A_NOTE | ITS(RING) | ITS(TICK), .placed = true},
    {"ensemble", &rs_instrument_ensemble, 0.5, OF_A_NOTE | ITS(RING) | ITS(BLUR), .cast = true},
    {"tone", &rs_instrument_tone, 0.2, ITS(LEVEL) | ITS(PITCH)},
    {"swell", &rs_instrument_swell, 0.5, ITS(LEVEL) | ITS(BEATING) | ITS(BRIGHTNESS) | ITS(BREATH), .placed = true},
    {"percussion", &rs_instrument_percussion, 0.3,
     ITS(TICK) | ITS(BLUR) | ITS(DROPS) | ITS(DROP_LEVEL) | ITS(SPLASH) | ITS(BELL) | ITS(CHIME) | ITS(KNELL),
     .placed = true},
    {0},
};
