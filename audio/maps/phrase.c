#include "audio/maps/phrase.h"

#include <ctype.h>
#include <string.h>

#include "audio/maps/amount.h"

static const char *const CURVES[] = {
    [RS_CURVE_LINEAR] = "linear",
    [RS_CURVE_EXPONENTIAL] = "exponential",
    [RS_CURVE_LOGARITHMIC] = "logarithmic",
    [RS_CURVE_POWER] = "power",
};

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && isblank((unsigned char)text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

/* Ends the text at the last separator, and returns what follows it. Null if there is none. */
static char *cut(char *text, const char *separator)
{
    char *last = NULL;
    for (char *found = text; text && (found = strstr(found, separator)); found++)
        last = found;
    if (!last)
        return NULL;
    *last = '\0';
    return trim(last + strlen(separator));
}

bool rs_phrase_read_measure(rs_map_store *store, const char *name, rs_file_line place, rs_sound_metric *metric,
                            rs_error *error)
{
    (void)store;
    rs_choice choice = {.nearest.typed = name};
    for (*metric = RS_HEARD_NOTHING + 1; *metric < RS_HEARD_METRIC_COUNT; (*metric)++)
        if (rs_measure_words[*metric] && rs_choice_offer(&choice, rs_measure_words[*metric]))
            return true;
    return rs_fail_choice(error, place, &choice, "there is no measure '%s'", name);
}

static bool read_curve(const char *name, rs_file_line place, rs_curve *curve, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (*curve = 0; *curve < RS_COUNT(CURVES); (*curve)++)
        if (rs_choice_offer(&choice, CURVES[*curve]))
            return true;
    if (isdigit((unsigned char)*name))
        return rs_fail_at(error, place, "a comma comes only before the curve. Write numbers with a decimal point");
    return rs_fail_choice(error, place, &choice, "there is no curve '%s'", name);
}

static bool check_ranges(const rs_sound_binding *binding, const rs_setting *setting, rs_error *error)
{
    if (!(binding->from < binding->to))
        return rs_fail_at(error, setting->place,
                          "the range before '->' must rise. For a falling %s, turn round the range after it",
                          setting->key);
    bool both = binding->curve == RS_CURVE_POWER;
    bool wrong_before = (both || binding->curve == RS_CURVE_LOGARITHMIC) && binding->from <= 0;
    bool wrong_after = (both || binding->curve == RS_CURVE_EXPONENTIAL) && (binding->low <= 0 || binding->high <= 0);
    if (wrong_before || wrong_after)
        return rs_fail_at(error, setting->place,
                          "the %s curve needs a range above 0 %s '->'. Use a small number in place of 0",
                          CURVES[binding->curve], wrong_before ? "before" : "after");
    return true;
}

bool rs_phrase_read_binding(rs_map_store *store, const rs_setting *setting, rs_sound_parameter parameter,
                            rs_sound_binding *binding, rs_error *error)
{
    const rs_parameter_word *word = &rs_parameter_words[parameter];
    rs_file_line place = setting->place;
    char *measure = rs_arena_format(&store->settings.texts, "%s", setting->value);
    char *low = cut(measure, "->");
    char *from = cut(measure, ":");
    bool is_word = strlen(measure) > strlen("F#3") && isalpha((unsigned char)*measure);
    if (!low && !from && !is_word)
        return rs_amount_read_for(word, measure, place, &binding->low, error);
    char *curve = cut(low, ",");
    char *high = cut(low, " to ");
    char *to = cut(from, " to ");
    if (!high || !to)
        return rs_fail_at(
            error, place,
            "'%s' takes a number, or a measure with two ranges: `%s = efficiency: 0%% to 100%% -> %g to %g`",
            word->name, word->name, word->lowest, word->highest);
    binding->curve = parameter == RS_SOUND_PITCH ? RS_CURVE_EXPONENTIAL : RS_CURVE_LINEAR;
    return rs_phrase_read_measure(store, trim(measure), place, &binding->metric, error) &&
           rs_amount_read(trim(from), place, &binding->from, error) && rs_amount_read(to, place, &binding->to, error) &&
           (!curve || read_curve(curve, place, &binding->curve, error)) &&
           rs_amount_read_for(word, trim(low), place, &binding->low, error) &&
           rs_amount_read_for(word, high, place, &binding->high, error) && check_ranges(binding, setting, error);
}
