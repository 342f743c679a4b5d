#include "trace/formats/sddf/meanings.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_NAMES = 9 };

/* The likeliest first. */
static const char *const part_names[RS_SDDF_PARTS][MOST_NAMES] = {
    [RS_SDDF_TIME] = {"Seconds", "time stamp", "Timestamp", "Time"},
    [RS_SDDF_PROCESS] = {"Processor Number", "Rank", "node", "Processor", "Process"},
    [RS_SDDF_THREAD] = {"Thread", "Thread Number", "Thread ID"},
    [RS_SDDF_DURATION] = {"Duration"},
    [RS_SDDF_NAME] = {"Name", "Region", "Procedure Name", "Function"},
    [RS_SDDF_IDENTIFIER] = {"Event Identifier"},
    [RS_SDDF_GROUP] = {"Category"},
    [RS_SDDF_CALLS] = {"Calls"},
    [RS_SDDF_PEER] = {"Destination", "dest node", "Destination Node", "Source", "source node", "Root"},
    [RS_SDDF_TAG] = {"Tag", "msg type", "Message Type", "Message Tag"},
    [RS_SDDF_BYTES] = {"Bytes", "msg length", "Message Size", "Message Length", "Number Bytes"},
    [RS_SDDF_COMMUNICATOR] = {"Communicator"},
    [RS_SDDF_REQUEST] = {"Request"},
    [RS_SDDF_KIND] = {"Kind"},
    [RS_SDDF_VALUE] = {"Value"},
    [RS_SDDF_SENSOR] = {"Sensor"},
    [RS_SDDF_HOST] = {"Host"},
    [RS_SDDF_UNIT] = {"Unit"},
    [RS_SDDF_TIMING] = {"Timing"},
};

static int field_for(const rs_sddf_descriptor *descriptor, rs_sddf_part part)
{
    for (const char *const *name = part_names[part]; *name; name++)
        for (size_t field = 0; field < descriptor->count; field++)
            if (descriptor->fields[field].dimensions == 0 && strcasecmp(descriptor->fields[field].name, *name) == 0)
                return (int)field;
    return -1;
}

/* Where one of the words stands alone in the name, or null. */
static const char *find_word(const char *name, const char *const *words, size_t *length)
{
    for (; *words; words++) {
        *length = strlen(*words);
        for (const char *at = name; (at = strcasestr(at, *words)); at++)
            if ((at == name || !isalpha((unsigned char)at[-1])) && !isalpha((unsigned char)at[*length]))
                return at;
    }
    return NULL;
}

static bool has_edge(rs_sddf_meaning *meaning, const char *name, const char *const *words)
{
    size_t length = 0;
    const char *word = find_word(name, words, &length);
    if (word)
        snprintf(meaning->title, sizeof meaning->title, "%.*s", (int)RS_MIN(word - name, 90), name);
    if (word == name)
        snprintf(meaning->title, sizeof meaning->title, "%s", word + length);
    return word;
}

/* Of the records that only Rankscape writes. */
static rs_sddf_role own_role(const int *fields, const char *name)
{
    static const struct {
        const char *name;
        rs_sddf_part part;
        rs_sddf_role role;
    } records[] = {{"Probe", RS_SDDF_PEER, RS_SDDF_PROBE},
                   {"Neighbour", RS_SDDF_PEER, RS_SDDF_NEIGHBOUR},
                   {"Access", RS_SDDF_KIND, RS_SDDF_ACCESS},
                   {"Tracer", RS_SDDF_KIND, RS_SDDF_TRACER}};
    for (size_t index = 0; index < RS_COUNT(records); index++)
        if (strcmp(name, records[index].name) == 0 && fields[records[index].part] >= 0)
            return records[index].role;
    return RS_SDDF_NOTHING;
}

static rs_sddf_role role_of(rs_sddf_meaning *meaning, const char *name)
{
    static const char *const entries[] = {"Entry", "Enter", "Begin", NULL};
    static const char *const exits[] = {"Exit", "Leave", "End", NULL};
    const int *fields = meaning->fields;
    if (fields[RS_SDDF_PROCESS] < 0)
        return RS_SDDF_NOTHING;
    if (fields[RS_SDDF_TIME] < 0)
        return strcmp(name, "Location") == 0 ? RS_SDDF_LOCATION : RS_SDDF_NOTHING;
    if (has_edge(meaning, name, entries))
        return RS_SDDF_ENTRY;
    if (has_edge(meaning, name, exits))
        return RS_SDDF_EXIT;
    if (fields[RS_SDDF_PEER] >= 0 && strcasestr(name, "send"))
        return RS_SDDF_SEND;
    if (fields[RS_SDDF_PEER] >= 0 && (strcasestr(name, "recv") || strcasestr(name, "receive")))
        return RS_SDDF_RECEIVE;
    if (fields[RS_SDDF_DURATION] >= 0)
        return RS_SDDF_VISIT;
    if (own_role(fields, name) != RS_SDDF_NOTHING)
        return own_role(fields, name);
    if (fields[RS_SDDF_COMMUNICATOR] >= 0 && fields[RS_SDDF_KIND] >= 0)
        return RS_SDDF_COLLECTIVE;
    if (fields[RS_SDDF_REQUEST] >= 0)
        return strcmp(name, "Post") == 0       ? RS_SDDF_POST
               : strcmp(name, "Complete") == 0 ? RS_SDDF_COMPLETE
                                               : RS_SDDF_MOMENT;
    if (fields[RS_SDDF_VALUE] >= 0)
        return RS_SDDF_COUNTER;
    return fields[RS_SDDF_NAME] >= 0 ? RS_SDDF_MARKER : RS_SDDF_MOMENT;
}

rs_sddf_meaning rs_sddf_meaning_of(const rs_sddf_descriptor *descriptor)
{
    rs_sddf_meaning meaning = {0};
    for (rs_sddf_part part = 0; part < RS_SDDF_PARTS; part++)
        meaning.fields[part] = field_for(descriptor, part);
    snprintf(meaning.title, sizeof meaning.title, "%s", descriptor->name);
    meaning.role = role_of(&meaning, descriptor->name);
    const rs_sddf_field *time = meaning.role > RS_SDDF_NOTHING && meaning.fields[RS_SDDF_TIME] >= 0
                                    ? &descriptor->fields[meaning.fields[RS_SDDF_TIME]]
                                    : NULL;
    meaning.in_seconds = !time || strcasecmp(time->name, "Seconds") == 0 || strcasecmp(time->unit, "seconds") == 0 ||
                         strcmp(time->unit, "s") == 0;
    return meaning;
}
