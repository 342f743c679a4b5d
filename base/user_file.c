#include "base/user_file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

enum { ESCAPE_LENGTH = 3 };

char *rs_user_file_path(const char *variable, const char *usual, const char *name)
{
    const char *folder = getenv(variable);
    if (folder && *folder == '/')
        return rs_text_new("%s/rankscape/%s", folder, name);
    return rs_text_new("%s/%s/rankscape/%s", rs_folder_home(), usual, name);
}

/* The file itself is replaced by every change, so the lock is another, which stays. */
int rs_user_file_lock(const char *path, rs_error *error)
{
    rs_arena texts = {0};
    const char *folder = dirname(rs_arena_text(&texts, path, strlen(path)));
    int lock = -1;
    if (rs_folder_create(folder, error)) {
        lock = open(rs_arena_format(&texts, "%s/.lock", folder), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock < 0)
            rs_error_set_errno(error, "cannot write in %s", folder);
    }
    /* Some cluster file systems have no locks, and the files are still worth having there. */
    while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    rs_arena_release(&texts);
    return lock;
}

bool rs_user_file_write(const char *path, const void *bytes, size_t size, rs_error *error)
{
    rs_output *output = rs_output_open(path, error);
    bool written =
        output &&
        ((rs_file_write(output->descriptor, bytes, size) && (output->in_place || fsync(output->descriptor) == 0)) ||
         rs_fail_errno(error, "cannot write %s", path)) &&
        rs_output_commit(output, error);
    rs_output_destroy(&output);
    return written;
}

static bool is_escape(const char *text)
{
    return text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
}

const char *rs_value_escaped(rs_arena *arena, const char *text)
{
    char *value = RS_ARENA_NEW(arena, char, ESCAPE_LENGTH *strlen(text) + 1);
    char *end = value;
    for (const char *rest = text; *rest;) {
        const char *start = rest;
        bool unsafe = rs_text_is_unsafe(rs_text_next(&rest));
        bool outermost = start == text || !*rest;
        unsafe |= strchr(";#\"'", *start) || is_escape(start) || (outermost && strchr(" \\", *start));
        for (; start < rest; start++)
            end += snprintf(end, ESCAPE_LENGTH + 1, unsafe ? "%%%02X" : "%c", (unsigned char)*start);
    }
    return value;
}

const char *rs_value_unescaped(rs_arena *arena, const char *value)
{
    char *text = RS_ARENA_NEW(arena, char, strlen(value) + 1);
    for (char *end = text; *value; end++) {
        *end = *value;
        if (is_escape(value))
            *end = (char)strtoul((char[]){value[1], value[2], '\0'}, NULL, 16);
        value += is_escape(value) ? ESCAPE_LENGTH : 1;
    }
    return text;
}
