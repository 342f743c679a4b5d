#include "app/cli/say.h"

#include <stdarg.h>

#include "base/text.h"

void rs_say(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fputs("rankscape: ", stderr);
    rs_text_print(stderr, line);
    fputc('\n', stderr);
}
