#include "reduce/expression.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

/* The library writes out each repetition, and can be stopped neither there nor in a back-reference's search. */
enum { MOST_COPIES = 1024, DEEPEST_GROUP = 64 };

static const char *end_of_brackets(const char *text)
{
    text += 1 + (text[1] == '^');
    for (text += *text == ']'; *text && *text != ']'; text++) {
        const char *closing = *text == '[' && text[1] && strchr(":.=", text[1]) ? strchr(text + 2, text[1]) : NULL;
        text = closing && closing[1] == ']' ? closing + 1 : text;
    }
    return *text ? text : text - 1;
}

/* The further copies that "{2,5}" makes of what it follows. */
static size_t copies_of_count(const char **text)
{
    char *rest;
    unsigned long least = strtoul(*text + 1, &rest, 10);
    unsigned long most = *rest == ',' ? strtoul(rest + 1, &rest, 10) : least;
    *text = *rest == '}' ? rest : *text;
    return RS_MIN(RS_MAX(least, most), MOST_COPIES + 1);
}

const char *rs_expression_excess(const char *text)
{
    size_t starts[DEEPEST_GROUP]; /* of the open groups, in atoms written out */
    size_t depth = 0;
    size_t atoms = 0;
    size_t operand = 0; /* the atoms that a repetition here would copy */
    size_t copied = 0;
    for (; *text; text++) {
        if (*text == '\\' && isdigit((unsigned char)text[1]))
            return "Back-references such as \\1 cannot be used";
        if (*text == '(' && depth == DEEPEST_GROUP)
            return "It has too many brackets within each other";
        if (strchr("+{*?", *text)) {
            size_t added = operand * (*text == '{' ? copies_of_count(&text) : *text == '+');
            operand += added;
            atoms += added;
            copied += added;
        } else if (*text == '(') {
            starts[depth++] = atoms++;
        } else if (*text == ')' && depth > 0) {
            operand = atoms - starts[--depth];
        } else {
            text = *text == '[' ? end_of_brackets(text) : text + (*text == '\\' && text[1]);
            operand = 1;
            atoms++;
        }
        if (copied > MOST_COPIES)
            return "It repeats too much. Write * in place of + or a count";
    }
    return NULL;
}
