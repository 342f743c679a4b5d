#include "app/cli/chart_help.h"
#include "app/cli/filters.h"
#include "app/cli/pairing.h"
#include "app/cli/staging.h"
#include "app/cli/stereo.h"
#include "app/commands/command.h"
#include "app/listening/output.h"
#include "app/tours/touring.h"
#include "app/window/window.h"

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_window_request request = {.path = arguments->operands.items[0],
                                 .second_path = arguments->operands.count > 1 ? arguments->operands.items[1] : NULL,
                                 .arguments = arguments};
    return rs_window_run(&request, error) ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_view = {
    .name = "view",
    .operands = "[TRACE [TRACE2]]",
    .summary = "open a trace in a window, to see it in 2D and 3D and to hear it",
    .description =
        "Opens a window with the timeline and the 3D scenes, who made whom wait, and the profile of what is\n"
        "visible. Space plays the run with its sound, Ctrl+B adds a bookmark, and ? lists all keys. With --tour\n"
        "it leads through the findings, or through a file of bookmarks. `rankscape TRACE` does the same.\n"
        "Two traces are stacked, with a table of their differences. Ctrl+K opens a chart, and Ctrl+E the filter.\n"
        "Ctrl+P predicts the run on another machine, or with better balance, and shows that beside it.\n"
        "With --follow it waits for a recording, and shows and plays it as it grows; End returns to its edge.\n"
        "With --stereo the 3D scenes have depth on a 3D screen, and with --xr you stand in them with a headset.\n"
        "With no trace, it offers the recent ones, the demo and the lessons.",
    .example = "view run.rks --scene terrain",
    .most_operands = 2,
    .options = {rs_classroom_options, rs_window_options, rs_stereo_options, rs_pairing_options, rs_sound_output_options,
                rs_touring_options, rs_staging_options, rs_filter_options, rs_study_options},
    .more_help = rs_chart_help,
    .run = run,
};
