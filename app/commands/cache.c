#include "trace/store/cache.h"

#include <inttypes.h>
#include <time.h>

#include "app/cli/json.h"
#include "app/commands/command.h"
#include "base/text.h"

static const rs_option options[] = {
    {"clear", 0, NULL, "remove every index from the cache"},
    {"json", 0, NULL, "print one JSON document"},
    {0},
};

static void print_json(const rs_cache *cache)
{
    fputs("{\"folder\": ", stdout);
    rs_json_text(cache->folder);
    printf(", \"bytes\": %" PRIu64 ", \"limit_bytes\": %" PRIu64 ", \"indexes\": [", cache->size, cache->limit);
    for (size_t index = 0; index < cache->entries.count; index++) {
        const rs_cache_entry *entry = &cache->entries.items[index];
        printf("%s\n {\"bytes\": %" PRIu64 ", \"used_s\": %" PRId64 ", \"trace\": ", index ? "," : "", entry->size,
               entry->used / RS_SECOND);
        if (entry->trace)
            rs_json_text(entry->trace);
        else
            fputs("null", stdout);
        printf(", \"steps\": %s}", entry->steps ? "true" : "false");
    }
    puts("]}");
}

static void print_text(const rs_cache *cache)
{
    rs_text_print(stdout, cache->folder);
    printf(" holds %s of at most %s.\n", rs_label_bytes(cache->size).text, rs_label_bytes(cache->limit).text);
    for (size_t index = 0; index < cache->entries.count; index++) {
        const rs_cache_entry *entry = &cache->entries.items[index];
        char used[32] = "";
        struct tm local;
        if (localtime_r(&(time_t){entry->used / RS_SECOND}, &local))
            strftime(used, sizeof used, "%Y-%m-%d %H:%M", &local);
        printf("  %9s  %s  ", rs_label_bytes(entry->size).text, used);
        rs_text_print(stdout, entry->trace ? entry->trace : "(unfinished, damaged or from another version)");
        puts(entry->steps ? " (with logical steps)" : "");
    }
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    bool clear = rs_arguments_has(arguments, "clear");
    bool json = rs_arguments_has(arguments, "json");
    rs_cache cache;
    if (!rs_cache_locate(&cache, error))
        return RS_EXIT_FAILED;
    rs_cache_list(&cache, !clear);
    uint64_t size = cache.size;
    bool done = !clear || rs_cache_trim(&cache, 0, NULL, error);
    if (done && clear) {
        cache.entries.count = 0;
        if (!json)
            printf("Removed %s.\n", rs_label_bytes(size).text);
    }
    if (done)
        (json ? print_json : print_text)(&cache);
    rs_cache_release(&cache);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_cache = {
    .name = "cache",
    .operands = "",
    .summary = "show or clear the cache of indexes",
    .description = "Lists the cached indexes, the most recently used first. The cache is $RANKSCAPE_CACHE, or else\n"
                   "under $XDG_CACHE_HOME. Past $RANKSCAPE_CACHE_SIZE (20G by default) the least recently used go.",
    .example = "cache --clear",
    .options = {options},
    .run = run,
};
