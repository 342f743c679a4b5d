#include "app/report/html.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { MOST_CHARACTERS = 2000 };

static void write_text(FILE *page, const char *text, bool marks_code)
{
    bool in_code = false;
    for (size_t count = 0; *text && count < MOST_CHARACTERS; count++) {
        const char *start = text;
        uint32_t character = rs_text_next(&text);
        if (character == '`' && marks_code && (in_code || strchr(text, '`'))) {
            in_code = !in_code;
            fputs(in_code ? "<code>" : "</code>", page);
        } else if (rs_text_is_unsafe(character)) {
            fprintf(page, "&#%d;", RS_REPLACEMENT_CHARACTER);
        } else if (strchr("<>&\"'", *start)) {
            fprintf(page, "&#%u;", character);
        } else {
            fwrite(start, 1, (size_t)(text - start), page);
        }
    }
    fprintf(page, "%s%s", *text ? "…" : "", in_code ? "</code>" : "");
}

static void write_element(FILE *page, const char *opening, const char *text, bool marks_code)
{
    fprintf(page, "<%s>", opening);
    write_text(page, text, marks_code);
    fprintf(page, "</%.*s>\n", (int)strcspn(opening, " "), opening);
}

void rs_html_text(FILE *page, const char *text)
{
    write_text(page, text, false);
}

void rs_html_element(FILE *page, const char *opening, const char *text)
{
    write_element(page, opening, text, false);
}

void rs_html_prose(FILE *page, const char *opening, const char *text)
{
    write_element(page, opening, text, true);
}

void rs_html_bar(FILE *page, const char *class_name, double share)
{
    fprintf(page, "<span class=\"bar %s\"><i style=\"width:%.1f%%\"></i></span>", class_name,
            100 * fmin(fmax(share, 0), 1));
}

void rs_html_data(FILE *page, const char *media_type, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fprintf(page, "data:%s;base64,", media_type);
    for (size_t first = 0; first < size; first += 3) {
        size_t count = RS_MIN(size - first, 3);
        uint32_t group = 0;
        for (size_t index = 0; index < count; index++)
            group |= (uint32_t)bytes[first + index] << (16 - 8 * index);
        for (size_t index = 0; index < 4; index++)
            putc_unlocked(index <= count ? digits[group >> (18 - 6 * index) & 63] : '=', page);
    }
}
