#include "audio/sound_map.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "audio/maps/notes.h"
#include "audio/maps/store.h"
#include "base/assets.h"

static const char *const SHIPPED[] = {"balance", "messages", "ranks"};

/* A constant, but for being read on first use. */
static const rs_sound_map *default_map;
static pthread_once_t default_map_once = PTHREAD_ONCE_INIT;

double rs_sound_binding_apply(const rs_sound_binding *binding, double value)
{
    if (binding->metric == RS_HEARD_NOTHING)
        return rs_scale_nearest(binding->scale, binding->low);
    value = isnan(value) ? binding->from : RS_CLAMP(value, binding->from, binding->to);
    double share = binding->curve == RS_CURVE_LOGARITHMIC || binding->curve == RS_CURVE_POWER
                       ? log(value / binding->from) / log(binding->to / binding->from)
                       : (value - binding->from) / (binding->to - binding->from);
    double result = binding->curve == RS_CURVE_EXPONENTIAL || binding->curve == RS_CURVE_POWER
                        ? binding->low * pow(binding->high / binding->low, share)
                        : binding->low + (binding->high - binding->low) * share;
    return rs_scale_nearest(binding->scale, result);
}

const rs_gauge *rs_sound_map_gauge(const rs_sound_map *map, rs_sound_metric metric)
{
    return metric >= RS_HEARD_METRIC_COUNT ? &map->gauges[metric - RS_HEARD_METRIC_COUNT] : NULL;
}

void rs_sound_map_mark_used(const rs_sound_map *map, bool used[RS_MEASURE_LIMIT])
{
    for (const rs_stream *stream = map->streams; stream < map->streams + map->stream_count; stream++) {
        used[stream->placed_by] = true;
        for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++)
            used[stream->bindings[parameter].metric] = true;
    }
    for (size_t index = 0; index < map->gauge_count; index++)
        used[map->gauges[index].input] |= used[RS_HEARD_METRIC_COUNT + index];
}

const char *rs_sound_map_shipped(size_t index)
{
    return index < RS_COUNT(SHIPPED) ? SHIPPED[index] : NULL;
}

const char *rs_sound_map_text(const char *name, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (size_t index = 0; index < RS_COUNT(SHIPPED); index++) {
        if (rs_choice_offer(&choice, SHIPPED[index])) {
            rs_label asset;
            snprintf(asset.text, sizeof asset.text, "sounds/%s.ini", SHIPPED[index]);
            return rs_asset_find(asset.text)->bytes;
        }
    }
    if (*choice.suggested)
        rs_error_set(error, RS_ERROR_USAGE, "there is no sound map '%s'. Did you mean '%s'?", name, choice.suggested);
    else
        rs_error_set(error, RS_ERROR_USAGE, "there is no sound map '%s'. Choose from: %s", name, choice.offered);
    return NULL;
}

const rs_sound_map *rs_sound_map_open(const char *name, rs_error *error)
{
    bool is_path = strpbrk(name, "./") || access(name, F_OK) == 0;
    if (!is_path && !rs_sound_map_text(name, error))
        return NULL;
    rs_map_store *store = rs_map_store_create();
    if (rs_map_store_read(store, name, error))
        return &store->map;
    rs_map_store_destroy(&store);
    return NULL;
}

const rs_sound_map *rs_sound_map_share(const rs_sound_map *map)
{
    if (map)
        atomic_fetch_add(&map->store->owners, 1);
    return map;
}

void rs_sound_map_destroy(const rs_sound_map **map)
{
    rs_map_store *store = *map ? (*map)->store : NULL;
    rs_map_store_destroy(&store);
    *map = NULL;
}

static void read_default_map(void)
{
    rs_error error;
    default_map = rs_sound_map_open(SHIPPED[0], &error);
    assert(default_map);
}

static const rs_sound_map *map_or_default(const rs_sound_map *map)
{
    pthread_once(&default_map_once, read_default_map);
    return map ? map : default_map;
}

static const rs_stream *find_stream(const rs_sound_map *map, const char *name, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (size_t index = 0; index < map->stream_count; index++)
        if (rs_choice_offer(&choice, map->streams[index].name))
            return &map->streams[index];
    rs_error_set(error, RS_ERROR_USAGE, "the %s map has no stream '%s'. Choose from: %s", map->name, name,
                 choice.offered);
    return NULL;
}

bool rs_sound_choose(rs_sound_choice *choice, const char *map, const char *solo, rs_error *error)
{
    *choice = (rs_sound_choice){map ? rs_sound_map_open(map, error) : rs_sound_map_share(map_or_default(NULL))};
    if (choice->map && solo) {
        choice->solo = find_stream(choice->map, solo, error);
        if (!choice->solo)
            rs_sound_choice_release(choice);
    }
    return choice->map != NULL;
}

rs_sound_choice rs_sound_choice_share(rs_sound_choice choice)
{
    return (rs_sound_choice){rs_sound_map_share(choice.map), choice.solo};
}

void rs_sound_choice_release(rs_sound_choice *choice)
{
    rs_sound_map_destroy(&choice->map);
    choice->solo = NULL;
}

rs_sound_map rs_sound_chosen(rs_sound_choice choice)
{
    rs_sound_map map = *map_or_default(choice.map);
    if (choice.solo) {
        map.streams = choice.solo;
        map.stream_count = 1;
    }
    return map;
}
