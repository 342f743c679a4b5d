#include "reduce/remote/address.h"

#include <string.h>
#include <sys/stat.h>

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* The one after the host, which has others within its brackets if it is an IPv6 address. */
static const char *find_colon(const char *name)
{
    const char *colon = name + strcspn(name, ":/[");
    if (*colon == '[' && (colon == name || colon[-1] == '@'))
        colon = strchr(colon, ']') ? strchr(colon, ']') + 1 : colon;
    return *colon == ':' && colon > name ? colon : NULL;
}

bool rs_is_address(const char *name)
{
    return find_colon(name) && lstat(name, &(struct stat){0}) != 0;
}

const char *rs_address_path(const char *name)
{
    return find_colon(name) ? find_colon(name) + 1 : name;
}

bool rs_address_parse(rs_address *address, const char *name, rs_arena *arena, rs_error *error)
{
    const char *colon = find_colon(name);
    if (!colon || !colon[1])
        return rs_fail_usage(error, "'%s' names no trace. Write HOST:PATH, as in login1:runs/run.rks", name);
    char *host = RS_ARENA_NEW(arena, char, (size_t)(colon - name) + 1);
    for (char *end = host; name < colon; name++)
        if (*name != '[' && *name != ']')
            *end++ = *name;
    /* ssh hands the host and the user to commands of its own, such as a ProxyCommand. */
    if (!*host || *host == '-' || strstr(host, "@-") || host[strspn(host, ALPHANUMERIC "._-@:%+")])
        return rs_fail_usage(error, "'%s' is no host name, and there is no such file here. For a file, begin with ./",
                             host);
    *address = (rs_address){host, rs_arena_format(arena, "%s%s", colon[1] == '-' ? "./" : "", colon + 1)};
    return true;
}

const char *rs_shell_word(const char *word, rs_arena *arena)
{
    size_t home = strncmp(word, "~/", 2) == 0 ? 2 : 0;
    if (*word && !word[home + strspn(word + home, ALPHANUMERIC "._-/+,:")])
        return word;
    char *quoted = RS_ARENA_NEW(arena, char, 4 * strlen(word) + 3);
    char *end = mempcpy(quoted, word, home);
    *end++ = '\'';
    /* Within quotes csh still expands a bang, and fish a backslash. */
    for (word += home; *word; word++)
        end = strchr("'!\\", *word) ? mempcpy(end, (char[]){'\'', '\\', *word, '\''}, 4) : mempcpy(end, word, 1);
    *end = '\'';
    return quoted;
}
