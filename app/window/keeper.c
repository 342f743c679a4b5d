#include "app/window/keeper.h"

#include <string.h>
#include <unistd.h>

#include "app/cli/say.h"
#include "base/user_file.h"
#include "reduce/remote/address.h"

static void note_trouble(rs_keeper *keeper, const rs_error *error, const char *remedy)
{
    rs_error trouble = {0};
    if (error->kind != RS_ERROR_NONE) {
        const char *stop = strchr(".?", error->message[strlen(error->message) - 1]) ? "" : ".";
        rs_error_set(&trouble, error->kind, "%s%s %s", error->message, stop, remedy);
    }
    if (trouble.kind != RS_ERROR_NONE && strcmp(trouble.message, keeper->trouble.message) != 0)
        rs_say("%s", trouble.message);
    keeper->trouble = trouble;
}

static bool load(rs_keeper *keeper)
{
    rs_error error = {0};
    rs_preference_file_release(&keeper->file);
    if (rs_preference_file_read(&keeper->file, keeper->path, &error))
        return true;
    note_trouble(keeper, &error, "The file is left as it is, and no settings are saved until it is mended or deleted.");
    return false;
}

void rs_keeper_refresh(rs_keeper *keeper)
{
    if (keeper->path && load(keeper))
        keeper->trouble = (rs_error){0};
}

void rs_keeper_open(rs_keeper *keeper, char *path)
{
    *keeper = (rs_keeper){0};
    keeper->path = path;
    rs_keeper_refresh(keeper);
    keeper->present = keeper->file.preferences;
}

void rs_keeper_release(rs_keeper *keeper)
{
    rs_preference_file_release(&keeper->file);
    free(keeper->path);
    *keeper = (rs_keeper){0};
}

typedef struct change {
    const rs_preferences *now;
    const char *added;
    const char *forgotten;
} change;

static bool same_size(rs_size one, rs_size other)
{
    return one.width == other.width && one.height == other.height;
}

static void merge_board(rs_board *file, const rs_board *before, const rs_board *now)
{
    bool rearranged = before->count != now->count;
    for (uint32_t place = 0; place < now->count; place++)
        rearranged |= before->open[place] != now->open[place];
    if (rearranged) {
        file->count = now->count;
        memcpy(file->open, now->open, sizeof file->open);
    }
    for (size_t chart = 0; chart < RS_CHART_LIMIT; chart++)
        if (strcmp(before->options[chart], now->options[chart]) != 0)
            memcpy(file->options[chart], now->options[chart], RS_OPTIONS_SIZE);
}

/* One for which the file has no room any more lasts only as long as the window. */
static void merge_dyes(rs_dyes *file, const rs_dyes *before, const rs_dyes *now)
{
    const rs_dyes *const both[] = {before, now};
    for (size_t side = 0; side < RS_COUNT(both); side++)
        for (const rs_dye *dye = both[side]->items; dye < both[side]->items + both[side]->count; dye++)
            if (rs_dyes_get(before, dye->term) != rs_dyes_get(now, dye->term))
                rs_dyes_set(file, dye->term, rs_dyes_get(now, dye->term), &(rs_error){0});
}

static void merge(rs_preferences *file, const rs_preferences *before, const rs_preferences *now)
{
    if (!same_size(before->size, now->size))
        file->size = now->size;
    if (rs_theme_base(before->theme) != rs_theme_base(now->theme))
        file->theme = rs_theme_with_base(file->theme, now->theme);
    for (rs_state state = 0; state < RS_STATES; state++)
        if (rs_theme_paint(before->theme, state) != rs_theme_paint(now->theme, state))
            file->theme = rs_theme_painted(file->theme, state, rs_theme_paint(now->theme, state));
    if (before->side_hidden != now->side_hidden)
        file->side_hidden = now->side_hidden;
    if (before->charts_beside != now->charts_beside)
        file->charts_beside = now->charts_beside;
    if (before->charts_share != now->charts_share)
        file->charts_share = now->charts_share;
    merge_dyes(&file->dyes, &before->dyes, &now->dyes);
    merge_board(&file->board, &before->board, &now->board);
}

/* An OTF2 archive opens by its .otf2 file, and by the folder that holds that. */
static bool is_anchor_in(const char *path, const char *folder)
{
    const char *slash = strrchr(path, '/');
    const char *ending = strrchr(path, '.');
    return slash && ending && strcmp(ending, ".otf2") == 0 && (size_t)(slash - path) == strlen(folder) &&
           strncmp(path, folder, strlen(folder)) == 0;
}

static bool same_trace(const char *one, const char *other)
{
    return strcmp(one, other) == 0 || is_anchor_in(one, other) || is_anchor_in(other, one);
}

static void take_out(rs_preference_file *file, const char *path)
{
    size_t kept = 0;
    for (size_t index = 0; index < file->recent_count; index++)
        if (!same_trace(file->recent[index], path))
            file->recent[kept++] = file->recent[index];
    file->recent_count = kept;
}

static void put_first(rs_preference_file *file, const char *path)
{
    take_out(file, path);
    file->recent_count = RS_MIN(file->recent_count + 1, RS_RECENT_LIMIT);
    memmove(file->recent + 1, file->recent, (file->recent_count - 1) * sizeof *file->recent);
    file->recent[0] = rs_arena_text(&file->texts, path, strlen(path));
}

static void save(rs_keeper *keeper, change wanted)
{
    static const char UNSAVED[] = "The settings are not saved.";
    if (!keeper->path)
        return;
    rs_error error = {0};
    int lock = rs_user_file_lock(keeper->path, &error);
    if (lock < 0) {
        note_trouble(keeper, &error, UNSAVED);
        return;
    }
    if (load(keeper)) {
        if (wanted.now)
            merge(&keeper->file.preferences, &keeper->present, wanted.now);
        if (wanted.added)
            put_first(&keeper->file, wanted.added);
        if (wanted.forgotten)
            take_out(&keeper->file, wanted.forgotten);
        rs_preference_file_write(&keeper->file, keeper->path, &error);
        note_trouble(keeper, &error, UNSAVED);
    }
    close(lock);
}

bool rs_keeper_differs(const rs_keeper *keeper, const rs_preferences *now)
{
    const rs_preferences *before = &keeper->present;
    return before->theme != now->theme || !rs_dyes_equal(&before->dyes, &now->dyes) ||
           before->side_hidden != now->side_hidden || before->charts_beside != now->charts_beside ||
           before->charts_share != now->charts_share || !rs_board_equal(&before->board, &now->board);
}

void rs_keeper_save(rs_keeper *keeper, const rs_preferences *now)
{
    if (rs_keeper_differs(keeper, now) || !same_size(keeper->present.size, now->size))
        save(keeper, (change){.now = now});
    keeper->present = *now;
}

void rs_keeper_add_recent(rs_keeper *keeper, const char *path)
{
    char *whole = rs_is_address(path) ? rs_text_new("%s", path) : realpath(path, NULL);
    if (whole)
        save(keeper, (change){.added = whole});
    free(whole);
}

void rs_keeper_forget_recent(rs_keeper *keeper, const char *path)
{
    /* The path may be one of the list, which is read anew. */
    char *copy = rs_text_new("%s", path);
    save(keeper, (change){.forgotten = copy});
    free(copy);
}
