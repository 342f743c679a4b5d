#include "app/lobby/browser.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "trace/format.h"

static const rs_time SLICE = 30 * RS_MILLISECOND;

static char *path_in(const char *folder, const char *name)
{
    return rs_text_new("%s%s%s", folder, strcmp(folder, "/") == 0 ? "" : "/", name);
}

/* The name that follows the last slash of what is typed. */
static const char *typed_name(const rs_browser *browser)
{
    return strcmp(browser->typed, "~") == 0 ? browser->typed + 1 : basename(browser->typed);
}

static void resolve(const char *path, char whole[PATH_MAX])
{
    if (!realpath(path, whole))
        snprintf(whole, PATH_MAX, "%s", path);
}

static void find_typed_folder(const rs_browser *browser, char folder[PATH_MAX])
{
    const char *typed = browser->typed;
    bool from_home = typed[0] == '~' && (typed[1] == '/' || !typed[1]);
    const char *start = from_home ? rs_folder_home() : *typed == '/' ? "" : browser->folder;
    typed += from_home;
    char *path = rs_text_new("%s%s%.*s", start, *typed == '/' ? "" : "/", (int)(typed_name(browser) - typed), typed);
    resolve(path, folder);
    free(path);
}

static int compare_names(const void *one, const void *other)
{
    return strverscmp(((const rs_folder_entry *)one)->name, ((const rs_folder_entry *)other)->name);
}

static void list(rs_browser *browser)
{
    rs_arena_release(&browser->names);
    browser->entries.count = browser->examined = browser->rows.count = 0;
    browser->chosen = NULL;
    browser->trouble = (rs_error){0};
    DIR *folder = opendir(browser->listed);
    if (!folder) {
        rs_error_set_errno(&browser->trouble, "Cannot list %s", browser->listed);
        return;
    }
    for (const struct dirent *found = readdir(folder); found; found = readdir(folder)) {
        if (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0)
            continue;
        const char *name = rs_arena_text(&browser->names, found->d_name, strlen(found->d_name));
        bool is_folder = found->d_type == DT_DIR;
        RS_ARRAY_PUSH(browser->entries,
                      (rs_folder_entry){name, is_folder ? RS_ENTRY_FOLDER : RS_ENTRY_OTHER, is_folder});
    }
    closedir(folder);
    RS_ARRAY_SORT(browser->entries, compare_names);
}

static rs_folder_entry examined(const char *folder, const char *name)
{
    rs_folder_entry entry = {name, RS_ENTRY_OTHER};
    char *path = path_in(folder, name);
    struct stat status;
    /* To open a device or a pipe can have effects of its own. */
    if (stat(path, &status) == 0 && (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) {
        const rs_format *format = rs_format_detect(path, &(rs_error){0});
        entry.folder = S_ISDIR(status.st_mode);
        entry.kind = format ? RS_ENTRY_TRACE : entry.folder ? RS_ENTRY_FOLDER : RS_ENTRY_OTHER;
        entry.format = format ? format->name : NULL;
        entry.bytes = (uint64_t)status.st_size;
        entry.changed = status.st_mtime;
    }
    free(path);
    return entry;
}

static void narrow(rs_browser *browser)
{
    const char *part = typed_name(browser);
    browser->rows.count = 0;
    for (rs_entry_kind kind = 0; kind < RS_ENTRY_KINDS; kind++) {
        for (size_t index = 0; index < browser->entries.count; index++) {
            const rs_folder_entry *entry = &browser->entries.items[index];
            if (entry->kind == kind && (*entry->name != '.' || *part == '.') && strcasestr(entry->name, part))
                RS_ARRAY_PUSH(browser->rows, entry);
        }
    }
}

bool rs_browser_advance(rs_browser *browser)
{
    if (browser->examined == browser->entries.count)
        return false;
    for (rs_time end = rs_clock_now() + SLICE; browser->examined < browser->entries.count && rs_clock_now() < end;) {
        rs_folder_entry *entry = &browser->entries.items[browser->examined++];
        *entry = examined(browser->listed, entry->name);
    }
    narrow(browser);
    return browser->examined < browser->entries.count;
}

static void choose_named(rs_browser *browser, const char *name)
{
    for (size_t row = 0; row < browser->rows.count; row++)
        if (strcmp(browser->rows.items[row]->name, name) == 0)
            browser->chosen = browser->rows.items[row];
}

void rs_browser_follow(rs_browser *browser)
{
    char folder[PATH_MAX];
    find_typed_folder(browser, folder);
    if (strcmp(folder, browser->listed) != 0) {
        memcpy(browser->listed, folder, strlen(folder) + 1);
        list(browser);
        rs_browser_advance(browser);
    }
    narrow(browser);
    const char *name = typed_name(browser);
    bool names_one = *name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    browser->chosen = names_one && browser->rows.count > 0 ? browser->rows.items[0] : NULL;
    choose_named(browser, name);
}

void rs_browser_enter(rs_browser *browser, const char *folder)
{
    char whole[PATH_MAX];
    resolve(folder, whole);
    memcpy(browser->folder, whole, strlen(whole) + 1);
    *browser->typed = *browser->listed = '\0';
    rs_browser_follow(browser);
}

void rs_browser_leave(rs_browser *browser)
{
    char *left = rs_text_new("%s", browser->listed);
    const char *name = basename(left);
    char *parent = rs_text_new("%.*s", (int)(name - left), left);
    rs_browser_enter(browser, parent);
    choose_named(browser, name);
    free(parent);
    free(left);
}

void rs_browser_release(rs_browser *browser)
{
    RS_ARRAY_RELEASE(browser->entries);
    RS_ARRAY_RELEASE(browser->rows);
    rs_arena_release(&browser->names);
    *browser = (rs_browser){0};
}

size_t rs_browser_place(const rs_browser *browser)
{
    size_t row = 0;
    while (row < browser->rows.count && browser->rows.items[row] != browser->chosen)
        row++;
    return row;
}

void rs_browser_move(rs_browser *browser, int64_t rows)
{
    int64_t count = (int64_t)browser->rows.count;
    int64_t place = browser->chosen ? (int64_t)rs_browser_place(browser) : rows > 0 ? -1 : count;
    if (count > 0)
        browser->chosen = browser->rows.items[RS_CLAMP(place + rows, 0, count - 1)];
}

void rs_browser_complete(rs_browser *browser)
{
    const rs_folder_entry *chosen = browser->chosen;
    if (chosen && chosen->folder) {
        char *path = path_in(browser->listed, chosen->name);
        rs_browser_enter(browser, path);
        free(path);
    } else if (chosen) {
        size_t before = (size_t)(typed_name(browser) - browser->typed);
        snprintf(browser->typed + before, sizeof browser->typed - before, "%s", chosen->name);
        rs_browser_follow(browser);
    }
}

char *rs_browser_accept(rs_browser *browser)
{
    const char *name = browser->chosen ? browser->chosen->name : typed_name(browser);
    char *path = *name ? path_in(browser->listed, name) : rs_text_new("%s", browser->listed);
    if (examined(browser->listed, name).kind != RS_ENTRY_FOLDER)
        return path;
    rs_browser_enter(browser, path);
    free(path);
    return NULL;
}
