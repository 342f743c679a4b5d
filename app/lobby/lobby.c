#include <string.h>
#include <unistd.h>

#include "app/lobby/pages.h"
#include "base/file.h"
#include "reduce/remote/address.h"

enum { TROUBLE_LINES = 4 };

static const float TROUBLE_INDENT = RS_ICON_SIZE + 2 * RS_UI_GAP;

void rs_lobby_release(rs_lobby *lobby)
{
    while (lobby->lessons.count > 0)
        rs_lesson_destroy(&lobby->lessons.items[--lobby->lessons.count]);
    RS_ARRAY_RELEASE(lobby->lessons);
    rs_browser_release(&lobby->browser);
    rs_arena_release(&lobby->texts);
    free(lobby->path);
    *lobby = (rs_lobby){0};
}

static const char *folder_of(rs_arena *texts, const char *path)
{
    const char *home = rs_folder_home();
    bool at_home = strncmp(path, home, strlen(home)) == 0 && path[strlen(home)] == '/';
    const char *start = at_home ? path + strlen(home) : path;
    return rs_arena_format(texts, "%s%.*s", at_home ? "~" : "", (int)(basename(path) - start), start);
}

void rs_lobby_set_recent(rs_lobby *lobby, const rs_preference_file *file)
{
    rs_arena *texts = &lobby->texts;
    rs_arena_release(texts);
    lobby->recent_count = file->recent_count;
    for (size_t index = 0; index < file->recent_count; index++) {
        const char *path = rs_arena_format(texts, "%s", file->recent[index]);
        char *name = rs_look_name(path);
        lobby->recent[index] = (rs_recent){path, rs_arena_format(texts, "%s", name), folder_of(texts, path),
                                           !rs_is_address(path) && access(path, F_OK) != 0};
        free(name);
    }
}

void rs_lobby_show_dialog(rs_lobby *lobby, rs_lobby_page page, const char *folder)
{
    rs_browser *browser = &lobby->browser;
    lobby->page = page;
    lobby->first_row = 0;
    rs_browser_enter(browser, folder ? folder : *browser->folder ? browser->folder : ".");
}

void rs_lobby_paste(rs_lobby *lobby, const char *text)
{
    rs_browser *browser = &lobby->browser;
    if (lobby->page == RS_PAGE_START)
        return;
    size_t kept = *text == '/' ? 0 : strlen(browser->typed);
    snprintf(browser->typed + kept, sizeof browser->typed - kept, "%.*s", (int)strcspn(text, "\r\n"), text);
    rs_browser_follow(browser);
    lobby->follows = true;
}

void rs_lobby_wish_for(rs_lobby *lobby, rs_lobby_wish wish, const char *path)
{
    free(lobby->path);
    lobby->path = path ? rs_text_new("%s", path) : NULL;
    lobby->wish = wish;
}

void rs_lobby_pass(rs_ui *ui, rs_lobby *lobby, rs_screen screen, rs_controls controls)
{
    uint32_t key = controls.key;
    bool starting = lobby->page == RS_PAGE_START;
    if (key)
        lobby->trouble = (rs_error){0};
    if (starting || rs_dialog_press(lobby, key))
        controls.key = 0;
    rs_ui_begin_pass(ui, screen, &controls, lobby->theme);
    rs_toolkit_begin_area(ui->toolkit, "lobby", ui->window, RS_AREA_FIXED);
    if (lobby->page == RS_PAGE_START)
        rs_start_show(ui, lobby, starting ? key : 0);
    /* Its field takes the keyboard a pass before the next key. */
    if (lobby->page != RS_PAGE_START)
        rs_dialog_show(ui, lobby);
    rs_toolkit_end_area(ui->toolkit);
    rs_ui_end_pass(ui);
}

char *rs_lobby_describe(const rs_lobby *lobby)
{
    static const char *const pages[] = {"Start", "Open from ", "Compare with a run from "};
    char *text = rs_text_new("%s%s%s%s", pages[lobby->page], lobby->page == RS_PAGE_START ? "" : lobby->browser.listed,
                             lobby->trouble.kind == RS_ERROR_NONE ? "" : " · ", lobby->trouble.message);
    char *safe = rs_text_safe(text);
    free(text);
    return safe;
}

static rs_pen trouble_pen(const rs_ui *ui)
{
    return (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->caution};
}

float rs_lobby_trouble_height(rs_ui *ui, const rs_lobby *lobby, float width)
{
    if (lobby->trouble.kind == RS_ERROR_NONE)
        return 0;
    float room = width - TROUBLE_INDENT - RS_UI_GAP;
    return rs_pen_height(ui, trouble_pen(ui), room, TROUBLE_LINES, lobby->trouble.message) + 2 * RS_UI_GAP;
}

void rs_lobby_show_trouble(rs_ui *ui, const rs_lobby *lobby, rs_box box)
{
    rs_pen pen = trouble_pen(ui);
    if (lobby->trouble.kind == RS_ERROR_NONE)
        return;
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_ui_tint(ui, pen.color, 0.12F));
    rs_icon_draw(ui, RS_ICON_CAUTION, rs_box_cut_left(&box, TROUBLE_INDENT), pen.color);
    box.top += RS_UI_GAP;
    box.right -= RS_UI_GAP;
    rs_pen_wrap(ui, pen, &box, TROUBLE_LINES, lobby->trouble.message);
}

void rs_lobby_write_path(rs_ui *ui, rs_pen pen, rs_box box, const char *path)
{
    if (rs_pen_measure(ui, pen, path) > rs_box_width(box)) {
        rs_pen_write_cut(ui, pen, &box, "…");
        while (*path && rs_pen_measure(ui, pen, path) > rs_box_width(box))
            rs_text_next(&path);
    }
    rs_pen_write(ui, pen, box, path);
}
