/* From keys to values, and the messages about those that are wrong. */
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/settings.h"

bool rs_choice_offer(rs_choice *choice, const char *candidate)
{
    static const char more[] = ", ...";
    choice->nearest.best = *choice->suggested ? choice->suggested : NULL;
    rs_suggestion_offer(&choice->nearest, candidate);
    if (choice->nearest.best == candidate || strcasecmp(candidate, choice->nearest.typed) == 0)
        snprintf(choice->suggested, sizeof choice->suggested, "%s", candidate);

    size_t length = strlen(choice->offered);
    size_t room = sizeof choice->offered - length;
    if (strlen(", ") + strlen(candidate) + sizeof more <= room)
        snprintf(choice->offered + length, room, "%s%s", length ? ", " : "", candidate);
    else if (!strstr(choice->offered, more))
        snprintf(choice->offered + length, room, "%s", more);
    return strcmp(candidate, choice->nearest.typed) == 0;
}

bool rs_error_locate(rs_error *error, rs_file_line place)
{
    if (place.line == 0)
        return rs_fail(error, "%s: %s", place.file, error->message);
    return rs_fail(error, "%s:%u: %s", place.file, place.line, error->message);
}

void rs_error_set_at(rs_error *error, rs_file_line place, const rs_choice *choice, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (choice && *choice->suggested)
        rs_error_set(error, RS_ERROR_FAILED, "%s. Did you mean '%s'?", cause, choice->suggested);
    else if (choice && *choice->offered)
        rs_error_set(error, RS_ERROR_FAILED, "%s. Choose from: %s", cause, choice->offered);
    else
        rs_error_set(error, RS_ERROR_FAILED, "%s", cause);
    rs_error_locate(error, place);
}

const rs_setting *rs_stanza_find(const rs_stanza *section, const char *key)
{
    for (size_t index = 0; index < section->settings.count; index++)
        if (strcmp(section->settings.items[index].key, key) == 0)
            return &section->settings.items[index];
    return NULL;
}

const rs_setting *rs_stanza_need(const rs_stanza *section, const char *key, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    if (setting && *setting->formula)
        return setting;
    if (setting)
        rs_error_set_at(error, setting->place, NULL, "'%s' needs a value", key);
    else
        rs_error_set_at(error, section->place, NULL, "[%s] needs a line `%s = ...`", section->name, key);
    return NULL;
}

static const rs_option *find_known(const rs_stanza *section, const rs_setting *setting, const rs_option *known,
                                   rs_error *error)
{
    rs_choice choice = {.nearest.typed = setting->key};
    for (const rs_option *option = known; option->name; option++)
        if (rs_choice_offer(&choice, option->name))
            return option;
    if (*section->name)
        rs_error_set_at(error, setting->place, &choice, "[%s] has no key '%s'", section->name, setting->key);
    else
        rs_error_set_at(error, setting->place, &choice, "there is no key '%s' above the first [heading]", setting->key);
    return NULL;
}

bool rs_stanza_check(const rs_stanza *section, const rs_option *known, rs_error *error)
{
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        const rs_option *option = known ? find_known(section, setting, known, error) : NULL;
        if (known && !option)
            return false;
        const rs_setting *first = rs_stanza_find(section, setting->key);
        if (first != setting && !(option && option->value && strstr(option->value, "...")))
            return rs_fail_at(error, setting->place, "'%s' is given already on line %u. Keep one of the two",
                              setting->key, first->place.line);
    }
    return true;
}

double rs_settings_decimal(const char *text, char **end)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}

/* NAN unless the whole value is a number. */
static double number_of(const rs_setting *setting)
{
    char *end;
    double number = rs_settings_decimal(setting->value, &end);
    return end == setting->value || *end ? NAN : number;
}

bool rs_stanza_number(const rs_stanza *section, const char *key, double lowest, double highest, double *number,
                      rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    if (!setting)
        return true;
    double found = number_of(setting);
    if (!(found >= lowest && found <= highest))
        return rs_fail_at(error, setting->place, "'%s' takes a number from %g to %g, not '%s'%s", key, lowest, highest,
                          setting->value, strchr(setting->value, ',') ? ". Write a decimal point, and no commas" : "");
    *number = found;
    return true;
}

bool rs_stanza_count(const rs_stanza *section, const char *key, uint64_t lowest, uint64_t highest, uint64_t *count,
                     rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    if (!setting)
        return true;
    /* Digits alone, since 1.000 is one to some and a thousand to others. */
    double found = setting->value[strspn(setting->value, "0123456789")] ? NAN : number_of(setting);
    if (!(found >= (double)lowest && found <= (double)highest && found < (double)UINT64_MAX))
        return rs_fail_at(error, setting->place, "'%s' takes a whole number from %ju to %ju, not '%s'", key,
                          (uintmax_t)lowest, (uintmax_t)highest, setting->value);
    *count = (uint64_t)found;
    return true;
}

bool rs_stanza_word(const rs_stanza *section, const char *key, const char *words, unsigned *index, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    if (!setting)
        return true;
    rs_choice choice = {.nearest.typed = setting->value};
    for (unsigned number = 0; *words; number++) {
        size_t length = strcspn(words, "|");
        rs_label word;
        snprintf(word.text, sizeof word.text, "%.*s", (int)length, words);
        if (rs_choice_offer(&choice, word.text)) {
            *index = number;
            return true;
        }
        words += length + (words[length] == '|');
    }
    return rs_fail_choice(error, setting->place, &choice, "'%s' cannot be '%s'", key, setting->value);
}

bool rs_settings_version(const rs_settings *settings, const char *kind, unsigned newest, unsigned *version,
                         rs_error *error)
{
    const rs_stanza *top = &settings->sections.items[0];
    uint64_t found = 1;
    if (!rs_stanza_count(top, "version", 1, UINT32_MAX, &found, error))
        return false;
    if (found > newest)
        return rs_fail_at(error, rs_stanza_find(top, "version")->place,
                          "this %s is of version %u, and this Rankscape reads up to version %u. Use a newer Rankscape",
                          kind, (unsigned)found, newest);
    if (version)
        *version = (unsigned)found;
    return true;
}
