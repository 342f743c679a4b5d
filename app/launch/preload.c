#include "app/launch/preload.h"

#include <libgen.h>
#include <unistd.h>

#include "trace/log/layout.h"

#define CAPTURE_LIBRARY "librankscape-capture.so"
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
        rs_error_set(error, RS_ERROR_FAILED,
                     "this Rankscape was built without MPI, so it cannot record. Install MPICH (mpich and libmpich-dev "
                     "on Debian) or name its compiler wrapper with -Dmpicc, and build again");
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

void rs_preload_configure(rs_preload *preload, const rs_record_request *request, const char *folder)
{
    /* LD_PRELOAD splits at spaces and has no quoting. LD_LIBRARY_PATH does not split there. */
    bool spaced = strchr(preload->libraries, ' ');
    if (spaced)
        extend(preload, "LD_LIBRARY_PATH", preload->libraries);
    const char *prefix = spaced ? "" : rs_arena_format(&preload->texts, "%s/", preload->libraries);
    const char *libraries = rs_arena_format(&preload->texts, "%s" CAPTURE_LIBRARY, prefix);
    if (request->yield)
        libraries = rs_arena_format(&preload->texts, "%s:%s" YIELD_LIBRARY, libraries, prefix);
    extend(preload, "LD_PRELOAD", libraries);
    set(preload, RS_LOG_FOLDER_VARIABLE, folder);
    set(preload, RS_LOG_CLOCK_VARIABLE, request->clock ? request->clock : "auto");
    RS_ARRAY_PUSH(preload->settings, NULL);
}

void rs_preload_release(rs_preload *preload)
{
    RS_ARRAY_RELEASE(preload->settings);
    rs_arena_release(&preload->texts);
    *preload = (rs_preload){0};
}
