#include "app/cli/look.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include "reduce/remote/address.h"

enum { LONGEST_SIDE = 8192 };

bool rs_size_read(rs_size *size, const char *text, rs_size least)
{
    char *rest;
    unsigned long width = strtoul(text, &rest, 10);
    unsigned long height = *rest == 'x' ? strtoul(rest + 1, &rest, 10) : 0;
    if (*rest || width < least.width || height < least.height || RS_MAX(width, height) > LONGEST_SIDE)
        return false;
    *size = (rs_size){(uint32_t)width, (uint32_t)height};
    return true;
}

bool rs_look_size(const rs_arguments *arguments, rs_size least, rs_size *size, rs_error *error)
{
    const char *text = rs_arguments_text(arguments, "size");
    return !text || rs_size_read(size, text, least) ||
           rs_fail_usage(error, "--size takes a size from %ux%u to %dx%d, such as 1280x720, not '%s'", least.width,
                         least.height, LONGEST_SIDE, LONGEST_SIDE, text);
}

char *rs_look_name(const char *path)
{
    char whole[PATH_MAX];
    if (!realpath(path, whole))
        snprintf(whole, sizeof whole, "%s", rs_address_path(path));
    for (size_t length = strlen(whole); length > 1 && whole[length - 1] == '/'; length--)
        whole[length - 1] = '\0';
    const char *name = basename(whole);
    if (fnmatch("traces.*", name, 0) == 0 && name > whole + 1) {
        const char *slash = memrchr(whole, '/', (size_t)(name - 1 - whole));
        name = slash ? slash + 1 : whole;
    }
    return rs_text_safe(name);
}
