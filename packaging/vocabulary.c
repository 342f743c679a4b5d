#include <string.h>

#include "base/assets.h"
#include "packaging/describe.h"
#include "reduce/module.h"
#include "reduce/replay/pattern.h"

#if RS_HAVE_VIEWER
#include "scenes/scene.h"
#endif

static const char *with(rs_arena *texts, const char *words, const char *word, size_t length)
{
    return rs_arena_format(texts, "%s%s%.*s", words, *words ? " " : "", (int)length, word);
}

/* The names of the files in a folder of assets, without their ending. */
static const char *with_assets(rs_arena *texts, const char *words, const char *folder)
{
    for (const rs_asset *asset = rs_assets; asset->name; asset++)
        if (strncmp(asset->name, folder, strlen(folder)) == 0)
            words = with(texts, words, asset->name + strlen(folder), strcspn(asset->name + strlen(folder), "."));
    return words;
}

const char *rs_words_of_option(rs_arena *texts, const rs_option *option)
{
    const char *words = "";
    if (!option->value)
        return words;
    if (!rs_option_allows(option, "")) {
        char *listed = rs_arena_format(texts, "%s", option->value);
        for (char *bar = listed; (bar = strchr(bar, '|'));)
            *bar = ' ';
        return listed;
    }
#if RS_HAVE_VIEWER
    bool charts = strcmp(option->name, "chart") == 0;
    if (charts || strcmp(option->name, "scene") == 0)
        for (const rs_scene *const *scene = charts ? rs_charts : rs_scenes; *scene; scene++)
            words = with(texts, words, (*scene)->name, strlen((*scene)->name));
#endif
    if (strcmp(option->name, "machine") == 0)
        return with_assets(texts, words, "machines/");
    return strcmp(option->name, "map") == 0 ? with_assets(texts, words, "sounds/") : words;
}

const char *rs_words_of_operand(rs_arena *texts, const rs_command *command, size_t place)
{
    const char *words = "";
    if (command == &rs_command_reduce && place == 1) {
        for (size_t index = 0; rs_module_at(index); index++)
            words = with(texts, words, rs_module_at(index)->name, strlen(rs_module_at(index)->name));
        return with_assets(texts, words, "pipelines/");
    }
    if (place > 0)
        return words;
    if (command == &rs_command_synth)
        for (size_t index = 0; rs_pattern_at(index); index++)
            words = with(texts, words, rs_pattern_at(index)->name, strlen(rs_pattern_at(index)->name));
    if (strcmp(command->name, "learn") == 0)
        return with_assets(texts, words, "lessons/");
    return strcmp(command->name, "sounds") == 0 ? with_assets(texts, words, "sounds/") : words;
}

bool rs_option_takes_path(const rs_option *option)
{
    static const char *const marks[] = {"FILE", "DIR", "PATH", "TRACE", "RUN", "."};
    for (size_t index = 0; option->value && index < RS_COUNT(marks); index++)
        if (strstr(option->value, marks[index]))
            return true;
    return false;
}
