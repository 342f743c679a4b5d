#include "app/listening/output.h"

#include <stdio.h>
#include <string.h>

const rs_option rs_sound_output_options[] = {
    {"hearing", 0, "auto|headphones|speakers|mono", "what the sound is made for; auto asks the sound card"},
    {"device", 0, "NAME", "the sound card to play on; a part of its name will do"},
    {0},
};

bool rs_sound_output_read(rs_sound_output *output, const rs_arguments *arguments, bool live, rs_error *error)
{
    const char *hearing = rs_arguments_text(arguments, "hearing");
    for (rs_hearing known = 0; hearing && known < RS_HEARING_COUNT; known++)
        if (strcasecmp(hearing, rs_hearing_name(known)) == 0)
            output->hearing = known;
    const char *card = rs_arguments_text(arguments, "device");
    if (!card)
        return true;
    snprintf(output->card, sizeof output->card, "%s", card);
    return live || rs_fail_usage(error, "--device does nothing for a file. Leave it out.");
}
