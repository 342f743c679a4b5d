#include "audio/maps/measures.h"

#include <string.h>

static const rs_option MEASURE_KEYS[] = {{"metric"}, {"ranks"}, {"smoothing"}, {0}};
static const rs_parameter_word SMOOTHING = {"smoothing", 0, 2 * RS_TREND_REACH_S, 2 * RS_TREND_REACH_S, "s"};

static const rs_gauge NOTE_GAUGES[] = {
    {RS_GAUGE_SIZE, "size"}, {RS_GAUGE_DISTANCE, "distance"}, {RS_GAUGE_ORDER, "order"}};

bool rs_measures_add(rs_map_store *store, rs_gauge gauge, rs_sound_metric *metric, rs_error *error)
{
    if (store->map.gauge_count == RS_GAUGE_LIMIT)
        return rs_fail_at(error, gauge.place, "a map has at most %d measures and cues of its own. Leave one out",
                          RS_GAUGE_LIMIT);
    *metric = (rs_sound_metric)(RS_HEARD_METRIC_COUNT + store->map.gauge_count);
    store->gauges[store->map.gauge_count++] = gauge;
    return true;
}

/* Gives a pipeline's path from the map's folder, and has it watched. Any other name stays as it is. */
static const char *beside_map(rs_map_store *store, const char *name)
{
    rs_arena *arena = &store->settings.texts;
    const char *colon = strrchr(name, ':');
    const char *file = colon ? rs_arena_text(arena, name, (size_t)(colon - name)) : name;
    if (strncmp(name, "counter:", strlen("counter:")) == 0 || !strpbrk(file, "./"))
        return name;
    const char *slash = *name == '/' ? NULL : strrchr(store->map.name, '/');
    int folder_length = slash ? (int)(slash + 1 - store->map.name) : 0;
    rs_map_store_note_file(store, rs_arena_format(arena, "%.*s%s", folder_length, store->map.name, file));
    return rs_arena_format(arena, "%.*s%s", folder_length, store->map.name, name);
}

static bool resolve(rs_map_store *store, const char *name, rs_gauge *gauge, rs_error *error)
{
    return rs_metric_resolve(&gauge->metric, beside_map(store, name), &store->settings.texts, error) ||
           rs_error_locate(error, gauge->place);
}

/* RS_HEARD_NOTHING if it is none of the map's or of the sound's own. */
static rs_sound_metric find_known(const rs_map_store *store, rs_choice *choice)
{
    for (size_t index = 0; index < store->map.gauge_count; index++)
        if (*store->gauges[index].name && rs_choice_offer(choice, store->gauges[index].name))
            return (rs_sound_metric)(RS_HEARD_METRIC_COUNT + index);
    for (rs_sound_metric metric = RS_HEARD_NOTHING + 1; metric < RS_HEARD_METRIC_COUNT; metric++)
        if (rs_measure_words[metric] && rs_choice_offer(choice, rs_measure_words[metric]))
            return metric;
    return RS_HEARD_NOTHING;
}

bool rs_measures_declare(rs_map_store *store, const rs_stanza *section, const char *name, rs_error *error)
{
    const rs_gauge *earlier = rs_sound_map_gauge(&store->map, find_known(store, &(rs_choice){.nearest.typed = name}));
    if (earlier)
        return rs_fail_at(error, section->place, "there is a measure '%s' already. Give this one another name", name);
    const rs_setting *source =
        rs_stanza_check(section, MEASURE_KEYS, error) ? rs_stanza_need(section, "metric", error) : NULL;
    if (!source)
        return false;
    const rs_setting *smoothing = rs_stanza_find(section, SMOOTHING.name);
    rs_gauge gauge = {RS_GAUGE_METRIC, name, source->place, .smoothing_s = SMOOTHING.usual};
    unsigned across = RS_ACROSS_MEAN;
    if (!resolve(store, source->value, &gauge, error) ||
        !rs_stanza_word(section, "ranks", RS_ACROSS_WORDS, &across, error) ||
        (smoothing && !rs_amount_read_for(&SMOOTHING, smoothing->value, smoothing->place, &gauge.smoothing_s, error)))
        return false;
    gauge.ranks = across;
    return rs_measures_add(store, gauge, &(rs_sound_metric){0}, error);
}

bool rs_measures_find(rs_map_store *store, const char *name, rs_file_line place, bool counted, rs_sound_metric *metric,
                      rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    *metric = find_known(store, &choice);
    if (*metric != RS_HEARD_NOTHING)
        return true;
    for (size_t index = 0; index < RS_COUNT(NOTE_GAUGES); index++)
        if (rs_choice_offer(&choice, NOTE_GAUGES[index].name))
            return rs_measures_add(store, (rs_gauge){NOTE_GAUGES[index].kind, name, place}, metric, error);
    rs_gauge gauge = {RS_GAUGE_METRIC, counted ? "" : name, place, .smoothing_s = counted ? 0 : SMOOTHING.usual};
    if (resolve(store, name, &gauge, error))
        return rs_measures_add(store, gauge, metric, error);
    if (*choice.suggested && !strpbrk(name, ":./"))
        return rs_fail_choice(error, place, &choice, "there is no measure '%s'", name);
    return false;
}

const char *rs_measures_name(const rs_sound_map *map, rs_sound_metric metric)
{
    const rs_gauge *gauge = rs_sound_map_gauge(map, metric);
    if (gauge && rs_gauge_is_trigger(gauge)) {
        metric = gauge->input;
        gauge = rs_sound_map_gauge(map, metric);
    }
    if (!gauge)
        return rs_measure_words[metric];
    return *gauge->name ? gauge->name : gauge->metric.name;
}

unsigned rs_measures_units(const rs_sound_map *map, rs_sound_metric metric, bool counted)
{
    const rs_gauge *gauge = rs_sound_map_gauge(map, metric);
    if (!gauge) {
        bool counts = metric == RS_HEARD_COLLECTIVE_RATE || metric == RS_HEARD_MESSAGE_RATE ||
                      metric == RS_HEARD_COLLECTIVES || metric == RS_HEARD_MESSAGES;
        return counts ? RS_UNITS_COUNT : RS_UNITS_SHARE;
    }
    if (gauge->kind != RS_GAUGE_METRIC)
        return gauge->kind == RS_GAUGE_SIZE ? RS_UNITS_BYTES : RS_UNITS_COUNT;
    /* What a counter or a pipeline measures shows only with a trace. */
    if (gauge->metric.kind != RS_METRIC_CELLS)
        return RS_UNITS_ANY;
    const char *name = gauge->metric.name;
    if (strcmp(name, "messages") == 0 || strcmp(name, "collectives") == 0)
        return RS_UNITS_COUNT;
    if (counted)
        return RS_UNITS_TIME;
    bool counts_ranks = strcmp(name, "caused") == 0 || gauge->ranks == RS_ACROSS_SUM;
    return counts_ranks ? RS_UNITS_COUNT | RS_UNITS_SHARE : RS_UNITS_SHARE;
}
