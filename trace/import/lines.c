#include "trace/import/lines.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The longest line that is kept holds a Paraver header of millions of tasks. */
enum { CHUNK_BYTES = 256 * RS_KIB, LONGEST_LINE = 64 * RS_MIB, LARGEST_EXPONENT = 400, NUMBER_BYTES = 64 };

static void refill(rs_lines *lines)
{
    size_t kept = lines->text.count - lines->at;
    if (lines->at > 0)
        memmove(lines->text.items, lines->text.items + lines->at, kept);
    /* A long line doubles the buffer, so that searching it again stays linear. */
    size_t wanted = RS_MAX(kept, CHUNK_BYTES);
    RS_ARRAY_RESERVE(lines->text, kept + wanted + 1);
    size_t added = rs_inflow_read(lines->inflow, lines->text.items + kept, wanted);
    lines->at = 0;
    lines->text.count = kept + added;
    lines->ended = added < wanted;
    if (!lines->ending)
        lines->ending = memchr(lines->text.items, '\r', added) && !memchr(lines->text.items, '\n', added) ? '\r' : '\n';
}

/* Where the next line ends, or null if there is none. */
static char *find_end(rs_lines *lines)
{
    for (bool skipping = false;;) {
        size_t left = lines->text.count - lines->at;
        char *end = left ? memchr(lines->text.items + lines->at, lines->ending, left) : NULL;
        if (end && !skipping)
            return end;
        if (end) {
            lines->at = (size_t)(end + 1 - lines->text.items);
            skipping = false;
            continue;
        }
        if (lines->ended) {
            lines->unended = true;
            return left && !skipping ? lines->text.items + lines->text.count : NULL;
        }
        if (left > LONGEST_LINE) {
            lines->overlong += !skipping;
            lines->at = lines->text.count;
            skipping = true;
        }
        refill(lines);
    }
}

char *rs_lines_next(rs_lines *lines)
{
    for (char *end; (end = find_end(lines));) {
        char *line = lines->text.items + lines->at;
        lines->at = RS_MIN((size_t)(end + 1 - lines->text.items), lines->text.count);
        while (end > line && rs_is_blank(end[-1]))
            end--;
        *end = '\0';
        if (end > line)
            return rs_past_blanks(line);
    }
    return NULL;
}

void rs_lines_release(rs_lines *lines)
{
    RS_ARRAY_RELEASE(lines->text);
}

/* Its value is `digits` times ten to the `exponent`. */
typedef struct decimal {
    bool negative;
    uint64_t digits;
    int exponent;
} decimal;

static const char *scan_digits(const char *at, const char *end, decimal *number, bool fraction)
{
    for (; at < end && rs_is_digit(*at); at++) {
        bool fits = number->digits <= (UINT64_MAX - 9) / 10;
        number->digits = fits ? number->digits * 10 + (uint64_t)(*at - '0') : number->digits;
        number->exponent += fraction ? -fits : !fits;
    }
    return at;
}

static bool scan_decimal(const char *at, size_t length, decimal *number)
{
    const char *end = at + length;
    *number = (decimal){.negative = length > 0 && *at == '-'};
    at += length > 0 && (*at == '-' || *at == '+');
    const char *first = at;
    at = scan_digits(at, end, number, false);
    bool pointed = at < end && (*at == '.' || *at == ',');
    at = pointed ? scan_digits(at + 1, end, number, true) : at;
    if (at - first == pointed || length > LARGEST_EXPONENT)
        return false;
    if (at + 1 < end && (*at == 'e' || *at == 'E')) {
        bool negative = *++at == '-';
        decimal power = {0};
        at = scan_digits(at + (negative || *at == '+'), end, &power, false);
        number->exponent += (negative ? -1 : 1) * (int)RS_MIN(power.digits, LARGEST_EXPONENT);
    }
    return at == end;
}

rs_time rs_scan_time(const char *text, size_t length, rs_time unit)
{
    decimal number;
    if (!scan_decimal(text, length, &number))
        return RS_NO_TIME;
    for (; unit > 1; unit /= 10)
        number.exponent++;
    for (; number.exponent > 0 && number.digits > 0; number.exponent--)
        if (__builtin_mul_overflow(number.digits, 10, &number.digits))
            return RS_NO_TIME;
    for (; number.exponent < 0 && number.digits > 0; number.exponent++)
        number.digits = number.digits / 10 + (number.exponent == -1 && number.digits % 10 >= 5);
    if (number.digits > INT64_MAX)
        return RS_NO_TIME;
    return number.negative ? -(rs_time)number.digits : (rs_time)number.digits;
}

double rs_scan_real(const char *text)
{
    decimal number;
    if (!scan_decimal(text, strlen(text), &number))
        return NAN;
    /* Without a point, the C library reads it alike in every locale. */
    char plain[NUMBER_BYTES];
    snprintf(plain, sizeof plain, "%s%llue%d", number.negative ? "-" : "", (unsigned long long)number.digits,
             number.exponent);
    return strtod(plain, NULL);
}

bool rs_scan_labelled(const char *text, const char *word, int64_t *number)
{
    const char *at = strcasestr(text, word);
    if (!at)
        return false;
    at += strlen(word);
    at += strspn(at, " :=");
    return rs_scan_integer(&at, number);
}
