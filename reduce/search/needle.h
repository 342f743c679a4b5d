/* What a user typed to find names by. It matches those that hold it, and those that it matches as a POSIX extended
 * regular expression. Case is ignored. */
#pragma once

#include <regex.h>
#include <stdbool.h>

typedef struct rs_needle {
    const char *text;
    const char *mistake; /* why it is no expression, as a constant; or null */
    bool is_expression;
    regex_t expression;
} rs_needle;

/* Better fits first. */
typedef enum rs_fit { RS_FIT_WHOLE, RS_FIT_START, RS_FIT_WITHIN, RS_FIT_EXPRESSION, RS_FIT_NONE } rs_fit;

/* The text must outlive the needle. */
void rs_needle_open(rs_needle *needle, const char *text);
void rs_needle_release(rs_needle *needle);

rs_fit rs_needle_fit(const rs_needle *needle, const char *name);
