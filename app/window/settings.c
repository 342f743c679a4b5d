#include "app/window/settings.h"

#include "audio/tempo.h"
#include "trace/format.h"

static const rs_size LEAST_SIZE = {640, 360};

const rs_option rs_window_options[] = {
    {"scene", 0, "NAME", "the scene to start in: timeline or terrain"},
    {"theme", 0, "dark|light", "dark by default; light suits projectors"},
    {"size", 0, "WxH", "of the window, in pixels"},
    {"at", 0, "TIME", "put the playhead at this time"},
    {"mute", 0, NULL, "start without sound"},
    {0},
};

bool rs_window_settings_read(rs_window_settings *settings, const rs_window_request *request, rs_error *error)
{
    const rs_arguments *arguments = request->arguments;
    const char *scene = rs_arguments_has(arguments, "scene") ? rs_arguments_text(arguments, "scene") : request->scene;
    *settings = (rs_window_settings){
        .scene = scene ? rs_scene_find(scene, error) : rs_scenes[0],
        .theme = rs_look_theme(arguments),
        .muted = rs_arguments_has(arguments, "mute"),
    };
    return settings->scene && rs_look_size(arguments, LEAST_SIZE, &settings->size, error) &&
           rs_study_check(arguments, error) && rs_format_detect(request->path, error);
}

bool rs_window_first_view(rs_view *view, const rs_window_settings *settings, const rs_window_request *request,
                          const rs_study *study, rs_error *error)
{
    rs_time playhead;
    if (!rs_look_playhead(study, request->arguments, &playhead, error))
        return false;
    *view = rs_view_of(settings->scene, study->window, study->ranks.count);
    view->theme = settings->theme;
    view->playback.speed = rs_tempo_default(study->source, &study->ranks, view->bounds);
    view->playback.playing = view->playback.loop = request->playing;
    rs_view_seek(view, playhead);
    return true;
}
