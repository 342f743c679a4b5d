/* The lines of a text file, with any system's line ends, and the words and numbers in them. No locale has a say. */
#pragma once

#include "base/memory.h"
#include "trace/import/inflow.h"

typedef struct rs_lines {
    rs_inflow *inflow;
    RS_ARRAY(char) text;
    size_t at;
    char ending;
    bool ended;
    bool unended;      /* the latest line is the last, and has no line end */
    uint64_t overlong; /* lines that were left out */
} rs_lines;

/* Start with {inflow}. A line has no blanks at its ends, may be changed, and lasts until the next. Blank lines are
 * passed over. Null after the last. */
char *rs_lines_next(rs_lines *lines);
void rs_lines_release(rs_lines *lines);

static inline bool rs_is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline bool rs_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline char *rs_past_blanks(const char *text)
{
    while (rs_is_blank(*text))
        text++;
    return (char *)text;
}

/* Steps over blanks and a whole number, which may have a sign. One above 2^63 keeps its bits. */
static inline bool rs_scan_integer(const char **text, int64_t *number)
{
    enum { MOST_DIGITS = 20 };
    const char *at = rs_past_blanks(*text);
    bool negative = *at == '-';
    at += negative || *at == '+';
    const char *first = at;
    uint64_t value = 0;
    while (rs_is_digit(*at))
        value = value * 10 + (uint64_t)(*at++ - '0');
    if (at == first || at - first > MOST_DIGITS)
        return false;
    *number = (int64_t)(negative ? -value : value);
    *text = at;
    return true;
}

/* What stands for a time that cannot be read. */
#define RS_NO_TIME INT64_MIN

/* A decimal number of `length` bytes, with a point or a comma and perhaps an exponent, times `unit`, which is a power
 * of ten. It is exact but for the rounding to nanoseconds. */
rs_time rs_scan_time(const char *text, size_t length, rs_time unit);

/* The same kind of number, as a whole text. NAN if it is none. */
double rs_scan_real(const char *text);

/* The whole number that follows the first `word` in the text, after any blanks, colon or equals sign. */
bool rs_scan_labelled(const char *text, const char *word, int64_t *number);
