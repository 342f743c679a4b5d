/* The log is opened for each line, since some faults come with no valid handle that could lead to it. */
#include "tests/headset/runtime.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINE_SIZE = 1024 };

static bool place_of(const char *name, char place[PATH_MAX])
{
    const char *folder = getenv("HEADSET_FOLDER");
    return folder && snprintf(place, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

int folder_open(const char *name, int flags)
{
    char place[PATH_MAX];
    return place_of(name, place) ? open(place, flags | O_CLOEXEC, 0600) : -1;
}

void folder_remove(const char *name)
{
    char place[PATH_MAX];
    if (place_of(name, place))
        unlink(place);
}

void log_event(const char *format, ...)
{
    char members[2 * LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(members, sizeof members, format, arguments);
    va_end(arguments);

    int file = folder_open("log", O_WRONLY | O_CREAT | O_APPEND);
    dprintf(file < 0 ? STDERR_FILENO : file, "{%s}\n", members);
    if (file >= 0)
        close(file);
}

void log_fault(const char *format, ...)
{
    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (char *letter = text; *letter; letter++) {
        if (*letter < ' ' || *letter > '~' || *letter == '"' || *letter == '\\')
            *letter = '?';
    }
    log_event("\"event\":\"fault\",\"text\":\"%s\"", text);
}
