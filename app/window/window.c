#include "app/window/window.h"

#include "app/window/title.h"
#include "app/window/viewer.h"

bool rs_window_possible(void)
{
    return rs_display_exists();
}

static bool open_window(const rs_window_request *request, const rs_window_settings *settings, rs_error *error)
{
    rs_display *display = rs_display_open(settings->size.width, settings->size.height, error);
    if (!display)
        return false;

    rs_display_fill_screen(display, settings->full_screen);
    char *name = rs_look_name(request->path);
    rs_loading loading = {.request = request, .settings = settings, .name = name};
    rs_ui ui = {0};
    if (rs_ui_open(&ui, error) && rs_loader_run(&loading, display, &ui, error))
        rs_viewer_run(&loading, display, &ui, error);
    rs_ui_release(&ui);
    rs_display_destroy(&display);
    rs_study_release(&loading.study);
    rs_study_release(&loading.second);
    free(name);

    if (error->kind == RS_ERROR_CANCELLED)
        *error = (rs_error){0};
    return error->kind == RS_ERROR_NONE;
}

bool rs_window_run(const rs_window_request *request, rs_error *error)
{
    rs_window_settings settings;
    bool ran = rs_window_settings_read(&settings, request, error) && open_window(request, &settings, error);
    rs_staging_release(&settings.staging);
    rs_touring_release(&settings.touring);
    rs_sound_choice_release(&settings.sound.choice);
    return ran;
}
