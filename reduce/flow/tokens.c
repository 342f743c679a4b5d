#include "reduce/flow/tokens.h"

#include <math.h>
#include <string.h>

static const char BLANKS[] = " \t";

/* A number is multiplied and then divided, so that 2ms is the very number that a trace's 2,000,000 ns become. */
static const struct unit {
    const char *name;
    rs_column_type type;
    double times;
    double over;
} units[] = {
    {"ns", RS_COLUMN_TIME, 1, 1e9},     {"us", RS_COLUMN_TIME, 1e3, 1e9},   {"µs", RS_COLUMN_TIME, 1e3, 1e9},
    {"ms", RS_COLUMN_TIME, 1e6, 1e9},   {"s", RS_COLUMN_TIME, 1, 1},        {"min", RS_COLUMN_TIME, 60, 1},
    {"h", RS_COLUMN_TIME, 3600, 1},     {"B", RS_COLUMN_SIZE, 1, 1},        {"KiB", RS_COLUMN_SIZE, RS_KIB, 1},
    {"MiB", RS_COLUMN_SIZE, RS_MIB, 1}, {"GiB", RS_COLUMN_SIZE, RS_GIB, 1}, {"kB", RS_COLUMN_SIZE, 1e3, 1},
    {"MB", RS_COLUMN_SIZE, 1e6, 1},     {"GB", RS_COLUMN_SIZE, 1e9, 1},     {"%", RS_COLUMN_SHARE, 1, 100},
};

/* The longer of two that begin alike comes first. The last few are what word processors make of the others. */
static const struct symbol {
    const char *spelling;
    const char *meaning;
} symbols[] = {
    {"and", "and"}, {"or", "or"}, {"not", "not"}, {"like", "like"}, {"&&", "and"}, {"||", "or"}, {"==", "=="},
    {"!=", "!="},   {"<>", "!="}, {"<=", "<="},   {">=", ">="},     {"=", "=="},   {"!", "not"}, {"<", "<"},
    {">", ">"},     {"+", "+"},   {"-", "-"},     {"*", "*"},       {"/", "/"},    {"%", "%"},   {"(", "("},
    {")", ")"},     {",", ","},   {"–", "-"},     {"−", "-"},       {"×", "*"},    {"≤", "<="},  {"≥", ">="},
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Every character beyond ASCII counts as a letter. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    for (;; length++) {
        unsigned lower = (unsigned char)text[length] | ('a' - 'A');
        if (!is_digit(text[length]) && text[length] != '_' && !(lower >= 'a' && lower <= 'z') && lower < 0x80)
            return length;
    }
}

static const struct symbol *symbol_at(const char *text)
{
    size_t word = word_length(text);
    for (const struct symbol *symbol = symbols; symbol < symbols + RS_COUNT(symbols); symbol++) {
        size_t length = strlen(symbol->spelling);
        if (strncasecmp(text, symbol->spelling, length) == 0 && (word == 0 || word == length))
            return symbol;
    }
    return NULL;
}

static bool apply_unit(rs_token *token, const char *name, rs_file_line place, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (const struct unit *unit = units; unit < units + RS_COUNT(units); unit++) {
        if (rs_choice_offer(&choice, unit->name)) {
            token->value.number = token->value.number * unit->times / unit->over;
            token->quantity = rs_quantity_of(unit->type);
            return true;
        }
    }
    return rs_fail_choice(error, place, &choice, "there is no unit '%s'", name);
}

static bool read_number(rs_token *token, const char **next, rs_file_line place, rs_arena *arena, rs_error *error)
{
    char *end;
    token->kind = RS_TOKEN_CONSTANT;
    token->value.number = rs_settings_decimal(*next, &end);
    token->quantity = rs_quantity_of(RS_COLUMN_NUMBER);
    *next = end;
    /* After a blank, % is the remainder. */
    const char *unit = end + strspn(end, BLANKS);
    size_t length = *end == '%' ? 1 : is_digit(*unit) || symbol_at(unit) ? 0 : word_length(unit);
    if (length > 0) {
        *next = unit + length;
        if (!apply_unit(token, rs_arena_text(arena, unit, length), place, error))
            return false;
    }
    rs_quantity given = token->quantity;
    if (strncmp(*next, "/s", 2) == 0 && word_length(*next + 1) == 1) {
        token->quantity = rs_quantity_with(given.seconds - 1, given.bytes, false);
        *next += 2;
    } else if (given.type != RS_COLUMN_SHARE && token->value.number == floor(token->value.number) &&
               token->value.number < (double)INT64_MAX) {
        token->quantity = rs_quantity_with(given.seconds, given.bytes, true);
        token->quantity.loose = given.loose;
    }
    return isfinite(token->value.number) ||
           rs_fail_at(error, place, "%.*s is too large", (int)(*next - token->start), token->start);
}

static bool read_quoted(rs_token *token, const char **next, rs_file_line place, rs_arena *arena, rs_error *error)
{
    const char *opening = *next;
    const char *closing = strchr(opening + 1, *opening);
    if (!closing)
        return rs_fail_at(error, place, "the quote that begins %.40s is not closed", opening);
    token->kind = *opening == '`' ? RS_TOKEN_NAME : RS_TOKEN_CONSTANT;
    token->text = token->value.text = rs_arena_text(arena, opening + 1, (size_t)(closing - opening - 1));
    token->quantity = rs_quantity_of(RS_COLUMN_TEXT);
    *next = closing + 1;
    return true;
}

bool rs_token_read(rs_token *token, const char **next, rs_file_line place, rs_arena *arena, rs_error *error)
{
    const char *start = *next += strspn(*next, BLANKS);
    *token = (rs_token){.kind = RS_TOKEN_END, .start = start, .text = ""};
    if (!*start)
        return true;
    if (is_digit(*start) || (*start == '.' && is_digit(start[1])))
        return read_number(token, next, place, arena, error);
    if (strchr("\"'`", *start))
        return read_quoted(token, next, place, arena, error);
    if (strncmp(start, "“", strlen("“")) == 0 || strncmp(start, "‘", strlen("‘")) == 0)
        return rs_fail_at(error, place, "%.40s begins with a curly quote. Write straight ones: \"text\"", start);
    const struct symbol *symbol = symbol_at(start);
    size_t length = symbol ? strlen(symbol->spelling) : word_length(start);
    if (length == 0)
        return rs_fail_at(error, place, "'%c' has no meaning in a formula", *start);
    token->kind = symbol ? RS_TOKEN_SYMBOL : RS_TOKEN_NAME;
    token->text = symbol ? symbol->meaning : rs_arena_text(arena, start, length);
    *next += length;
    return true;
}
