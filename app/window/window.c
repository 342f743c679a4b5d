#include "app/window/window.h"

#include "app/cli/say.h"
#include "app/window/porter.h"
#include "app/window/viewer.h"
#include "reduce/remote/address.h"

bool rs_window_possible(void)
{
    return rs_display_exists();
}

/* The options win over the settings file, and since they are no change of the user's, they are not saved to it. */
static bool open_display(rs_porter *porter, rs_window_settings *settings, rs_error *error)
{
    rs_keeper_open(&porter->keeper, rs_preferences_path(porter->arguments));
    rs_preferences *present = &porter->keeper.present;
    const rs_view *wanted = &settings->staging.wanted;
    porter->lobby.theme = present->theme = rs_staging_theme(porter->arguments, present->theme, &present->dyes);
    if (wanted->board.count > 0)
        present->board = rs_preferences_board(&wanted->board);
    porter->habits = (rs_habits){.muted = settings->muted,
                                 .full_screen = settings->full_screen,
                                 .stereo = settings->stereo,
                                 .room_scale = settings->in_room};
    porter->display = rs_display_open(settings->size, present->size, error);
    if (!porter->display || !rs_display_use_stereo(porter->display, settings->stereo.mode, error))
        return false;
    if (rs_arguments_has(porter->arguments, "projector"))
        rs_display_enlarge_type(porter->display);
    present->size = rs_display_size(porter->display);
    rs_display_fill_screen(porter->display, settings->full_screen);
    return rs_ui_open(&porter->ui, error);
}

/* The list of recent traces keeps no options, and without its index a host would build a new one. */
static bool is_listed(const rs_dossier *dossier, const char *path)
{
    const rs_arguments *arguments = &dossier->arguments;
    return path && !dossier->loading.course.lesson &&
           !(rs_is_address(path) &&
             (rs_arguments_has(arguments, "index") || rs_arguments_has(arguments, "remote-program") ||
              rs_arguments_has(arguments, "remote-shell")));
}

static bool open_first(rs_porter *porter, rs_dossier **named, rs_error *error)
{
    rs_dossier *first = *named;
    if (!first->request.path)
        return rs_porter_run_lobby(porter, error);
    *named = NULL;
    if (!rs_porter_load(porter, first, error))
        return false;
    if (is_listed(first, first->request.second_path))
        rs_keeper_add_recent(&porter->keeper, first->request.second_path);
    if (is_listed(first, first->request.path))
        rs_keeper_add_recent(&porter->keeper, first->request.path);
    return true;
}

static void show_traces(rs_porter *porter, rs_error *error)
{
    while (porter->next) {
        /* The trace before could not be read to its end, which is no reason to refuse this one. */
        if (error->kind != RS_ERROR_NONE)
            rs_say("%s", error->message);
        *error = (rs_error){0};
        rs_dossier_destroy(&porter->shown);
        porter->shown = porter->next;
        porter->next = NULL;
        rs_viewer_run(&porter->shown->loading, porter->display, &porter->ui, error);
    }
    if (!porter->shown)
        rs_porter_remember(porter, NULL);
}

bool rs_window_run(const rs_window_request *request, rs_error *error)
{
    rs_dossier *named = rs_dossier_create(request, RS_OPTIONS_ALL, error);
    rs_porter porter = {.arguments = request->arguments};
    if (named && open_display(&porter, &named->settings, error) && open_first(&porter, &named, error))
        show_traces(&porter, error);
    rs_ui_release(&porter.ui);
    rs_display_destroy(&porter.display);
    rs_dossier_destroy(&named);
    rs_dossier_destroy(&porter.shown);
    rs_lobby_release(&porter.lobby);
    rs_keeper_release(&porter.keeper);

    if (error->kind == RS_ERROR_CANCELLED)
        *error = (rs_error){0};
    return error->kind == RS_ERROR_NONE;
}
