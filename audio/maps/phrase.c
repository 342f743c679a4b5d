#include "audio/maps/phrase.h"

#include <ctype.h>
#include <string.h>

#include "audio/maps/measures.h"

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

static bool read_ranges(rs_map_store *store, const rs_setting *setting, const rs_parameter_word *word, char *measure,
                        rs_sound_binding *binding, rs_error *error)
{
    rs_file_line place = setting->place;
    char *low = cut(measure, "->");
    char *from = cut(measure, ":");
    char *curve = cut(low, ",");
    char *high = cut(low, " to ");
    char *to = cut(from, " to ");
    if (curve && !read_curve(curve, place, &binding->curve, error))
        return false;
    if (!high || !to)
        return rs_fail_at(
            error, place,
            "'%s' takes a number, or a measure with two ranges: `%s = efficiency: 0%% to 100%% -> %g to %g`",
            word->name, word->name, word->lowest, word->highest);
    if (!rs_measures_find(store, trim(measure), place, false, &binding->metric, error))
        return false;
    unsigned units = rs_measures_units(&store->map, binding->metric, false);
    return rs_amount_read(trim(from), &units, place, &binding->from, error) &&
           rs_amount_read(to, &units, place, &binding->to, error) &&
           rs_amount_read_for(word, trim(low), place, &binding->low, error) &&
           rs_amount_read_for(word, high, place, &binding->high, error) && check_ranges(binding, setting, error);
}

static bool add_trigger(rs_map_store *store, rs_gauge gauge, char *measure, char *amount, rs_sound_binding *binding,
                        rs_error *error)
{
    bool counted = gauge.kind == RS_GAUGE_EVERY;
    if (!rs_measures_find(store, trim(measure), gauge.place, counted, &gauge.input, error))
        return false;
    unsigned units = rs_measures_units(&store->map, gauge.input, counted);
    if (!rs_amount_read(trim(amount), &units, gauge.place, &gauge.threshold, error))
        return false;
    if (counted && gauge.threshold <= 0)
        return rs_fail_at(error, gauge.place, "the amount after 'every' must be above 0");
    if (counted && gauge.input < RS_HEARD_METRIC_COUNT && rs_sound_metric_is_trend(gauge.input))
        return rs_fail_at(error, gauge.place, "'%s' does not add up. Use `above` or `below`", trim(measure));
    *binding = (rs_sound_binding){.to = 1, .high = 1};
    return rs_measures_add(store, gauge, &binding->metric, error);
}

static bool read_cue(rs_map_store *store, const rs_setting *setting, char *text, rs_sound_binding *binding,
                     rs_error *error)
{
    static const struct {
        const char *word;
        rs_gauge_kind kind;
    } triggers[] = {{" above ", RS_GAUGE_ABOVE}, {" below ", RS_GAUGE_BELOW}, {" every ", RS_GAUGE_EVERY}};
    for (size_t index = 0; index < RS_COUNT(triggers); index++) {
        char *amount = cut(text, triggers[index].word);
        if (amount)
            return add_trigger(store, (rs_gauge){triggers[index].kind, "", setting->place}, text, amount, binding,
                               error);
    }
    return rs_fail_at(error, setting->place,
                      "say when it strikes: `cue = waiting above 20%%`, `cue = efficiency below 50%%` or "
                      "`cue = messages every 100`");
}

bool rs_phrase_read_binding(rs_map_store *store, const rs_setting *setting, rs_sound_parameter parameter,
                            rs_sound_binding *binding, rs_error *error)
{
    const rs_parameter_word *word = &rs_parameter_words[parameter];
    char *text = rs_arena_format(&store->settings.texts, "%s", setting->value);
    for (char *tab = text; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    bool has_ranges = strstr(text, "->");
    if (parameter == RS_SOUND_TICK && !has_ranges)
        return read_cue(store, setting, text, binding, error);
    bool is_word = isalpha((unsigned char)*text) && strlen(text) > strlen("F#3");
    if (!has_ranges && !is_word)
        return rs_amount_read_for(word, text, setting->place, &binding->low, error);
    binding->curve = parameter == RS_SOUND_PITCH ? RS_CURVE_EXPONENTIAL : RS_CURVE_LINEAR;
    return read_ranges(store, setting, word, text, binding, error);
}
