/* `rankscape listen`: plays a trace, or writes its sound to a file. */
#include "app/commands/command.h"
#include "app/listening/recital.h"
#include "app/listening/sound_file.h"

static const double FEWEST_SECONDS = 0.1;
static const double MOST_SECONDS = 4 * 3600; /* a WAV file holds 4 GiB, which is six hours */

static const rs_option options[] = {
    {"output", 'o', "FILE", "write a .wav, .flac or .ogg file instead of playing"},
    {"seconds", 0, "N", "how long the sound lasts (default 20)"},
    {"map", 0, "NAME", "how the trace becomes sound (default balance)"},
    {"solo", 0, "STREAM", "only this stream of the map: efficiency, imbalance or events"},
    {0},
};

static bool read_options(const rs_arguments *arguments, rs_listening *listening, rs_error *error)
{
    return rs_study_check(arguments, error) &&
           rs_arguments_number(arguments, "seconds", FEWEST_SECONDS, MOST_SECONDS, &listening->seconds, error) &&
           rs_sound_choose(&listening->choice, rs_arguments_text(arguments, "map"),
                           rs_arguments_text(arguments, "solo"), error);
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    const char *output = rs_arguments_text(arguments, "output");
    rs_listening listening = {0};
    rs_study study = {0};
    bool done =
        read_options(arguments, &listening, error) &&
        (output ? rs_sound_file_check(output, error) : rs_recital_check(error)) &&
        rs_study_open(&study, arguments->operands.items[0], arguments, RS_STUDY_WORK, NULL, error) &&
        (output ? rs_sound_file_write(&study, &listening, output, error) : rs_recital_play(&study, &listening, error));
    rs_study_release(&study);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_listen = {
    .name = "listen",
    .operands = "TRACE",
    .summary = "play a trace as sound, or write that to a file",
    .description = "A steady tone falls as efficiency falls. Beating swells with load imbalance, and comes from the\n"
                   "side of the ranks at fault: the first rank is at the left and the last at the right. Collectives\n"
                   "tick, and messages fall as rain. The scales are the same for every trace.",
    .example = "listen run.rks -o run.wav",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {options, rs_study_options},
    .run = run,
};
