#include "trace/export/quoting.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void rs_quote_json(FILE *stream, const char *text)
{
    putc('"', stream);
    const char *unwritten = text;
    while (*text) {
        const char *start = text;
        uint32_t character = rs_text_next(&text);
        bool is_syntax = character == '"' || character == '\\';
        if (!is_syntax && !rs_text_is_unsafe(character))
            continue;
        fwrite(unwritten, 1, (size_t)(start - unwritten), stream);
        fprintf(stream, is_syntax ? "\\%c" : "\\u%04x", character);
        unwritten = text;
    }
    fputs(unwritten, stream);
    putc('"', stream);
}

static void quote_safe_text(FILE *stream, const char *safe)
{
    putc('"', stream);
    while (*safe) {
        size_t length = strcspn(safe, "\"\\");
        fwrite(safe, 1, length, stream);
        safe += length;
        if (*safe)
            fprintf(stream, "\\%c", *safe++);
    }
    putc('"', stream);
}

void rs_quote_sddf(FILE *stream, const char *text)
{
    char *safe = rs_text_safe(text);
    quote_safe_text(stream, safe);
    free(safe);
}

void rs_quote_sddf_array(FILE *stream, const char *text)
{
    char *safe = rs_text_safe(text);
    fprintf(stream, "[%zu] { ", strlen(safe));
    quote_safe_text(stream, safe);
    fputs(" }", stream);
    free(safe);
}
