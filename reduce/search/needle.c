#include "reduce/search/needle.h"

#include <string.h>

#include "reduce/expression.h"

static const char *mistake_of(int code)
{
    switch (code) {
    case REG_EPAREN:
        return "A ( is not closed. Write \\( for the character itself";
    case REG_EBRACK:
        return "A [ is not closed. Write \\[ for the character itself";
    case REG_EBRACE:
    case REG_BADBR:
        return "A count is written like {2} or {2,5}";
    case REG_BADRPT:
        return "A *, + or ? needs something before it. Write .* for any text";
    case REG_EESCAPE:
        return "A \\ needs a character after it";
    case REG_ERANGE:
        return "A range must rise, as in [a-z]";
    case REG_ECTYPE:
        return "There is no such class. One is [[:digit:]]";
    default:
        return "It is not complete. One that is: ^MPI_I?(send|recv)";
    }
}

void rs_needle_open(rs_needle *needle, const char *text)
{
    *needle = (rs_needle){.text = text};
    if (!strpbrk(text, ".[]()*+?{}|^$\\"))
        return;
    needle->mistake = rs_expression_excess(text);
    if (needle->mistake)
        return;
    int code = regcomp(&needle->expression, text, REG_EXTENDED | REG_ICASE | REG_NOSUB);
    needle->is_expression = code == 0;
    needle->mistake = code ? mistake_of(code) : NULL;
}

void rs_needle_release(rs_needle *needle)
{
    if (needle->is_expression)
        regfree(&needle->expression);
    *needle = (rs_needle){0};
}

rs_fit rs_needle_fit(const rs_needle *needle, const char *name)
{
    const char *found = strcasestr(name, needle->text);
    if (found == name)
        return name[strlen(needle->text)] ? RS_FIT_START : RS_FIT_WHOLE;
    if (found)
        return RS_FIT_WITHIN;
    bool matches = needle->is_expression && regexec(&needle->expression, name, 0, NULL, 0) == 0;
    return matches ? RS_FIT_EXPRESSION : RS_FIT_NONE;
}
