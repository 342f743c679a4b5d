#include "app/launch/place.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "app/cli/say.h"
#include "base/file.h"
#include "trace/log/live.h"
#include "trace/log/pack.h"
#include "trace/log/reader.h"

static char *name_beside(const char *path, const char *purpose)
{
    return rs_text_new("%s.%d.%s", path, (int)getpid(), purpose);
}

/* Deletes a file, or the files of a live recording. A folder that holds anything else stays. */
static void delete_recording(const char *path)
{
    DIR *listing = opendir(path);
    if (!listing) {
        unlink(path);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (rs_log_live_owns(entry->d_name))
            unlinkat(dirfd(listing), entry->d_name, 0);
    unlinkat(dirfd(listing), RS_PLACE_ENDED_NAME, 0);
    unlinkat(dirfd(listing), RS_PLACE_PREVIOUS_NAME, 0);
    unlinkat(dirfd(listing), RS_LOG_MARKER_NAME, 0);
    closedir(listing);
    if (rmdir(path) != 0 && errno == ENOTEMPTY)
        rs_say("the recording's folder held other files too. They are in %s.", path);
}

static int open_marker(const char *folder, int flags)
{
    char *path = rs_text_new("%s/" RS_LOG_MARKER_NAME, folder);
    int marker = open(path, flags | O_CLOEXEC, 0666);
    free(path);
    return marker;
}

bool rs_place_is_live(const char *path)
{
    int marker = open_marker(path, O_RDONLY);
    if (marker < 0)
        return false;
    bool locked = flock(marker, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(marker);
    return locked;
}

char *rs_place_find_previous(const char *folder)
{
    char *link = rs_text_new("%s/" RS_PLACE_PREVIOUS_NAME, folder);
    char previous[PATH_MAX];
    ssize_t length = access(link, F_OK) == 0 ? readlink(link, previous, sizeof previous) : 0;
    free(link);
    return length > 0 ? rs_text_new("%.*s", (int)length, previous) : NULL;
}

void rs_place_say_if_left(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode) || !rs_log_is_recording(path) || rs_place_is_live(path))
        return;
    char *previous = rs_place_find_previous(path);
    rs_say("%s is an unpacked folder: unless its run still goes on, `record` or one of its wrappers was killed.%s%s%s",
           path, previous ? " The recording that it was to replace is " : "", previous ? previous : "",
           previous ? "." : "");
    free(previous);
}

static bool cannot_write(const char *path, rs_error *error)
{
    return rs_fail(error, "cannot write %s: %s. Name a file in a folder that you can write to, with -o", path,
                   strerror(errno));
}

static bool step_aside(rs_place *place, const char *path, bool force, rs_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    bool empty_file = S_ISREG(status.st_mode) && status.st_size == 0;
    if (!empty_file && !rs_log_is_recording(path))
        return rs_fail(error, "%s exists and is no recording, so even --force leaves it. Name another file with -o",
                       path);
    if (rs_place_is_live(path))
        return rs_fail(error, "%s is being recorded right now. Name another file with -o", path);
    if (!force)
        return rs_fail(error, "%s exists. Replace it with --force, or name another file with -o", path);
    char *older = rs_place_find_previous(path);
    if (older)
        rs_say("an earlier recording, which a killed run was to replace, is still at %s.", older);
    free(older);
    /* Through a link, it is the target that is replaced. */
    place->folder = realpath(path, NULL);
    if (!place->folder)
        return cannot_write(path, error);
    char *previous = name_beside(place->folder, "previous");
    if (rename(place->folder, previous) != 0) {
        free(previous);
        return cannot_write(path, error);
    }
    place->previous = previous;
    return true;
}

static void bring_previous_back(const rs_place *place)
{
    if (place->previous && rename(place->previous, place->folder) != 0)
        rs_say("the earlier recording is now %s.", place->previous);
}

static bool make_folder(rs_place *place, const char *path, rs_error *error)
{
    const char *folder = place->folder ? place->folder : path;
    if (mkdir(folder, 0777) != 0)
        return cannot_write(path, error);
    if (!place->folder)
        place->folder = realpath(path, NULL);
    if (place->folder)
        place->marker = open_marker(folder, O_CREAT | O_EXCL | O_WRONLY);
    /* A reader holds the lock for a moment, to see whether it is free. Some network file systems have no locks, and
     * then go without this guard. */
    if (place->marker >= 0)
        flock(place->marker, LOCK_EX);
    if (place->marker < 0 ||
        !rs_file_write(place->marker, &RS_LOG_SIGNATURE(RS_LOG_MARKER), sizeof(rs_log_signature))) {
        cannot_write(path, error);
        delete_recording(folder);
        return false;
    }
    return true;
}

/* If this fails, the earlier recording merely stays where it waits. */
static void link_previous(const rs_place *place)
{
    char *link = rs_text_new("%s/" RS_PLACE_PREVIOUS_NAME, place->folder);
    if (place->previous && symlink(place->previous, link) != 0)
        unlink(link);
    free(link);
}

bool rs_place_claim(rs_place *place, const char *path, bool force, rs_error *error)
{
    *place = (rs_place){.marker = -1};
    if (step_aside(place, path, force, error) && make_folder(place, path, error)) {
        link_previous(place);
        return true;
    }
    bring_previous_back(place);
    rs_place_release(place);
    return false;
}

/* The texts of the folder's links whose names begin so. */
static rs_place_notes read_links(const rs_place *place, const char *prefix, rs_arena *texts)
{
    rs_place_notes links = {0};
    DIR *listing = opendir(place->folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char text[RS_LOG_NOTE_BYTES];
        bool wanted = strncmp(entry->d_name, prefix, strlen(prefix)) == 0;
        ssize_t length = wanted ? readlinkat(dirfd(listing), entry->d_name, text, sizeof text) : 0;
        if (length > 0)
            RS_ARRAY_PUSH(links, rs_arena_text(texts, text, (size_t)length));
    }
    if (listing)
        closedir(listing);
    return links;
}

static int compare_texts(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

rs_place_notes rs_place_read_notes(const rs_place *place, rs_arena *texts)
{
    rs_place_notes notes = read_links(place, RS_LOG_NOTE_PREFIX, texts);
    RS_ARRAY_SORT(notes, compare_texts);
    return notes;
}

size_t rs_place_await_spools(const rs_place *place)
{
    enum { NAPS = 600, NAP_NS = 25 * RS_MILLISECOND };
    for (int nap = 0;; nap++) {
        rs_arena texts = {0};
        rs_place_notes spools = read_links(place, RS_LOG_DRAINING_PREFIX, &texts);
        size_t count = spools.count;
        RS_ARRAY_RELEASE(spools);
        rs_arena_release(&texts);
        if (count == 0 || nap == NAPS)
            return count;
        nanosleep(&(struct timespec){0, NAP_NS}, NULL);
    }
}

/* A network file system cannot delete a file that is open, and so not its folder either. */
static void close_marker(rs_place *place)
{
    if (place->marker >= 0)
        close(place->marker);
    place->marker = -1;
}

/* Gives `packed` the folder's name, and the folder the name `packed`. */
static bool exchange(const char *packed, const char *folder)
{
    if (renameat2(AT_FDCWD, packed, AT_FDCWD, folder, RENAME_EXCHANGE) == 0)
        return true;
    /* Without that call the name is free for a moment, but both forms stay whole. */
    char *aside = name_beside(folder, "live");
    bool moved = rename(folder, aside) == 0;
    bool exchanged = moved && rename(packed, folder) == 0;
    int cause = errno;
    if (moved)
        rename(aside, exchanged ? packed : folder);
    free(aside);
    errno = cause;
    return exchanged;
}

bool rs_place_pack(rs_place *place, const rs_log_catalog *catalog, rs_error *error)
{
    if (place->previous)
        delete_recording(place->previous);
    char *packed = name_beside(place->folder, "packing");
    bool done = rs_log_pack(place->folder, catalog, packed, error);
    if (done) {
        done = exchange(packed, place->folder) || rs_fail_errno(error, "cannot rename %s", packed);
        close_marker(place);
        delete_recording(packed);
    }
    free(packed);
    return done;
}

void rs_place_give_back(rs_place *place)
{
    close_marker(place);
    delete_recording(place->folder);
    bring_previous_back(place);
}

void rs_place_release(rs_place *place)
{
    close_marker(place);
    free(place->folder);
    free(place->previous);
    *place = (rs_place){.marker = -1};
}
