#include "trace/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "trace/store/cache.h"
#include "trace/store/joint.h"

static const rs_time LOCK_POLL = 50 * RS_MILLISECOND;

static uint64_t hash_options(uint64_t hash, const rs_read_options *options)
{
    return rs_hash_mix(rs_hash_mix(hash, (uint64_t)options->time_unit),
                       options->no_clock_correction + 2U * options->by_thread);
}

/* In the cache a path has one index, which a changed trace replaces. A folder that the user names may be mounted
 * elsewhere on another machine, so there the name follows from the contents. */
static char *index_path(const rs_build_parameters *build)
{
    if (build->options->index_folder)
        return rs_text_new("%s/%016" PRIx64 ".index", build->folder, build->identity);
    uint64_t place = hash_options(rs_hash_text(0, build->absolute_path), &build->options->read);
    return rs_text_new("%s/%016" PRIx64 RS_CACHED_ENDING, build->folder, place);
}

/* The lock only saves work: two builds of one index cannot harm each other. So where locks fail, the build goes on. */
static int wait_for_turn(const char *lock_path, rs_progress *progress, bool *waited)
{
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           !rs_progress_cancelled(progress)) {
        rs_progress_stage(progress, "waiting for another process that indexes it", 0, 0);
        rs_clock_sleep(LOCK_POLL);
        *waited = true;
    }
    return lock;
}

static rs_index *build_into(rs_build_parameters *build, rs_output *output, rs_error *error)
{
    if (build->options->crew)
        return rs_joint_build(build, output->path, error);
    build->descriptor = output->descriptor;
    /* Mapped before it has its name, which another process may take over at once. */
    rs_index *index = rs_index_build(build, error);
    if (index && !rs_output_commit(output, error))
        rs_index_destroy(&index);
    return index;
}

static rs_index *build_in_turn(rs_build_parameters *build, const char *file, bool rebuild, rs_error *error)
{
    rs_output *output = rs_folder_create(build->folder, error) ? rs_output_open(file, error) : NULL;
    if (!output) {
        rs_error_set_errno(error, "cannot keep an index in %s", build->folder);
        rs_error_set(error, RS_ERROR_FAILED, "%s. Name another folder with --index or RANKSCAPE_CACHE", error->message);
        return NULL;
    }
    char *lock_path = rs_text_new("%s.lock", file);
    bool waited = false;
    int lock = wait_for_turn(lock_path, build->progress, &waited);
    rs_joint_sweep(build->folder, lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0 ? file : NULL);
    rs_index *index = rebuild && !waited ? NULL : rs_index_open(file, build->identity);
    if (!index) {
        rs_cache_drop_steps(file);
        index = build_into(build, output, error);
    }
    if (lock >= 0) {
        unlink(lock_path);
        close(lock);
    }
    free(lock_path);
    rs_output_destroy(&output);
    return index;
}

static bool may_build(const rs_build_parameters *build, rs_error *error)
{
    uint64_t largest = build->options->largest_build;
    if (largest == 0)
        return true;
    /* An OTF2 anchor is small, and its events are in a folder of the same stem. */
    const char *dot = strrchr(build->path, '.');
    char *beside = rs_text_new("%.*s", dot && strcmp(dot, ".otf2") == 0 ? (int)(dot - build->path) : 0, build->path);
    bool small = !rs_path_exceeds(build->path, largest) && !rs_path_exceeds(beside, largest);
    free(beside);
    if (!small)
        rs_error_set(
            error, RS_ERROR_UNCONFIRMED,
            "%s has over %s and no usable index%s in %s. Building one takes all cores for a while, which a login node "
            "may not allow",
            build->path, rs_label_bytes(largest).text,
            build->options->read.by_thread ? " for --each thread, as it is shown and heard," : " for these options",
            build->folder);
    return small;
}

void rs_store_make_room(const rs_index *index, const rs_store_options *options)
{
    rs_cache cache = {0};
    if (!options->index_folder && rs_cache_locate(&cache, &(rs_error){0})) {
        rs_cache_list(&cache, false);
        rs_cache_trim(&cache, cache.limit, index->path, &(rs_error){0});
    }
    rs_cache_release(&cache);
}

rs_index *rs_store_open(const char *path, const rs_store_options *options, bool rebuild, rs_progress *progress,
                        rs_error *error)
{
    rs_cache cache = {.folder = options->index_folder};
    const rs_format *format = rs_format_detect(path, error);
    if (!format || (!cache.folder && !rs_cache_locate(&cache, error)))
        return NULL;
    char *absolute = realpath(path, NULL);
    rs_build_parameters build = {
        .path = path,
        .absolute_path = absolute ? absolute : path,
        .format = format,
        .options = options,
        .identity = hash_options(rs_hash_text(format->stamp(path), format->name), &options->read),
        .folder = cache.folder,
        .progress = progress,
    };
    char *file = index_path(&build);
    rs_index *index = rebuild ? NULL : rs_index_open(file, build.identity);
    bool built = !index;
    if (built && may_build(&build, error))
        index = build_in_turn(&build, file, rebuild, error);
    if (index)
        index->path = rs_text_new("%s", file);
    /* The time of last use is the file's time. A cache that cannot be written to is still good for reading. */
    if (index && !options->index_folder)
        utimensat(AT_FDCWD, file, NULL, 0);
    if (index && built)
        rs_store_make_room(index, options);
    free(file);
    free(absolute);
    rs_cache_release(&cache);
    return index;
}
