#include "app/window/settings.h"

#include <string.h>

#include "app/cli/opening.h"
#include "app/cli/pairing.h"
#include "app/cli/stereo.h"
#include "app/listening/output.h"
#include "app/panels/chooser.h"
#include "app/window/watch.h"
#include "audio/maps/supply.h"
#include "audio/tempo.h"
#include "trace/format.h"

static const rs_size LEAST_SIZE = {640, 360};

const rs_option rs_classroom_options[] = {
    {"size", 0, "WxH", "of the window, in pixels"},
    {"full-screen", 0, NULL, "fill the monitor; F11 leaves it"},
    {"projector", 0, NULL, "for a lecture hall: full screen, the light theme, and the largest type that fits"},
    {"mute", 0, NULL, "start without sound"},
    {"map", 0, "NAME|FILE", "how the trace becomes sound: balance (the default), messages, ranks, or your own"},
    {"settings", 0, "FILE", "remember the layout, the colours and recent traces in this file, or with `none` nowhere"},
    {0},
};

const rs_option rs_window_options[] = {
    {"follow", 0, NULL, "show and play a recording as it grows, and wait for one that is not there yet"},
    {"source", 0, "DIR", "the folder of the program's source, for the lines of a selected call"},
    {"machine", 0, "NAME|FILE", "start with the what-if panel, and predict the run on this machine"},
    {"xr", 0, NULL, "show the 3D scenes in an OpenXR headset, and mirror it in the window"},
    {"xr-scale", 0, "table|room", "start with the scene on a table (the default), or around you"},
    {"frame-times", 0, NULL, "print how long each frame takes, in ms"},
    {"solo", 0, "STREAM", "start with only this stream of the map"},
    {0},
};

static bool read_sound(rs_sound_setup *sound, const rs_arguments *arguments, rs_error *error)
{
    rs_sound_choice *choice = &sound->choice;
    if (!rs_sound_choose(choice, rs_arguments_text(arguments, "map"), rs_arguments_text(arguments, "solo"), error))
        return false;
    if (choice->solo)
        sound->mix.streams[choice->solo - choice->map->streams].solo = true;
    choice->solo = NULL;
    return rs_sound_output_read(&sound->output, arguments, true, error);
}

static bool read_machine(rs_window_settings *settings, const char *name, rs_error *error)
{
    if (!name)
        return true;
    if (settings->follows)
        return rs_fail_usage(error, "a recording that is followed cannot be replayed. Leave out --machine or --follow");
    settings->machine = (rs_named_machine){name, rs_machine_file_open(name, error)};
    return settings->machine.file;
}

static bool read_headset(rs_window_settings *settings, const rs_arguments *arguments, rs_error *error)
{
    const char *scale = rs_arguments_text(arguments, "xr-scale");
    settings->in_room = scale && strcmp(scale, "room") == 0;
    if (scale && !settings->immersive)
        return rs_fail_usage(error, "--xr-scale is for a headset. Add --xr");
    return !settings->immersive || settings->stereo.mode == RS_STEREO_NONE ||
           rs_fail_usage(error, "--stereo is for a screen, and --xr for a headset. Leave one of them out");
}

bool rs_window_settings_read(rs_window_settings *settings, const rs_window_request *request, rs_error *error)
{
    const rs_arguments *arguments = request->arguments;
    const rs_scene *first =
        rs_arguments_has(arguments, "stereo") || rs_arguments_has(arguments, "xr") ? &rs_scene_terrain : rs_scenes[0];
    const rs_scene *scene = request->scene ? rs_scene_find(request->scene, error) : first;
    *settings = (rs_window_settings){
        .follows = rs_arguments_has(arguments, "follow"),
        .immersive = rs_arguments_has(arguments, "xr"),
        .muted = rs_arguments_has(arguments, "mute"),
        .full_screen = rs_arguments_has(arguments, "full-screen") ||
                       (rs_arguments_has(arguments, "projector") && !rs_arguments_has(arguments, "size"))};
    if (!scene || !rs_staging_read(&settings->staging, arguments, scene, error))
        return false;
    settings->staging.paired = request->second_path != NULL;
    return rs_look_size(arguments, LEAST_SIZE, &settings->size, error) && rs_study_check(arguments, error) &&
           rs_pairing_check(arguments, settings->staging.paired, error) &&
           rs_stereo_read(&settings->stereo, arguments, error) && read_headset(settings, arguments, error) &&
           read_sound(&settings->sound, arguments, error) &&
           read_machine(settings, rs_arguments_text(arguments, "machine"), error) &&
           (settings->follows ? rs_watch_check(request, error)
                              : !request->path || rs_opening_check(request->path, error)) &&
           (!request->second_path || rs_opening_check(request->second_path, error)) &&
           rs_touring_read(&settings->touring, arguments, error);
}

static bool try_bindings(const rs_view *view, const rs_study *study, rs_error *error)
{
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++) {
        if (!view->bound[channel])
            continue;
        rs_query query = rs_chooser_trial(view->bound[channel], &study->ranks, view->bounds);
        rs_answer *answer = rs_source_ask(study->source, &query, NULL, error);
        if (!answer)
            return false;
        rs_answer_destroy(&answer);
    }
    return true;
}

bool rs_window_first_view(rs_view *view, const rs_window_settings *settings, const rs_window_request *request,
                          rs_study *study, rs_error *error)
{
    if (!rs_staging_view(&settings->staging, study, request->arguments, view, error) ||
        !try_bindings(view, study, error) || !rs_supply_check(settings->sound.choice, study->source, error))
        return false;
    view->playback.speed = rs_tempo_default(study->source, &study->ranks, view->bounds);
    view->playback.playing = view->playback.loop = request->playing;
    return true;
}
