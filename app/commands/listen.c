/* `rankscape listen`: plays one run, two in turn or the legend, or writes the sound to a file. */
#include "app/cli/filters.h"
#include "app/commands/command.h"
#include "app/listening/notice.h"
#include "app/listening/output.h"
#include "app/listening/recital.h"
#include "app/listening/sound_file.h"

static const double FEWEST_SECONDS = 0.1;
static const double MOST_SECONDS = 4 * 3600; /* a WAV file holds 4 GiB, which is six hours */

static const rs_option options[] = {
    {"output", 'o', "FILE", "write a .wav, .flac or .ogg file instead of playing"},
    {"seconds", 0, "N", "how long the run lasts, or the longer of two (default 20)"},
    {"map", 0, "NAME|FILE", "how the trace becomes sound: balance (the default), messages, ranks or your own"},
    {"solo", 0, "STREAM", "only this stream of the map; balance has efficiency, imbalance and events"},
    {"legend", 0, NULL, "play what each stream of the map means, with no trace"},
    {"plain", 0, NULL, "print whole lines and no progress line, as for a screen reader"},
    {"json", 0, NULL, "print the captions as JSON when the sound is complete"},
    {0},
};

static bool check_subject(const rs_arguments *arguments, rs_error *error)
{
    static const char *const about_runs[] = {"seconds", "from", "to", "ranks", "filter"};
    bool traced = arguments->operands.count > 0;
    if (!rs_arguments_has(arguments, "legend"))
        return traced || rs_fail_usage(error, "listen needs TRACE, as in `rankscape listen run.rks`, or --legend");
    if (traced)
        return rs_fail_usage(error, "--legend needs no trace. Leave out '%s'", arguments->operands.items[0]);
    for (size_t index = 0; index < RS_COUNT(about_runs); index++)
        if (rs_arguments_has(arguments, about_runs[index]))
            return rs_fail_usage(error, "--%s does nothing for the legend. Leave it out", about_runs[index]);
    return true;
}

static bool read_options(const rs_arguments *arguments, rs_listening *listening, rs_error *error)
{
    /* Two runs share the length that a file can hold. */
    double most_seconds = MOST_SECONDS / (double)RS_MAX(arguments->operands.count, 1);
    return check_subject(arguments, error) && rs_study_check(arguments, error) &&
           rs_arguments_number(arguments, "seconds", FEWEST_SECONDS, most_seconds, &listening->seconds, error) &&
           rs_sound_output_read(&listening->output, arguments, !rs_arguments_has(arguments, "output"), error) &&
           rs_sound_choose(&listening->choice, rs_arguments_text(arguments, "map"),
                           rs_arguments_text(arguments, "solo"), error);
}

static rs_recital_style style_of(const rs_arguments *arguments)
{
    if (rs_arguments_has(arguments, "json"))
        return RS_RECITAL_QUIET;
    return rs_arguments_has(arguments, "plain") ? RS_RECITAL_PLAIN : RS_RECITAL_USUAL;
}

static bool perform(const rs_arguments *arguments, const rs_study *studies, rs_listening *listening, rs_error *error)
{
    const char *output = rs_arguments_text(arguments, "output");
    size_t run_count = arguments->operands.count;
    rs_programme programme =
        run_count > 0 ? rs_programme_of_runs(studies, run_count, listening) : rs_programme_of_legend(listening->choice);
    rs_captions captions = {0};
    bool done = output ? rs_sound_file_write(&programme, listening, output, &captions, error)
                       : rs_recital_play(&programme, listening, style_of(arguments), &captions, error);
    if (done && rs_arguments_has(arguments, "json"))
        rs_captions_print_json(&captions, listening->choice.map->name, programme.seconds);
    else if (done && output)
        for (size_t index = 0; index < captions.count; index++)
            rs_caption_print(&captions.items[index], true);
    RS_ARRAY_RELEASE(captions);
    return done;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    const char *output = rs_arguments_text(arguments, "output");
    rs_listening listening = {0};
    rs_study studies[RS_PROGRAMME_RUN_LIMIT] = {0};
    bool done = read_options(arguments, &listening, error) &&
                (output ? rs_sound_file_check(output, error) : rs_recital_check(&listening.output, error));
    for (size_t index = 0; done && index < arguments->operands.count; index++)
        done =
            rs_study_open(&studies[index], arguments->operands.items[index], arguments, RS_STUDY_SHOWN, NULL, error) &&
            rs_notice_map(listening.choice, &studies[index], error);
    done = done && perform(arguments, studies, &listening, error);
    for (size_t index = 0; index < RS_COUNT(studies); index++)
        rs_study_release(&studies[index]);
    rs_sound_choice_release(&listening.choice);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_listen = {
    .name = "listen",
    .operands = "TRACE [TRACE2]",
    .summary = "play a trace as sound, or write that to a file",
    .description = "A steady tone falls as efficiency falls. Beating swells with load imbalance, and comes from the\n"
                   "side of the ranks at fault: the first rank is at the left and the last at the right. Collectives\n"
                   "tick, and messages fall as rain. Captions name what is heard. The scales are the same for every\n"
                   "trace, and two traces play in turn at the same speed.",
    .example = "listen run.rks -o run.wav",
    .most_operands = RS_PROGRAMME_RUN_LIMIT,
    .options = {options, rs_sound_output_options, rs_filter_options, rs_study_options},
    .run = run,
};
