#include "trace/store/joint.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

#define UNFINISHED_ENDING ".unfinished"

enum { ABANDONED_AFTER_SECONDS = 24 * 60 * 60 };

/* What the leader tells the others. The zero value dismisses them. */
typedef struct summons {
    uint64_t identity;
    bool leader_reads;
    char file[PATH_MAX];
} summons;

static void note_unfinished(rs_crew *crew, const char *file)
{
    memcpy(crew->unfinished, file, sizeof crew->unfinished);
    crew->has_unfinished = true;
}

/* The path is absolute, since the others may have started in another folder. */
static rs_output *create_unfinished(rs_crew *crew, const char *folder, const char *file, summons *call, rs_error *error)
{
    char *absolute = realpath(folder, NULL);
    int length =
        snprintf(call->file, sizeof call->file, "%s/%s.%016" PRIx64 UNFINISHED_ENDING, absolute ? absolute : folder,
                 basename(file), rs_hash_mix(rs_hash_text((uint64_t)getpid(), crew->node), (uint64_t)rs_clock_now()));
    free(absolute);
    note_unfinished(crew, call->file);
    errno = ENAMETOOLONG;
    int descriptor = length < PATH_MAX ? open(call->file, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    if (descriptor < 0) {
        rs_error_set(error, RS_ERROR_FAILED,
                     "cannot keep an index in %s: %s. Name another folder with --index or RANKSCAPE_CACHE", folder,
                     strerror(errno));
        return NULL;
    }
    rs_output *output = RS_NEW(rs_output, 1);
    *output = (rs_output){descriptor, rs_text_new("%s", file), rs_text_new("%s", call->file)};
    return output;
}

rs_index *rs_joint_build(rs_build_parameters *build, const char *file, rs_error *error)
{
    rs_crew *crew = build->options->crew;
    summons call = {build->identity, build->format->sequential};
    rs_output *output = create_unfinished(crew, build->folder, file, &call, error);
    rs_index *index = NULL;
    if (output) {
        build->descriptor = output->descriptor;
        build->shared_path = output->temporary_path;
        build->leader_reads = call.leader_reads;
        rs_crew_broadcast(crew, &call, sizeof call);
        index = rs_crew_agree(crew, true, error) ? rs_index_build(build, error) : NULL;
    }
    if (index && !rs_output_commit(output, error))
        rs_index_destroy(&index);
    rs_output_destroy(&output);
    crew->has_unfinished = false;
    return index;
}

static bool join(rs_build_parameters *build, rs_error *error)
{
    build->descriptor = open(build->shared_path, O_RDWR | O_CLOEXEC);
    if (build->descriptor < 0)
        return rs_fail(error,
                       "cannot open the new index in %s: %s. Name a folder that all nodes share, with --index or "
                       "RANKSCAPE_CACHE",
                       build->folder, strerror(errno));
    build->format = build->leader_reads ? NULL : rs_format_detect(build->path, error);
    return build->leader_reads || build->format;
}

void rs_joint_assist(const char *path, const rs_store_options *options, rs_progress *progress)
{
    rs_crew *crew = options->crew;
    for (;;) {
        summons call = {0};
        rs_crew_broadcast(crew, &call, sizeof call);
        if (!*call.file)
            return;
        note_unfinished(crew, call.file);
        char *folder = rs_text_new("%.*s", (int)(strrchr(call.file, '/') - call.file), call.file);
        rs_build_parameters build = {
            .path = path,
            .options = options,
            .identity = call.identity,
            .folder = folder,
            .progress = progress,
            .shared_path = call.file,
            .leader_reads = call.leader_reads,
        };
        rs_error error = {0};
        rs_index *index = rs_crew_agree(crew, join(&build, &error), &error) ? rs_index_build(&build, &error) : NULL;
        rs_index_destroy(&index);
        if (build.descriptor >= 0)
            close(build.descriptor);
        crew->has_unfinished = false;
        free(folder);
    }
}

void rs_joint_dismiss(rs_crew *crew)
{
    rs_crew_broadcast(crew, &(summons){0}, sizeof(summons));
}

/* The folder may hold the user's own files too. */
static bool is_unfinished(const char *name)
{
    int length = 0;
    sscanf(name, "%*16[0-9a-f].%*[a-z-].%*16[0-9a-f]" UNFINISHED_ENDING "%n", &length);
    return length > 0 && name[length] == '\0';
}

void rs_joint_sweep(const char *folder, const char *locked)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    const char *own = locked ? basename(locked) : NULL;
    for (const struct dirent *found; (found = readdir(listing));) {
        struct stat status;
        if (!is_unfinished(found->d_name) || fstatat(dirfd(listing), found->d_name, &status, 0) != 0)
            continue;
        if ((own && strncmp(found->d_name, own, strlen(own)) == 0) ||
            time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS)
            unlinkat(dirfd(listing), found->d_name, 0);
    }
    closedir(listing);
}
