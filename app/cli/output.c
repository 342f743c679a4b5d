#include "app/cli/output.h"

#include <sys/stat.h>

#include "trace/log/reader.h"

bool rs_recording_may_go_to(const char *path, bool force, rs_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode) || (status.st_size > 0 && !rs_log_is_recording(path)))
        return rs_fail(error, "%s exists and is no finished recording, so even --force leaves it. %s", path,
                       "Name another file with -o");
    return force || rs_fail(error, "%s exists. Replace it with --force, or name another file with -o", path);
}
