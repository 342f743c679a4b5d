#include "trace/formats/paraver/names.h"

#include <unistd.h>

enum { OTHER, STATES, TYPES, VALUES };

/* The types of one section share its values. */
typedef struct event_type {
    const char *name;
    uint64_t section;
} event_type;

static const char *keep(const rs_paraver_names *names, const char *text)
{
    text = rs_past_blanks(text);
    return rs_arena_text(&names->import->texts, text, strnlen(text, RS_NAME_LIMIT));
}

/* The key with no value marks a section that has values. */
static uint64_t value_key(uint64_t section, const uint64_t *value)
{
    return value ? rs_hash_mix(rs_hash_mix(0, section), *value) : section;
}

static bool take_setting(void *context, char *line)
{
    rs_paraver_names *names = context;
    const char *text = line;
    int64_t number;
    if (!rs_scan_integer(&text, &number)) {
        bool values = strcmp(line, "VALUES") == 0 && names->section == TYPES;
        if (*line != '#' && strncmp(line, "PRECISION", strlen("PRECISION")) != 0)
            names->section = values                            ? VALUES
                             : strcmp(line, "STATES") == 0     ? STATES
                             : strcmp(line, "EVENT_TYPE") == 0 ? TYPES
                                                               : OTHER;
        names->sections += strcmp(line, "EVENT_TYPE") == 0;
    } else if (names->section == STATES) {
        *(const char **)rs_map_insert(&names->states, (uint64_t)number) = keep(names, text);
    } else if (names->section == VALUES) {
        rs_map_insert(&names->values, value_key(names->sections, NULL));
        *(const char **)rs_map_insert(&names->values, value_key(names->sections, &(uint64_t){(uint64_t)number})) =
            keep(names, text);
    } else if (names->section == TYPES && rs_scan_integer(&text, &number)) {
        *(event_type *)rs_map_insert(&names->types, (uint64_t)number) =
            (event_type){keep(names, text), names->sections};
    }
    return true;
}

static bool take_row(void *context, char *line)
{
    rs_paraver_names *names = context;
    if (strncmp(line, "LEVEL ", strlen("LEVEL ")) == 0 && strstr(line, "SIZE"))
        names->list = strstr(line, " NODE") ? &names->nodes : strstr(line, " THREAD") ? &names->threads : NULL;
    else if (names->list && names->list->count < RS_LOCATION_LIMIT)
        RS_ARRAY_PUSH(*names->list, keep(names, line));
    return true;
}

bool rs_paraver_names_read(rs_paraver_names *names, rs_import *import, const char *path, rs_error *error)
{
    *names = (rs_paraver_names){import, RS_MAP_OF(const char *), RS_MAP_OF(event_type), RS_MAP_OF(const char *)};
    char *settings = rs_importer_companion(path, ".pcf");
    char *rows = rs_importer_companion(path, ".row");
    bool named = access(settings, F_OK) == 0;
    if (!named)
        rs_import_count(import, RS_PROBLEM_MISSING_NAMES);
    bool read = (!named || rs_importer_parse_lines(import, settings, take_setting, names, error)) &&
                (access(rows, F_OK) != 0 || rs_importer_parse_lines(import, rows, take_row, names, error));
    free(settings);
    free(rows);
    return read;
}

void rs_paraver_names_release(rs_paraver_names *names)
{
    rs_map_release(&names->states);
    rs_map_release(&names->types);
    rs_map_release(&names->values);
    RS_ARRAY_RELEASE(names->nodes);
    RS_ARRAY_RELEASE(names->threads);
}

static const char *name_in(const rs_map *names, uint64_t key)
{
    const char *const *name = rs_map_find(names, key);
    return name && *name && **name ? *name : NULL;
}

const char *rs_paraver_state_name(const rs_paraver_names *names, uint64_t state)
{
    return name_in(&names->states, state);
}

const char *rs_paraver_type_name(const rs_paraver_names *names, uint64_t type)
{
    const event_type *known = rs_map_find(&names->types, type);
    return known && *known->name ? known->name : NULL;
}

const char *rs_paraver_value_name(const rs_paraver_names *names, uint64_t type, uint64_t value)
{
    const event_type *known = rs_map_find(&names->types, type);
    return known ? name_in(&names->values, value_key(known->section, &value)) : NULL;
}

bool rs_paraver_has_values(const rs_paraver_names *names, uint64_t type)
{
    const event_type *known = rs_map_find(&names->types, type);
    return known && rs_map_find(&names->values, value_key(known->section, NULL));
}
