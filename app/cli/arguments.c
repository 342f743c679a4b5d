#include "app/cli/arguments.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

static bool has_option(const rs_syntax *syntax, const char *name)
{
    for (const rs_option *const *list = syntax->option_lists; *list; list++)
        for (const rs_option *option = *list; option->name; option++)
            if (strcmp(option->name, name) == 0)
                return true;
    return false;
}

static const rs_option *find_option(const rs_syntax *syntax, const char *word, rs_error *error)
{
    bool is_long = word[1] == '-';
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 1 + is_long, "="), word + 1 + is_long);
    rs_suggestion suggestion = {.typed = name};
    for (const rs_option *const *list = syntax->option_lists; *list; list++) {
        for (const rs_option *option = *list; option->name; option++) {
            if (is_long ? strcmp(option->name, name) == 0 : option->letter == word[1] && word[2] == '\0')
                return option;
            rs_suggestion_offer(&suggestion, option->name);
        }
    }
    if (strcmp(name, is_long ? "output" : "o") == 0 && has_option(syntax, "json"))
        rs_error_set(error, RS_ERROR_USAGE, "unknown option %s. %s", word,
                     has_option(syntax, "html")  ? "--html FILE writes a page"
                     : has_option(syntax, "csv") ? "Redirect the output, as in --csv > FILE"
                                                 : "Redirect the output, as in --json > FILE");
    else if (suggestion.best && strlen(name) > 1)
        rs_error_set(error, RS_ERROR_USAGE, "unknown option %s. Did you mean --%s?", word, suggestion.best);
    else
        rs_error_set(error, RS_ERROR_USAGE, "unknown option %s", word);
    return NULL;
}

/* Several modules have a --by, each with its own words. Whoever uses such an option checks its value. */
static bool has_namesake(const rs_syntax *syntax, const rs_option *option)
{
    for (const rs_option *const *list = syntax->option_lists; *list; list++)
        for (const rs_option *other = *list; other->name; other++)
            if (other != option && strcmp(other->name, option->name) == 0)
                return true;
    return false;
}

/* `--tour TRACE` must leave the operand alone, and `--tour my.ini TRACE` must not. */
static bool is_optional_value(const rs_arguments *arguments, const char *word)
{
    const char *ending = word ? strrchr(word, '.') : NULL;
    return word && *word != '-' && (arguments->operands.count > 0 || (ending && strcasecmp(ending, ".ini") == 0));
}

/* Takes the option at **words and its value, leaving *words at the last word used. */
static bool take_option(rs_arguments *arguments, const rs_syntax *syntax, char ***words, rs_error *error)
{
    const char *word = **words;
    const rs_option *option = find_option(syntax, word, error);
    if (!option)
        return false;
    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : NULL;
    if (!option->value && value)
        return rs_fail_usage(error, "--%s takes no value", option->name);
    if (option->value && (*option->value != '[' || value || is_optional_value(arguments, (*words)[1]))) {
        if (!value && (*words)[1] && strcmp((*words)[1], "--") != 0)
            value = *++*words;
        if (!value || !*value)
            return rs_fail_usage(error, "--%s needs a value: %s", option->name, option->value);
        if (!rs_option_allows(option, value) && !has_namesake(syntax, option))
            return rs_fail_usage(error, "--%s takes %s, not '%s'", option->name, option->value, value);
    }
    RS_ARRAY_PUSH(arguments->given, (rs_argument){.option = option, .value = value});
    return true;
}

bool rs_arguments_parse(rs_arguments *arguments, const rs_syntax *syntax, char **words, rs_error *error)
{
    bool options_ended = false;
    for (; *words; words++) {
        char *word = *words;
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            RS_ARRAY_PUSH(arguments->operands, word);
            options_ended = options_ended || syntax->launches;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!take_option(arguments, syntax, &words, error)) {
            return false;
        }
    }
    RS_ARRAY_PUSH(arguments->operands, NULL);
    arguments->operands.count--;
    return true;
}

void rs_arguments_release(rs_arguments *arguments)
{
    RS_ARRAY_RELEASE(arguments->given);
    RS_ARRAY_RELEASE(arguments->operands);
}

static const rs_argument *find_given(const rs_arguments *arguments, const char *name)
{
    for (size_t index = arguments->given.count; index-- > 0;)
        if (strcmp(arguments->given.items[index].option->name, name) == 0)
            return &arguments->given.items[index];
    return NULL;
}

bool rs_arguments_has(const rs_arguments *arguments, const char *name)
{
    return find_given(arguments, name) != NULL;
}

const char *rs_arguments_text(const rs_arguments *arguments, const char *name)
{
    const rs_argument *argument = find_given(arguments, name);
    return argument ? argument->value : NULL;
}

/* NAN unless the whole text is a number. */
static double parse_number(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    return end == text || *end ? NAN : number;
}

bool rs_arguments_number(const rs_arguments *arguments, const char *name, double lowest, double highest, double *value,
                         rs_error *error)
{
    const char *text = rs_arguments_text(arguments, name);
    if (!text)
        return true;
    double number = parse_number(text);
    if (!(number >= lowest && number <= highest))
        return rs_fail_usage(error, "--%s takes a number from %g to %g, not '%s'", name, lowest, highest, text);
    *value = number;
    return true;
}

bool rs_arguments_count(const rs_arguments *arguments, const char *name, uint64_t lowest, uint64_t highest,
                        uint64_t *value, rs_error *error)
{
    const char *text = rs_arguments_text(arguments, name);
    if (!text)
        return true;
    double number = parse_number(text);
    if (!(number >= (double)lowest && number <= (double)highest) || number != floor(number))
        return rs_fail_usage(error, "--%s takes a whole number from %s to %s, not '%s'", name,
                             rs_label_count(lowest).text, rs_label_count(highest).text, text);
    *value = (uint64_t)number;
    return true;
}
