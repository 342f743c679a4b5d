#include "trace/store/cache.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "trace/store/index.h"

static const uint64_t DEFAULT_LIMIT = 20 * RS_GIB;

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool rs_cache_locate(rs_cache *cache, rs_error *error)
{
    *cache = (rs_cache){.folder = setting("RANKSCAPE_CACHE"), .limit = DEFAULT_LIMIT};
    const char *limit = setting("RANKSCAPE_CACHE_SIZE");
    if (limit && !rs_text_read_size(limit, &cache->limit))
        return rs_fail(error, "RANKSCAPE_CACHE_SIZE is '%s'. Set it to a size such as 500M or 20G", limit);
    if (!cache->folder && setting("XDG_CACHE_HOME"))
        cache->folder = rs_arena_format(&cache->texts, "%s/rankscape", setting("XDG_CACHE_HOME"));
    if (!cache->folder)
        cache->folder = rs_arena_format(&cache->texts, "%s/.cache/rankscape", rs_folder_home());
    return true;
}

static const char *trace_of(rs_cache *cache, const char *file)
{
    rs_index *index = rs_index_open(file, RS_ANY_IDENTITY);
    const char *trace = index ? rs_arena_format(&cache->texts, "%s", index->texts + index->header->path) : NULL;
    rs_index_destroy(&index);
    return trace;
}

static int compare_use(const void *one, const void *other)
{
    return RS_COMPARE(((const rs_cache_entry *)other)->used, ((const rs_cache_entry *)one)->used);
}

static bool is_part_of_an_index(rs_cache *cache, int folder, const char *name)
{
    const char *ending = strrchr(name, '.');
    return strcmp(ending, RS_STEPS_ENDING) == 0 &&
           faccessat(folder, rs_arena_format(&cache->texts, "%.*s", (int)(ending - name), name), F_OK, 0) == 0;
}

/* The ending may be followed by more, in the locks and parts that a killed process left. */
void rs_cache_list(rs_cache *cache, bool with_traces)
{
    DIR *folder = opendir(cache->folder);
    if (!folder)
        return;
    for (const struct dirent *found; (found = readdir(folder));) {
        struct stat status;
        if (!strstr(found->d_name, RS_CACHED_ENDING) || fstatat(dirfd(folder), found->d_name, &status, 0) != 0 ||
            is_part_of_an_index(cache, dirfd(folder), found->d_name))
            continue;
        rs_cache_entry entry = {
            .file = rs_arena_format(&cache->texts, "%s/%s", cache->folder, found->d_name),
            .size = (uint64_t)status.st_size,
            .used = status.st_mtim.tv_sec * RS_SECOND + status.st_mtim.tv_nsec,
        };
        entry.steps = stat(rs_arena_format(&cache->texts, "%s" RS_STEPS_ENDING, entry.file), &status) == 0;
        entry.size += entry.steps ? (uint64_t)status.st_size : 0;
        entry.trace = with_traces ? trace_of(cache, entry.file) : NULL;
        cache->size += entry.size;
        RS_ARRAY_PUSH(cache->entries, entry);
    }
    closedir(folder);
    RS_ARRAY_SORT(cache->entries, compare_use);
}

void rs_cache_drop_steps(const char *index_file)
{
    char *path = rs_text_new("%s" RS_STEPS_ENDING, index_file);
    unlink(path);
    free(path);
}

bool rs_cache_trim(rs_cache *cache, uint64_t limit, const char *spared, rs_error *error)
{
    for (size_t index = cache->entries.count; index-- > 0 && (cache->size > limit || limit == 0);) {
        const rs_cache_entry *entry = &cache->entries.items[index];
        if (spared && strcmp(entry->file, spared) == 0)
            continue;
        rs_cache_drop_steps(entry->file);
        if (unlink(entry->file) != 0 && errno != ENOENT)
            return rs_fail_errno(error, "cannot remove %s", entry->file);
        cache->size -= entry->size;
    }
    return true;
}

void rs_cache_release(rs_cache *cache)
{
    RS_ARRAY_RELEASE(cache->entries);
    rs_arena_release(&cache->texts);
    *cache = (rs_cache){0};
}
