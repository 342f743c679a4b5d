#include "base/option.h"

#include <string.h>

bool rs_option_allows(const rs_option *option, const char *value)
{
    const char *choices = option->value;
    if (!strchr(choices, '|') || choices[strspn(choices, "abcdefghijklmnopqrstuvwxyz0123456789-|")] != '\0')
        return true;
    while (*choices) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}
