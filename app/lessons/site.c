#include "app/lessons/site.h"

bool rs_lesson_site_write(rs_lesson *const *lessons, size_t count, const char *folder, const rs_arguments *arguments,
                          rs_error *error)
{
    return rs_fail(error, "this build cannot write lessons as pages yet");
}
