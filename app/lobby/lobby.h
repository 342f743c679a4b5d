/* What fills the window in place of a trace: the start screen, and the dialog that opens one. */
#pragma once

#include "app/cli/preferences.h"
#include "app/lessons/lesson.h"
#include "app/lobby/browser.h"
#include "app/panels/ui.h"

typedef enum rs_lobby_page { RS_PAGE_START, RS_PAGE_OPEN, RS_PAGE_COMPARE } rs_lobby_page;

typedef enum rs_lobby_wish {
    RS_LOBBY_STAY,
    RS_LOBBY_BACK,   /* to the trace that is open */
    RS_LOBBY_OPEN,   /* `path`; on the page for it, as the second run */
    RS_LOBBY_FORGET, /* `path`, of the recent ones */
    RS_LOBBY_DEMO,
    RS_LOBBY_LESSON, /* whose name is `path` */
} rs_lobby_wish;

/* A recent trace, as it is shown. */
typedef struct rs_recent {
    const char *path;
    const char *name;
    const char *folder;
    bool missing;
} rs_recent;

typedef struct rs_lobby {
    rs_lobby_page page;
    bool from_start;   /* the dialog leads back to the start screen */
    const char *shown; /* the name of the trace that is open, or null */
    rs_theme theme;
    rs_error trouble; /* shown until the next key or choice */

    rs_recent recent[RS_RECENT_LIMIT];
    size_t recent_count;
    rs_arena texts;

    RS_ARRAY(rs_lesson *) lessons; /* the built-in ones, once the start screen has been shown */
    size_t highlighted;            /* on the start screen */
    rs_browser browser;
    size_t first_row;
    bool follows; /* the chosen row is to be brought into sight */

    /* Only the window can grant it. */
    rs_lobby_wish wish;
    char *path;
} rs_lobby;

void rs_lobby_release(rs_lobby *lobby);

/* Copies them, and looks which are still there. */
void rs_lobby_set_recent(rs_lobby *lobby, const rs_preference_file *file);

/* The dialog begins in `folder`; with null where it was last, or at first in the working folder. */
void rs_lobby_show_dialog(rs_lobby *lobby, rs_lobby_page page, const char *folder);

/* Adds the first line of a text to what is typed in the dialog. */
void rs_lobby_paste(rs_lobby *lobby, const char *text);

/* Copies the path, which may be null. */
void rs_lobby_wish_for(rs_lobby *lobby, rs_lobby_wish wish, const char *path);

void rs_lobby_pass(rs_ui *ui, rs_lobby *lobby, rs_screen screen, rs_controls controls);

/* The page and its trouble, for the window's title. Printable UTF-8. Release with free(). */
char *rs_lobby_describe(const rs_lobby *lobby);
