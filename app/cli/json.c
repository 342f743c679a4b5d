#include "app/cli/json.h"

#include <math.h>

#include "base/text.h"

void rs_json_text(const char *text)
{
    putchar('"');
    while (*text) {
        const char *start = text;
        uint32_t character = rs_text_next(&text);
        if (character == '"' || character == '\\')
            printf("\\%c", (char)character);
        else if (rs_text_is_unsafe(character))
            printf("\\u%04x", character);
        else
            fwrite(start, 1, (size_t)(text - start), stdout);
    }
    putchar('"');
}

void rs_json_number(double number)
{
    fputs(isfinite(number) ? rs_label_exact(number).text : "null", stdout);
}
