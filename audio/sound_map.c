#include "audio/sound_map.h"

#include <math.h>
#include <string.h>

static const rs_stream balance_streams[] = {
    {
        .name = "efficiency",
        .caption = "a steady tone, which falls as fewer ranks do useful work",
        .instrument = &rs_instrument_tone,
        .bindings[RS_SOUND_LEVEL] = {.low = 1},
        .bindings[RS_SOUND_PITCH] = {RS_HEARD_EFFICIENCY, 0, 1, RS_CURVE_EXPONENTIAL, 196, 392},
    },
    {
        .name = "imbalance",
        .caption = "beating from the side of the ranks that others wait for, louder and rougher as more wait",
        .instrument = &rs_instrument_swell,
        .bindings[RS_SOUND_LEVEL] = {RS_HEARD_IMBALANCE, 0.04, 1, RS_CURVE_LOGARITHMIC, 0, 1},
        .bindings[RS_SOUND_BEATING] = {RS_HEARD_IMBALANCE, 0.15, 0.8, RS_CURVE_EXPONENTIAL, 4, 32},
        .bindings[RS_SOUND_BRIGHTNESS] = {RS_HEARD_IMBALANCE, 0, 0.8, RS_CURVE_LINEAR, 0.3, 1},
        .bindings[RS_SOUND_BREATH] = {RS_HEARD_TRAVEL, 0, 1, RS_CURVE_LINEAR, 0, 1},
        .placed_by = RS_HEARD_IMBALANCE,
    },
    {
        .name = "events",
        .caption =
            "ticks for collectives, rain for messages, a bell for an outlier, a chime for a marker, a knell for a hang",
        .instrument = &rs_instrument_percussion,
        .bindings[RS_SOUND_TICK] = {RS_HEARD_COLLECTIVES, 0, 1, RS_CURVE_LINEAR, 0, 1},
        .bindings[RS_SOUND_BLUR] = {RS_HEARD_COLLECTIVE_RATE, 8, 80, RS_CURVE_LOGARITHMIC, 0, 1},
        .bindings[RS_SOUND_DROPS] = {RS_HEARD_MESSAGES, 0, 5, RS_CURVE_LINEAR, 0, 5},
        .bindings[RS_SOUND_DROP_LEVEL] = {RS_HEARD_MESSAGE_RATE, 30, 10000, RS_CURVE_LOGARITHMIC, 1, 0.3},
        .bindings[RS_SOUND_SPLASH] = {RS_HEARD_BURSTS, 0, 1, RS_CURVE_LINEAR, 0, 1},
        .bindings[RS_SOUND_BELL] = {RS_HEARD_OUTLIERS, 0, 1, RS_CURVE_LINEAR, 0, 1},
        .bindings[RS_SOUND_CHIME] = {RS_HEARD_MARKERS, 0, 1, RS_CURVE_LINEAR, 0, 1},
        .bindings[RS_SOUND_KNELL] = {RS_HEARD_HANG, 0, 1, RS_CURVE_LINEAR, 0, 1},
        .placed_by = RS_HEARD_MESSAGES,
    },
};

/* The first is the default. */
static const rs_sound_map maps[] = {
    {"balance", balance_streams, RS_COUNT(balance_streams)},
};

double rs_sound_binding_apply(const rs_sound_binding *binding, double value)
{
    if (binding->metric == RS_HEARD_NOTHING)
        return binding->low;
    value = RS_CLAMP(value, binding->from, binding->to);
    double share = binding->curve == RS_CURVE_LOGARITHMIC
                       ? log(value / binding->from) / log(binding->to / binding->from)
                       : (value - binding->from) / (binding->to - binding->from);
    if (binding->curve == RS_CURVE_EXPONENTIAL)
        return binding->low * pow(binding->high / binding->low, share);
    return binding->low + (binding->high - binding->low) * share;
}

static void offer(rs_error *error, size_t index, const char *name)
{
    rs_error_set(error, RS_ERROR_USAGE, "%s%s %s", error->message, index ? "," : ". Choose from:", name);
}

static const rs_sound_map *find_map(const char *name, rs_error *error)
{
    for (size_t index = 0; index < RS_COUNT(maps); index++)
        if (strcmp(maps[index].name, name) == 0)
            return &maps[index];
    rs_error_set(error, RS_ERROR_USAGE, "there is no sound map '%s'", name);
    for (size_t index = 0; index < RS_COUNT(maps); index++)
        offer(error, index, maps[index].name);
    return NULL;
}

static const rs_stream *find_stream(const rs_sound_map *map, const char *name, rs_error *error)
{
    for (size_t index = 0; index < map->stream_count; index++)
        if (strcmp(map->streams[index].name, name) == 0)
            return &map->streams[index];
    rs_error_set(error, RS_ERROR_USAGE, "the %s map has no stream '%s'", map->name, name);
    for (size_t index = 0; index < map->stream_count; index++)
        offer(error, index, map->streams[index].name);
    return NULL;
}

bool rs_sound_choose(rs_sound_choice *choice, const char *map, const char *solo, rs_error *error)
{
    *choice = (rs_sound_choice){.map = map ? find_map(map, error) : &maps[0]};
    if (!choice->map)
        return false;
    choice->solo = solo ? find_stream(choice->map, solo, error) : NULL;
    return !solo || choice->solo;
}

rs_sound_map rs_sound_chosen(rs_sound_choice choice)
{
    rs_sound_map map = choice.map ? *choice.map : maps[0];
    return choice.solo ? (rs_sound_map){map.name, choice.solo, 1} : map;
}
