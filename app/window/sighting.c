#include "app/window/sighting.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"
#include "trace/log/layout.h"
#include "trace/log/reader.h"

rs_sighting rs_sighting_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (rs_sighting){0};
    rs_sighting seen = {.folder = S_ISDIR(status.st_mode),
                        .recording = rs_log_is_recording(path),
                        .identity = rs_hash_mix(rs_hash_mix(status.st_mode & S_IFMT, status.st_dev), status.st_ino)};
    seen.stamp = rs_hash_mix(seen.identity, seen.recording ? rs_format_recording.stamp(path) : 0);
    return seen;
}

bool rs_sighting_deserted(const char *path)
{
    char *name = rs_text_new("%s/" RS_LOG_MARKER_NAME, path);
    int marker = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    free(name);
    if (marker < 0)
        return false;
    bool deserted = flock(marker, LOCK_SH | LOCK_NB) == 0;
    close(marker);
    return deserted;
}

int rs_sighting_open_alarm(void)
{
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

/* Takes over the path. */
static bool watch_parent(int alarm, char *path)
{
    bool watched = path && inotify_add_watch(alarm, dirname(path), IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE) >= 0;
    free(path);
    return watched;
}

bool rs_sighting_set_alarm(int alarm, const char *path)
{
    if (alarm < 0)
        return false;
    char events[sizeof(struct inotify_event) + PATH_MAX];
    while (read(alarm, events, sizeof events) > 0)
        continue;
    /* Through a link, it is the target that `record` replaces. */
    watch_parent(alarm, realpath(path, NULL));
    return watch_parent(alarm, rs_text_new("%s", path));
}
