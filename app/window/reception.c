/* The porter's work between traces: the lobby's loop, and opening what is chosen there or dropped. */
#include <sys/stat.h>

#include "app/panels/actions.h"
#include "app/window/porter.h"
#include "app/window/title.h"
#include "trace/format.h"

enum { PASSES_TO_SETTLE = 2, MOST_RUNS = 2 };

bool rs_porter_load(rs_porter *porter, rs_dossier *dossier, rs_error *error)
{
    const rs_preferences *present = &porter->keeper.present;
    rs_view *wanted = &dossier->settings.staging.wanted;
    wanted->theme = present->theme;
    wanted->dyes = present->dyes;
    if (porter->shown || wanted->board.count == 0)
        wanted->board = present->board;
    dossier->loading.porter = porter;
    dossier->loading.habits = (rs_habits){.full_screen = porter->habits.full_screen,
                                          .map_hidden = porter->habits.map_hidden,
                                          .muted = porter->habits.muted,
                                          .stereo = porter->habits.stereo,
                                          .room_scale = porter->habits.room_scale,
                                          .side_hidden = present->side_hidden,
                                          .charts_beside = present->charts_beside,
                                          .charts_share = present->charts_share};
    if (!rs_loader_run(&dossier->loading, porter->display, &porter->ui, error)) {
        rs_dossier_destroy(&dossier);
        return false;
    }
    porter->next = dossier;
    return true;
}

static void open_request(rs_porter *porter, rs_window_request request, rs_dossier_options options)
{
    rs_error *trouble = &porter->lobby.trouble;
    *trouble = (rs_error){0};
    rs_porter_remember(porter, NULL);
    request.arguments = options == RS_OPTIONS_SAME_TRACE ? &porter->shown->arguments : porter->arguments;
    rs_dossier *dossier = rs_dossier_create(&request, options, trouble);
    if (dossier && !rs_porter_load(porter, dossier, trouble) && trouble->kind == RS_ERROR_CANCELLED)
        *trouble = (rs_error){0};
}

bool rs_porter_open_again(rs_porter *porter)
{
    const rs_window_request *shown = &porter->shown->request;
    open_request(porter, (rs_window_request){shown->path, shown->second_path}, RS_OPTIONS_SAME_TRACE);
    return porter->next;
}

static void open_traces(rs_porter *porter, const char *path, const char *second_path)
{
    rs_dossier_options options = porter->shown ? RS_OPTIONS_ANY_TRACE : RS_OPTIONS_ALL;
    open_request(porter, (rs_window_request){path, second_path}, options);
    if (porter->next && second_path)
        rs_keeper_add_recent(&porter->keeper, second_path);
    if (porter->next)
        rs_keeper_add_recent(&porter->keeper, path);
}

static void compare_with(rs_porter *porter, const char *path)
{
    open_request(porter, (rs_window_request){porter->shown->request.path, path}, RS_OPTIONS_SAME_TRACE);
    if (porter->next)
        rs_keeper_add_recent(&porter->keeper, path);
}

static void open_demo(rs_porter *porter)
{
    rs_arena texts = {0};
    const char *path = rs_asset_unpack(rs_asset_find("recordings/imbalance.rks"), &texts, &porter->lobby.trouble);
    if (path)
        open_request(porter, (rs_window_request){path, .scene = "terrain", .playing = true}, RS_OPTIONS_ANY_TRACE);
    rs_arena_release(&texts);
}

static void open_lesson(rs_porter *porter, const char *name)
{
    rs_lesson *lesson = rs_lesson_open(name, &porter->lobby.trouble);
    if (lesson)
        open_request(porter, (rs_window_request){.lesson = lesson}, RS_OPTIONS_ANY_TRACE);
}

/* False if the user goes back. */
static bool grant_wish(rs_porter *porter)
{
    rs_lobby *lobby = &porter->lobby;
    rs_lobby_wish wish = lobby->wish;
    lobby->wish = RS_LOBBY_STAY;
    if (wish == RS_LOBBY_OPEN && lobby->page == RS_PAGE_COMPARE) {
        compare_with(porter, lobby->path);
    } else if (wish == RS_LOBBY_OPEN) {
        open_traces(porter, lobby->path, NULL);
    } else if (wish == RS_LOBBY_DEMO) {
        open_demo(porter);
    } else if (wish == RS_LOBBY_LESSON) {
        open_lesson(porter, lobby->path);
    } else if (wish == RS_LOBBY_FORGET) {
        rs_keeper_forget_recent(&porter->keeper, lobby->path);
        rs_lobby_set_recent(lobby, &porter->keeper.file);
        lobby->trouble = porter->keeper.trouble;
    }
    return wish != RS_LOBBY_BACK;
}

static bool is_plain_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && !rs_format_detect(path, &(rs_error){0});
}

static void take_drop(rs_porter *porter)
{
    rs_lobby *lobby = &porter->lobby;
    rs_drop drop = rs_display_take_drop(porter->display);
    if (drop.count > MOST_RUNS) {
        rs_error_set(&lobby->trouble, RS_ERROR_FAILED, "That was %zu files. Drop one trace, or two to compare them.",
                     drop.count);
    } else if (drop.count == 1 && is_plain_folder(drop.paths[0])) {
        lobby->from_start |= !porter->shown;
        lobby->trouble = (rs_error){0};
        rs_lobby_show_dialog(lobby, lobby->page == RS_PAGE_START ? RS_PAGE_OPEN : lobby->page, drop.paths[0]);
    } else if (drop.count == 1) {
        rs_lobby_wish_for(lobby, RS_LOBBY_OPEN, drop.paths[0]);
    } else if (drop.count > 0) {
        open_traces(porter, drop.paths[0], drop.paths[1]);
    }
    rs_arena_release(&drop.texts);
}

static void take_input(rs_porter *porter, rs_screen screen)
{
    rs_controls controls;
    while (porter->lobby.wish == RS_LOBBY_STAY && rs_display_next(porter->display, &controls)) {
        if (rs_action_of(controls.key) == RS_ACTION_QUIT)
            rs_display_close(porter->display);
        else if (rs_action_of(controls.key) == RS_ACTION_FULL_SCREEN)
            porter->habits.full_screen = !porter->habits.full_screen;
        else if (controls.key == (RS_KEY_CONTROL | 'v'))
            rs_lobby_paste(&porter->lobby, rs_display_paste(porter->display));
        rs_lobby_pass(&porter->ui, &porter->lobby, screen, controls);
    }
    rs_display_fill_screen(porter->display, porter->habits.full_screen);
}

/* A first pass gives the dialog's field the keyboard, for keys that were typed ahead. */
static bool run_frame(rs_porter *porter, rs_error *error)
{
    rs_display *display = porter->display;
    rs_screen screen = rs_display_screen(display);
    if (!rs_fonts_update(&porter->ui.fonts, porter->ui.toolkit, screen.scale, error))
        return false;
    rs_lobby_pass(&porter->ui, &porter->lobby, screen, rs_display_controls(display));
    take_input(porter, screen);
    for (int pass = 0; pass < PASSES_TO_SETTLE; pass++)
        rs_lobby_pass(&porter->ui, &porter->lobby, screen, rs_display_controls(display));
    rs_display_clear(display, porter->ui.palette->background);
    rs_toolkit_draw(porter->ui.toolkit);
    rs_display_present(display, porter->ui.cursor);
    rs_title_show_lobby(display, &porter->lobby);
    return true;
}

bool rs_porter_run_lobby(rs_porter *porter, rs_error *error)
{
    rs_lobby *lobby = &porter->lobby;
    lobby->shown = porter->shown ? porter->shown->loading.name : NULL;
    rs_keeper_refresh(&porter->keeper);
    rs_lobby_set_recent(lobby, &porter->keeper.file);
    if (!porter->shown)
        lobby->trouble = porter->keeper.trouble;
    for (;;) {
        take_drop(porter);
        if (!grant_wish(porter) || porter->next || rs_display_closed(porter->display))
            return true;
        bool busy = lobby->page != RS_PAGE_START && rs_browser_advance(&lobby->browser);
        if (!run_frame(porter, error))
            return false;
        busy |= lobby->wish != RS_LOBBY_STAY || rs_fonts_lacking(&porter->ui.fonts) ||
                rs_display_closed(porter->display) ||
                (lobby->page != RS_PAGE_START && lobby->browser.examined < lobby->browser.entries.count);
        rs_display_wait(porter->display, busy ? 0 : RS_DISPLAY_FOREVER);
    }
}
