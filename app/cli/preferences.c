#include "app/cli/preferences.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/settings.h"
#include "base/user_file.h"
#include "scenes/pair.h"
#include "scenes/tour/notation.h"

static const rs_size LEAST_SIZE = {320, 200};

static const rs_option TOP_KEYS[] = {{"version"}, {0}};
static const rs_option WINDOW_KEYS[] = {{"size"},       {"theme"}, {"colors"}, {"color", .value = "WHAT=COLOUR..."},
                                        {"side-panel"}, {0}};
static const rs_option DOCK_KEYS[] = {{"place"}, {"share"}, {"open", .value = "CHART..."}, {0}};
static const rs_option RECENT_KEYS[] = {{"trace", .value = "PATH..."}, {0}};

#define CHART_HEADING "chart "

char *rs_preferences_path(const rs_arguments *arguments)
{
    const char *named = rs_arguments_text(arguments, "settings");
    if (!named)
        return rs_user_file_path("XDG_CONFIG_HOME", ".config", "settings.ini");
    return strcmp(named, "none") == 0 ? NULL : rs_text_new("%s", named);
}

static void copy_choices(rs_board *to, const rs_board *from, const rs_scene *chart, const rs_option *options)
{
    for (const rs_option *option = options; option && option->name; option++)
        if (!rs_option_allows(option, ""))
            rs_board_set(to, chart, option->name, rs_board_option(from, chart, option->name).text);
}

rs_board rs_preferences_board(const rs_board *board)
{
    rs_board kept = {0};
    for (uint32_t place = 0; place < board->count; place++)
        if (board->open[place] != &rs_chart_differences)
            rs_board_open(&kept, board->open[place]);
    for (const rs_scene *const *chart = rs_charts; *chart; chart++) {
        copy_choices(&kept, board, *chart, (*chart)->options);
        copy_choices(&kept, board, *chart, rs_board_common_options);
        rs_board_set(&kept, *chart, "run", "");
    }
    return kept;
}

static bool read_colors(rs_preference_file *file, const rs_stanza *section, rs_error *error)
{
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if ((strcmp(setting->key, "colors") == 0 || strcmp(setting->key, "color") == 0) &&
            !rs_colors_read(&file->preferences.theme, &file->preferences.dyes,
                            rs_value_unescaped(&file->texts, setting->value), error))
            return rs_error_locate(error, setting->place);
    }
    return true;
}

static bool read_window(rs_preferences *preferences, const rs_stanza *section, rs_error *error)
{
    const rs_setting *size = rs_stanza_find(section, "size");
    unsigned base = rs_theme_base(preferences->theme);
    unsigned hidden = preferences->side_hidden;
    if (!rs_stanza_check(section, WINDOW_KEYS, error) ||
        !rs_stanza_word(section, "theme", "dark|light", &base, error) ||
        !rs_stanza_word(section, "side-panel", "yes|no", &hidden, error))
        return false;
    preferences->theme = rs_theme_with_base(preferences->theme, base);
    preferences->side_hidden = hidden;
    if (size && !rs_size_read(&preferences->size, size->value, LEAST_SIZE))
        return rs_fail_at(error, size->place, "'size' takes a width and a height such as 1280x720, not '%s'",
                          size->value);
    return true;
}

static bool read_dock(rs_preferences *preferences, const rs_stanza *section, rs_error *error)
{
    unsigned beside = preferences->charts_beside;
    double share = preferences->charts_share;
    if (!rs_stanza_check(section, DOCK_KEYS, error) ||
        !rs_stanza_word(section, "place", "below|beside", &beside, error) ||
        !rs_stanza_number(section, "share", RS_LEAST_CHARTS_SHARE, RS_MOST_CHARTS_SHARE, &share, error))
        return false;
    preferences->charts_beside = beside;
    preferences->charts_share = (float)share;
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if (strcmp(setting->key, "open") != 0)
            continue;
        const rs_scene *chart = rs_chart_named(setting->value, setting->place, error);
        if (!chart)
            return false;
        rs_board_open(&preferences->board, chart);
    }
    return true;
}

static bool read_chart(rs_preference_file *file, const rs_stanza *section, rs_error *error)
{
    const rs_scene *chart = rs_chart_named(section->name + strlen(CHART_HEADING), section->place, error);
    if (!chart || !rs_stanza_check(section, NULL, error))
        return false;
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        const char *choice = rs_arena_format(&file->texts, "%s=%s", setting->key, setting->value);
        if (!rs_board_read(&file->preferences.board, chart, choice, error))
            return rs_error_locate(error, setting->place);
    }
    return true;
}

static bool read_recent(rs_preference_file *file, const rs_stanza *section, rs_error *error)
{
    if (!rs_stanza_check(section, RECENT_KEYS, error))
        return false;
    for (size_t index = 0; index < section->settings.count && file->recent_count < RS_RECENT_LIMIT; index++)
        if (*section->settings.items[index].value)
            file->recent[file->recent_count++] = rs_value_unescaped(&file->texts, section->settings.items[index].value);
    return true;
}

static bool read_section(rs_preference_file *file, const rs_stanza *section, rs_error *error)
{
    rs_choice choice = {.nearest.typed = section->name};
    if (rs_choice_offer(&choice, "window"))
        return read_window(&file->preferences, section, error) && read_colors(file, section, error);
    if (rs_choice_offer(&choice, "charts"))
        return read_dock(&file->preferences, section, error);
    if (rs_choice_offer(&choice, "recent"))
        return read_recent(file, section, error);
    if (strncmp(section->name, CHART_HEADING, strlen(CHART_HEADING)) == 0)
        return read_chart(file, section, error);
    return rs_fail_choice(error, section->place, &choice, "the settings have no [%s]", section->name);
}

bool rs_preference_file_read(rs_preference_file *file, const char *path, rs_error *error)
{
    *file = (rs_preference_file){0};
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    rs_settings settings = {0};
    bool read = rs_settings_read(&settings, path, error) &&
                rs_settings_version(&settings, "settings file", RS_PREFERENCES_VERSION, NULL, error) &&
                rs_stanza_check(&settings.sections.items[0], TOP_KEYS, error);
    for (size_t index = 1; read && index < settings.sections.count; index++)
        read = read_section(file, &settings.sections.items[index], error);
    rs_settings_release(&settings);
    return read;
}

static void write_window(FILE *stream, const rs_preferences *preferences, rs_arena *texts)
{
    fputs("\n[window]\n", stream);
    if (preferences->size.width > 0)
        fprintf(stream, "size = %ux%u\n", preferences->size.width, preferences->size.height);
    fprintf(stream, "theme = %s\n", rs_theme_base(preferences->theme) == RS_THEME_LIGHT ? "light" : "dark");
    const char *colors = rs_colors_text(texts, preferences->theme);
    if (*colors)
        fprintf(stream, "colors = %s\n", colors);
    for (uint32_t index = 0; index < preferences->dyes.count; index++)
        fprintf(stream, "color = %s\n", rs_value_escaped(texts, rs_dye_text(texts, &preferences->dyes.items[index])));
    fprintf(stream, "side-panel = %s\n", preferences->side_hidden ? "no" : "yes");
}

static void write_charts(FILE *stream, const rs_preferences *preferences)
{
    const rs_board *board = &preferences->board;
    fprintf(stream, "\n[charts]\nplace = %s\n", preferences->charts_beside ? "beside" : "below");
    if (preferences->charts_share > 0)
        fprintf(stream, "share = %.3g\n", preferences->charts_share);
    for (uint32_t place = 0; place < board->count; place++)
        fprintf(stream, "open = %s\n", board->open[place]->name);
    for (const rs_scene *const *chart = rs_charts; *chart; chart++) {
        const char *lines = rs_board_options(board, *chart);
        if (*lines)
            fprintf(stream, "\n[" CHART_HEADING "%s]\n", (*chart)->name);
        for (; *lines; lines++)
            fputs(*lines == '=' ? " = " : (char[]){*lines, '\0'}, stream);
    }
}

bool rs_preference_file_write(const rs_preference_file *file, const char *path, rs_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return rs_fail_errno(error, "cannot write %s", path);
    rs_arena texts = {0};
    fprintf(stream, "# Settings of Rankscape. The window rewrites this file, and keeps no comments.\nversion = %d\n",
            RS_PREFERENCES_VERSION);
    write_window(stream, &file->preferences, &texts);
    write_charts(stream, &file->preferences);
    fputs("\n[recent]\n", stream);
    for (size_t index = 0; index < file->recent_count; index++)
        fprintf(stream, "trace = %s\n", rs_value_escaped(&texts, file->recent[index]));
    bool written = (fclose(stream) == 0 || rs_fail_errno(error, "cannot write %s", path)) &&
                   rs_user_file_write(path, bytes, size, error);
    rs_arena_release(&texts);
    free(bytes);
    return written;
}

void rs_preference_file_release(rs_preference_file *file)
{
    rs_arena_release(&file->texts);
    *file = (rs_preference_file){0};
}
