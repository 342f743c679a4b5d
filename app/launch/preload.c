#include "app/launch/preload.h"

#include <inttypes.h>
#include <libgen.h>
#include <unistd.h>

#include "app/launch/line.h"
#include "trace/log/layout.h"

#define CAPTURE_LIBRARY "librankscape-capture.so"
#define LOCAL_LIBRARY "librankscape-local.so"
#define YIELD_LIBRARY "librankscape-yield.so"

static char *resolve(const char *base, const char *folder, const char *name)
{
    char *path = folder[0] == '/' ? rs_text_new("%s/%s", folder, name) : rs_text_new("%s/%s/%s", base, folder, name);
    char *resolved = realpath(path, NULL);
    free(path);
    return resolved;
}

char *rs_companion_find(const char *build_folder, const char *name, rs_error *error)
{
    if (!RS_HAVE_MPI) {
        rs_error_set(
            error, RS_ERROR_FAILED,
            "this Rankscape was built without MPI, so it cannot record. Install MPICH or Open MPI (libmpich-dev "
            "or libopenmpi-dev on Debian) or name its compiler wrapper with -Dmpicc, and build again");
        return NULL;
    }
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        rs_error_set_errno(error, "cannot find %s, because /proc does not say where this program is", name);
        return NULL;
    }
    const char *base = dirname(program);
    char *path = resolve(base, build_folder, name);
    if (!path)
        path = resolve(base, RS_PRIVATE_FOLDER, name);
    if (!path)
        rs_error_set(error, RS_ERROR_FAILED, "cannot find %s in %s or %s, seen from %s. Install Rankscape again", name,
                     build_folder, RS_PRIVATE_FOLDER, base);
    free(program);
    return path;
}

bool rs_preload_find(rs_preload *preload, rs_error *error)
{
    char *library = rs_companion_find("capture", CAPTURE_LIBRARY, error);
    if (!library)
        return false;
    preload->libraries = rs_arena_format(&preload->texts, "%s", dirname(library));
    free(library);
    return !strpbrk(preload->libraries, ":;") ||
           rs_fail(error, "the loader cannot preload from %s, which has a colon or semicolon. Move Rankscape elsewhere",
                   preload->libraries);
}

static void set(rs_preload *preload, const char *name, const char *value)
{
    RS_ARRAY_PUSH(preload->settings, rs_arena_format(&preload->texts, "%s=%s", name, value));
}

static void extend(rs_preload *preload, const char *name, const char *more)
{
    const char *value = getenv(name);
    set(preload, name, value && value[0] ? rs_arena_format(&preload->texts, "%s:%s", value, more) : more);
}

static void set_number(rs_preload *preload, const char *name, uint64_t number)
{
    set(preload, name, rs_arena_format(&preload->texts, "%" PRIu64, number));
}

static void set_list(rs_preload *preload, const char *name, const rs_record_list *list)
{
    const char *joined = "";
    for (size_t index = 0; index < list->count; index++)
        joined =
            rs_arena_format(&preload->texts, "%s%s%s", joined, index ? RS_LOG_LIST_SEPARATOR : "", list->items[index]);
    set(preload, name, joined);
}

/* All are set, so that none is left over from an outer recording. */
static void set_wishes(rs_preload *preload, const rs_record_request *request)
{
    set(preload, RS_LOG_CLOCK_VARIABLE, request->clock ? request->clock : "auto");
    set(preload, RS_LOG_SPOOL_VARIABLE, request->spool ? request->spool : "");
    set(preload, RS_LOG_RATE_VARIABLE, request->routine_limit ? request->routine_limit : "");
    set_number(preload, RS_LOG_PROFILE_VARIABLE, request->profile);
    set_number(preload, RS_LOG_START_VARIABLE, (uint64_t)request->start_after);
    set_number(preload, RS_LOG_DURATION_VARIABLE, (uint64_t)request->duration);
    set_number(preload, RS_LOG_SIZE_VARIABLE, request->most_bytes);
    set_list(preload, RS_LOG_COUNTERS_VARIABLE, &request->counters);
    set_list(preload, RS_LOG_INCLUDE_VARIABLE, &request->include);
    set_list(preload, RS_LOG_EXCLUDE_VARIABLE, &request->exclude);
    set_list(preload, RS_LOG_SKIP_VARIABLE, &request->skipped_libraries);
}

/* Open MPI's launcher gives other nodes only the variables that it is told of, and refuses a mix of its two ways. */
static void forward_settings(rs_preload *preload, char *const *launch)
{
    static const char LIST[] = "OMPI_MCA_mca_base_env_list";
    RS_ARRAY_PUSH(preload->words, *launch);
    size_t count = rs_launch_is_open_mpi(launch) ? preload->settings.count : 0;
    const char *listed = getenv(LIST);
    for (size_t index = 0; index < count; index++) {
        const char *setting = preload->settings.items[index];
        char *name = rs_arena_text(&preload->texts, setting, strcspn(setting, "="));
        if (listed) {
            listed = rs_arena_format(&preload->texts, "%s;%s", listed, name);
        } else {
            RS_ARRAY_PUSH(preload->words, rs_arena_format(&preload->texts, "-x"));
            RS_ARRAY_PUSH(preload->words, name);
        }
    }
    if (listed && count > 0)
        set(preload, LIST, listed);
    do
        RS_ARRAY_PUSH(preload->words, *++launch);
    while (*launch);
}

void rs_preload_configure(rs_preload *preload, const rs_record_request *request, const char *folder)
{
    /* LD_PRELOAD splits at spaces and has no quoting. LD_LIBRARY_PATH does not split there. */
    bool spaced = strchr(preload->libraries, ' ');
    if (spaced)
        extend(preload, "LD_LIBRARY_PATH", preload->libraries);
    const char *prefix = spaced ? "" : rs_arena_format(&preload->texts, "%s/", preload->libraries);
    const char *libraries = rs_arena_format(&preload->texts, "%s" CAPTURE_LIBRARY, prefix);
    if (request->local_calls)
        libraries = rs_arena_format(&preload->texts, "%s:%s" LOCAL_LIBRARY, libraries, prefix);
    if (request->yield)
        libraries = rs_arena_format(&preload->texts, "%s:%s" YIELD_LIBRARY, libraries, prefix);
    extend(preload, "LD_PRELOAD", libraries);
    set(preload, RS_LOG_FOLDER_VARIABLE, folder);
    set_wishes(preload, request);
    forward_settings(preload, request->launch);
    if (request->yield) {
        set(preload, "OMPI_MCA_mpi_yield_when_idle", "1");
        set(preload, "OMPI_MCA_rmaps_base_oversubscribe", "1");
    }
    RS_ARRAY_PUSH(preload->settings, NULL);
}

void rs_preload_release(rs_preload *preload)
{
    RS_ARRAY_RELEASE(preload->settings);
    RS_ARRAY_RELEASE(preload->words);
    rs_arena_release(&preload->texts);
    *preload = (rs_preload){0};
}
