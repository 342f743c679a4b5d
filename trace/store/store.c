#include "trace/store/store.h"

#include <inttypes.h>
#include <pwd.h>
#include <unistd.h>

#include "trace/store/build/build.h"

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static char *cache_folder(void)
{
    if (setting("RANKSCAPE_CACHE"))
        return rs_text_new("%s", setting("RANKSCAPE_CACHE"));
    if (setting("XDG_CACHE_HOME"))
        return rs_text_new("%s/rankscape", setting("XDG_CACHE_HOME"));
    const struct passwd *user = setting("HOME") ? NULL : getpwuid(getuid());
    return rs_text_new("%s/.cache/rankscape", user ? user->pw_dir : setting("HOME") ? setting("HOME") : ".");
}

static uint64_t hash_options(uint64_t hash, const rs_read_options *options)
{
    return rs_hash_mix(rs_hash_mix(hash, (uint64_t)options->time_unit), options->no_clock_correction);
}

/* In the cache a path has one index, which a changed trace replaces. A folder that the user names may be mounted
 * elsewhere on another machine, so there the name follows from the contents. */
static char *index_path(const char *folder, const char *path, const rs_store_options *options, uint64_t identity)
{
    char *absolute = realpath(path, NULL);
    uint64_t place = hash_options(rs_hash_text(0, absolute ? absolute : path), &options->read);
    free(absolute);
    return rs_text_new("%s/%016" PRIx64 ".index", folder, options->index_folder ? identity : place);
}

static rs_index *build(rs_build_parameters *parameters, const char *file, rs_error *error)
{
    rs_output *output = rs_folder_create(parameters->folder, error) ? rs_output_open(file, error) : NULL;
    if (!output) {
        rs_error_set_errno(error, "cannot keep an index in %s", parameters->folder);
        rs_error_set(error, RS_ERROR_FAILED, "%s. Name another folder with --index or RANKSCAPE_CACHE", error->message);
        return NULL;
    }
    parameters->descriptor = output->descriptor;
    rs_index *index = NULL;
    if (rs_index_build(parameters, error)) {
        /* Mapped before it has its name, which another process may take over at once. */
        index = rs_index_map(output->descriptor, parameters->identity);
        if (!index)
            rs_error_set(error, RS_ERROR_FAILED, "cannot read back the index of %s in %s", parameters->path,
                         parameters->folder);
        else if (!rs_output_commit(output, error))
            rs_index_destroy(&index);
    }
    rs_output_destroy(&output);
    return index;
}

rs_index *rs_store_open(const char *path, const rs_store_options *options, bool rebuild, rs_progress *progress,
                        rs_error *error)
{
    const rs_format *format = rs_format_detect(path, error);
    if (!format)
        return NULL;
    uint64_t identity = hash_options(rs_hash_text(format->stamp(path), format->name), &options->read);
    char *folder = options->index_folder ? rs_text_new("%s", options->index_folder) : cache_folder();
    char *file = index_path(folder, path, options, identity);
    rs_index *index = rebuild ? NULL : rs_index_open(file, identity);
    if (!index) {
        rs_build_parameters parameters = {path, format, options, identity, .folder = folder, .progress = progress};
        index = build(&parameters, file, error);
    }
    free(file);
    free(folder);
    return index;
}
