#include "app/window/settings.h"

#include <string.h>

#include "audio/tempo.h"
#include "trace/format.h"

enum { LEAST_WIDTH = 640, LEAST_HEIGHT = 360, LONGEST_SIDE = 8192 };

const rs_option rs_window_options[] = {
    {"scene", 0, "NAME", "the scene to start in: timeline or terrain"},
    {"theme", 0, "dark|light", "dark by default; light suits projectors"},
    {"size", 0, "WxH", "of the window, in pixels"},
    {"at", 0, "TIME", "put the playhead at this time"},
    {"mute", 0, NULL, "start without sound"},
    {0},
};

static bool read_size(rs_window_settings *settings, const char *text, rs_error *error)
{
    if (!text)
        return true;
    char *rest;
    unsigned long width = strtoul(text, &rest, 10);
    unsigned long height = *rest == 'x' ? strtoul(rest + 1, &rest, 10) : 0;
    if (*rest || width < LEAST_WIDTH || height < LEAST_HEIGHT || RS_MAX(width, height) > LONGEST_SIDE)
        return rs_fail_usage(error, "--size takes a size from %dx%d to %dx%d, such as 1280x720, not '%s'", LEAST_WIDTH,
                             LEAST_HEIGHT, LONGEST_SIDE, LONGEST_SIDE, text);
    settings->width = (uint32_t)width;
    settings->height = (uint32_t)height;
    return true;
}

bool rs_window_settings_read(rs_window_settings *settings, const rs_window_request *request, rs_error *error)
{
    const rs_arguments *arguments = request->arguments;
    const char *scene = rs_arguments_has(arguments, "scene") ? rs_arguments_text(arguments, "scene") : request->scene;
    const char *theme = rs_arguments_text(arguments, "theme");
    *settings = (rs_window_settings){
        .scene = scene ? rs_scene_find(scene, error) : rs_scenes[0],
        .theme = theme && strcmp(theme, "light") == 0 ? RS_THEME_LIGHT : RS_THEME_DARK,
        .muted = rs_arguments_has(arguments, "mute"),
    };
    return settings->scene && read_size(settings, rs_arguments_text(arguments, "size"), error) &&
           rs_study_check(arguments, error) && rs_format_detect(request->path, error);
}

bool rs_window_first_view(rs_view *view, const rs_window_settings *settings, const rs_window_request *request,
                          const rs_study *study, rs_error *error)
{
    rs_time playhead = study->window.from;
    if (!rs_study_time(study, request->arguments, "at", &playhead, error))
        return false;
    if (playhead < study->window.from || playhead > study->window.to)
        return rs_fail_usage(error, "--at %s lies outside what is shown, %s to %s. Move it, or --from and --to",
                             rs_arguments_text(request->arguments, "at"), rs_label_time(study->window.from).text,
                             rs_label_time(study->window.to).text);
    *view = rs_view_of(settings->scene, study->window, study->ranks.count);
    view->theme = settings->theme;
    view->playback.speed = rs_tempo_default(study->source, &study->ranks, view->bounds);
    view->playback.playing = view->playback.loop = request->playing;
    rs_view_seek(view, playhead);
    return true;
}
