/* The sections of a sound map's file. */
#include <string.h>

#include "audio/maps/measures.h"
#include "audio/maps/notes.h"
#include "audio/maps/phrase.h"
#include "audio/maps/vocabulary.h"

enum { NAME_LIMIT = 24, OTHER_KEY_LIMIT = 8 };

static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
static const char PLACED_PREFIX[] = "at ";

static const rs_option TOP_KEYS[] = {{"version"}, {"title"}, {0}};

static const char *read_prose(rs_map_store *store, const rs_stanza *section, const char *key, const char *otherwise)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    char *safe = rs_text_safe(setting && *setting->prose ? setting->prose : otherwise);
    const char *kept = rs_arena_format(&store->settings.texts, "%s", safe);
    free(safe);
    return kept;
}

static const rs_instrument_word *read_instrument(const rs_stanza *section, rs_error *error)
{
    const rs_setting *setting = rs_stanza_need(section, "instrument", error);
    if (!setting)
        return NULL;
    rs_choice choice = {.nearest.typed = setting->value};
    for (const rs_instrument_word *word = rs_instrument_words; word->name; word++)
        if (rs_choice_offer(&choice, word->name))
            return word;
    rs_error_set_at(error, setting->place, &choice, "there is no instrument '%s'", setting->value);
    return NULL;
}

static bool check_stream_keys(const rs_stanza *section, const rs_instrument_word *instrument, rs_error *error)
{
    rs_option keys[RS_SOUND_PARAMETER_COUNT + OTHER_KEY_LIMIT] = {{"instrument"}, {"caption"}};
    size_t count = 2;
    for (rs_sound_parameter parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++)
        if (instrument->follows >> parameter & 1)
            keys[count++].name = rs_parameter_words[parameter].name;
    if (instrument->follows >> RS_SOUND_PITCH & 1)
        keys[count++].name = "scale";
    if (instrument->placed && !(instrument->follows >> RS_SOUND_POSITION & 1))
        keys[count++].name = "position";
    if (instrument->cast)
        keys[count++].name = "notes";
    return rs_stanza_check(section, keys, error);
}

/* Refuses a measure that has a value for each note where there is no such note. */
static bool check_measure(const rs_sound_map *map, rs_sound_metric metric, rs_cast cast, rs_file_line place,
                          rs_error *error)
{
    const rs_gauge *gauge = rs_sound_map_gauge(map, metric);
    if (gauge && rs_gauge_is_trigger(gauge))
        gauge = rs_sound_map_gauge(map, gauge->input);
    if (!gauge)
        return true;
    bool of_rank = gauge->kind == RS_GAUGE_ORDER || gauge->ranks == RS_ACROSS_EACH;
    bool of_message = gauge->kind == RS_GAUGE_SIZE || gauge->kind == RS_GAUGE_DISTANCE;
    if ((of_rank && cast != RS_CAST_RANKS) || (of_message && cast != RS_CAST_MESSAGES && cast != RS_CAST_LOST))
        return rs_fail_at(error, place,
                          "'%s' has a value for each %s. It can drive the pitch, level or position of an ensemble "
                          "with `notes = %ss`",
                          gauge->name, of_rank ? "rank" : "message", of_rank ? "rank" : "message");
    return true;
}

static bool read_parameter(rs_map_store *store, const rs_setting *setting, rs_sound_parameter parameter,
                           const rs_instrument_word *instrument, rs_stream *stream, rs_error *error)
{
    bool is_position = parameter == RS_SOUND_POSITION;
    if (is_position && strncmp(setting->value, PLACED_PREFIX, strlen(PLACED_PREFIX)) == 0) {
        const char *name = setting->value + strlen(PLACED_PREFIX);
        if (!instrument->placed)
            return rs_fail_at(error, setting->place, "these notes stand at their own ranks. Leave this line out");
        return rs_measures_find(store, name + strspn(name, " \t"), setting->place, false, &stream->placed_by, error) &&
               check_measure(&store->map, stream->placed_by, RS_CAST_NONE, setting->place, error);
    }
    if (!(instrument->follows >> parameter & 1))
        return rs_fail_at(error, setting->place, "this instrument stands among the ranks: `position = at imbalance`");
    bool of_note = is_position || parameter == RS_SOUND_PITCH || parameter == RS_SOUND_LEVEL;
    rs_sound_binding *binding = &stream->bindings[parameter];
    return rs_phrase_read_binding(store, setting, parameter, binding, error) &&
           check_measure(&store->map, binding->metric, of_note ? stream->cast : RS_CAST_NONE, setting->place, error);
}

static bool read_parameters(rs_map_store *store, const rs_stanza *section, const rs_instrument_word *instrument,
                            rs_stream *stream, rs_error *error)
{
    unsigned cast = 0;
    if (instrument->cast) {
        if (!rs_stanza_need(section, "notes", error) || !rs_stanza_word(section, "notes", RS_CAST_WORDS, &cast, error))
            return false;
        stream->cast = RS_CAST_MESSAGES + cast;
    }
    if (instrument->instrument == &rs_instrument_marimba && !rs_stanza_need(section, "cue", error))
        return false;
    for (rs_sound_parameter parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++) {
        const rs_parameter_word *word = &rs_parameter_words[parameter];
        const rs_setting *setting = rs_stanza_find(section, word->name);
        stream->bindings[parameter].low = word->usual;
        if (setting && !read_parameter(store, setting, parameter, instrument, stream, error))
            return false;
    }
    const rs_setting *scale = rs_stanza_find(section, "scale");
    return !scale || rs_scale_read(scale, &stream->bindings[RS_SOUND_PITCH].scale, error);
}

static bool read_stream(rs_map_store *store, const rs_stanza *section, const char *name, rs_error *error)
{
    const rs_instrument_word *instrument = read_instrument(section, error);
    if (!instrument || !check_stream_keys(section, instrument, error))
        return false;
    size_t voice_count = instrument->instrument->voice_count;
    for (size_t index = 0; index < store->map.stream_count; index++) {
        if (strcmp(store->streams[index].name, name) == 0)
            return rs_fail_at(error, section->place, "there is a stream '%s' already. Give this one another name",
                              name);
        voice_count += store->streams[index].instrument->voice_count;
    }
    if (voice_count > RS_VOICE_LIMIT)
        return rs_fail_at(error, section->place,
                          "with this stream the map needs %zu voices, and there are %d. Leave a stream out",
                          voice_count, RS_VOICE_LIMIT);
    store->room += instrument->room;
    rs_stream *stream = &store->streams[store->map.stream_count++];
    *stream = (rs_stream){name, read_prose(store, section, "caption", name), instrument->instrument};
    return read_parameters(store, section, instrument, stream, error);
}

/* Measures are read before streams, so that they may stand anywhere. */
static const struct {
    const char *kind;
    bool (*read)(rs_map_store *store, const rs_stanza *section, const char *name, rs_error *error);
} passes[] = {{"measure", rs_measures_declare}, {"stream", read_stream}};

static bool read_section(rs_map_store *store, const rs_stanza *section, size_t pass, rs_error *error)
{
    size_t length = strcspn(section->name, " \t");
    const char *kind = rs_arena_text(&store->settings.texts, section->name, length);
    const char *name = section->name + length + strspn(section->name + length, " \t");
    rs_choice choice = {.nearest.typed = kind};
    bool known = false;
    for (size_t index = 0; index < RS_COUNT(passes); index++)
        known |= rs_choice_offer(&choice, passes[index].kind);
    if (!known)
        return rs_fail_choice(error, section->place, &choice, "a heading cannot begin with '%s'", kind);
    if (!*name || name[strspn(name, NAME_CHARACTERS)] || strlen(name) > NAME_LIMIT)
        return rs_fail_at(error, section->place, "give it a name of up to %d letters, digits and dashes: [%s my-name]",
                          NAME_LIMIT, kind);
    return strcmp(kind, passes[pass].kind) != 0 || passes[pass].read(store, section, name, error);
}

bool rs_map_store_read(rs_map_store *store, const char *name, rs_error *error)
{
    rs_settings *settings = &store->settings;
    store->map.name = rs_arena_format(&settings->texts, "%s", name);
    if (!rs_sound_map_text(name, &(rs_error){0}))
        rs_map_store_note_file(store, store->map.name);
    if (!rs_settings_open(settings, "sounds", store->map.name, error) ||
        !rs_settings_version(settings, "sound map", RS_SOUND_MAP_VERSION, NULL, error) ||
        !rs_stanza_check(&settings->sections.items[0], TOP_KEYS, error))
        return false;
    store->map.title = read_prose(store, &settings->sections.items[0], "title", name);
    for (size_t pass = 0; pass < RS_COUNT(passes); pass++)
        for (size_t index = 1; index < settings->sections.count; index++)
            if (!read_section(store, &settings->sections.items[index], pass, error))
                return false;
    return store->map.stream_count > 0 ||
           rs_fail_at(error, (rs_file_line){settings->file}, "there is nothing to hear. Add a [stream NAME]");
}
