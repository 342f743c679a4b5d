#include "capture/settings.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ITEM_BYTES = 1024, NAME_ROOM = 64 };

rs_capture_settings rs_wishes;

/* A copy, since the program may change its environment. */
static const char *text_of(const char *variable)
{
    const char *value = getenv(variable);
    const char *copy = value ? strdup(value) : NULL;
    return copy ? copy : "";
}

static uint64_t number_of(const char *variable, uint64_t usual)
{
    const char *value = getenv(variable);
    return value && *value ? strtoull(value, NULL, 10) : usual;
}

bool rs_wishes_read(void)
{
    const char *folder = getenv(RS_LOG_FOLDER_VARIABLE);
    if (!folder)
        return false;
    rs_wishes = (rs_capture_settings){
        .clock = text_of(RS_LOG_CLOCK_VARIABLE),
        .spool = text_of(RS_LOG_SPOOL_VARIABLE),
        .profile = number_of(RS_LOG_PROFILE_VARIABLE, 0) != 0,
        .start_after_ns = number_of(RS_LOG_START_VARIABLE, 0),
        .duration_ns = number_of(RS_LOG_DURATION_VARIABLE, 0),
        .most_bytes = number_of(RS_LOG_SIZE_VARIABLE, 0),
        .routine_limit = number_of(RS_LOG_RATE_VARIABLE, RS_LOG_USUAL_ROUTINE_LIMIT),
        .counters = text_of(RS_LOG_COUNTERS_VARIABLE),
        .include = text_of(RS_LOG_INCLUDE_VARIABLE),
        .exclude = text_of(RS_LOG_EXCLUDE_VARIABLE),
        .skipped_libraries = text_of(RS_LOG_SKIP_VARIABLE),
    };
    snprintf(rs_wishes.folder, sizeof rs_wishes.folder, "%s", folder);
    return true;
}

bool rs_list_next(const char **list, char *item, size_t size)
{
    if (**list == '\0')
        return false;
    size_t length = strcspn(*list, RS_LOG_LIST_SEPARATOR);
    snprintf(item, size, "%.*s", (int)length, *list);
    *list += length + ((*list)[length] != '\0');
    return true;
}

bool rs_list_matches(const char *list, const char *text)
{
    for (char glob[ITEM_BYTES]; rs_list_next(&list, glob, sizeof glob);)
        if (fnmatch(glob, text, 0) == 0)
            return true;
    return false;
}

void rs_leave_note(const char *topic, const char *format, ...)
{
    int program_errno = errno;
    char note[RS_LOG_NOTE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    char path[sizeof rs_wishes.folder + NAME_ROOM];
    snprintf(path, sizeof path, "%s/" RS_LOG_NOTE_PREFIX "-%016" PRIx64, rs_wishes.folder,
             rs_log_hash(1, topic, strlen(topic)));
    /* A node that does not see the folder has no other way to say so. On a full disk the streams' flags tell. */
    if (symlink(note, path) != 0 && (errno == ENOENT || errno == EACCES || errno == EROFS))
        dprintf(STDERR_FILENO, "rankscape: %s.\n", note);
    errno = program_errno;
}
