#include "trace/formats/paje/header.h"

enum { MOST_FIELDS = 48 };

typedef struct layout {
    rs_paje_kind kind;
    unsigned count;
    unsigned needed; /* how many of the first fields a line must have */
    unsigned char fields[MOST_FIELDS];
} layout;

typedef struct word {
    const char *text;
    unsigned meaning;
} word;

static const word kinds[] = {
    {"PajeDefineContainerType", RS_PAJE_DEFINE_TYPE},
    {"PajeDefineStateType", RS_PAJE_DEFINE_TYPE},
    {"PajeDefineEventType", RS_PAJE_DEFINE_TYPE},
    {"PajeDefineVariableType", RS_PAJE_DEFINE_TYPE},
    {"PajeDefineLinkType", RS_PAJE_DEFINE_TYPE},
    {"PajeDefineEntityValue", RS_PAJE_DEFINE_VALUE},
    {"PajeCreateContainer", RS_PAJE_CREATE},
    {"PajeDestroyContainer", RS_PAJE_DESTROY},
    {"PajeSetState", RS_PAJE_SET_STATE},
    {"PajePushState", RS_PAJE_PUSH_STATE},
    {"PajePopState", RS_PAJE_POP_STATE},
    {"PajeResetState", RS_PAJE_RESET_STATE},
    {"PajeNewEvent", RS_PAJE_EVENT},
    {"PajeSetVariable", RS_PAJE_SET_VARIABLE},
    {"PajeAddVariable", RS_PAJE_ADD_VARIABLE},
    {"PajeSubVariable", RS_PAJE_SUBTRACT_VARIABLE},
    {"PajeStartLink", RS_PAJE_START_LINK},
    {"PajeEndLink", RS_PAJE_END_LINK},
    {0},
};

/* With the names that older files have. */
static const word fields[] = {
    {"Time", RS_PAJE_TIME},
    {"Name", RS_PAJE_NAME},
    {"Alias", RS_PAJE_ALIAS},
    {"Type", RS_PAJE_TYPE},
    {"ContainerType", RS_PAJE_TYPE},
    {"EntityType", RS_PAJE_TYPE},
    {"Container", RS_PAJE_CONTAINER},
    {"Value", RS_PAJE_VALUE},
    {"Key", RS_PAJE_KEY},
    {"StartContainer", RS_PAJE_LINK_END},
    {"SourceContainer", RS_PAJE_LINK_END},
    {"EndContainer", RS_PAJE_LINK_END},
    {"DestContainer", RS_PAJE_LINK_END},
    {"Size", RS_PAJE_SIZE},
    {"Tag", RS_PAJE_TAG},
    {"MPITAG", RS_PAJE_TAG},
    {0},
};

static unsigned meaning_of(const word *words, const char *text)
{
    while (words->text && strcasecmp(words->text, text) != 0)
        words++;
    return words->meaning;
}

/* Null at the line's end. Double quotes keep blanks in. */
static char *take_word(char **line)
{
    char *start = rs_past_blanks(*line);
    if (!*start)
        return NULL;
    char *end = start;
    if (*start == '"')
        end = strchrnul(++start, '"');
    else
        while (*end && !rs_is_blank(*end))
            end++;
    *line = end + (*end != '\0');
    *end = '\0';
    return start;
}

bool rs_paje_declare(rs_paje_header *header, char *line)
{
    header->layouts.value_size = sizeof(layout);
    line++;
    const char *first = take_word(&line);
    const char *second = take_word(&line);
    if (!first || strcmp(first, "EndEventDef") == 0) {
        header->open = first ? 0 : header->open;
        return true;
    }
    if (strcmp(first, "EventDef") == 0) {
        const char *identity = take_word(&line);
        header->open = identity ? rs_hash_word(0, identity) : 0;
        if (identity)
            *(layout *)rs_map_insert(&header->layouts, header->open) = (layout){meaning_of(kinds, second)};
        return identity;
    }
    layout *open = rs_map_find(&header->layouts, header->open);
    if (!open || open->count == MOST_FIELDS)
        return true;
    rs_paje_field field = meaning_of(fields, first);
    open->fields[open->count++] = (unsigned char)field;
    if (field != RS_PAJE_UNUSED && field < RS_PAJE_SIZE)
        open->needed = open->count;
    return true;
}

bool rs_paje_split(const rs_paje_header *header, char *line, rs_paje_record *record)
{
    const char *text = take_word(&line);
    const layout *known = text && header->layouts.count ? rs_map_find(&header->layouts, rs_hash_word(0, text)) : NULL;
    if (!known)
        return false;
    record->kind = known->kind;
    for (size_t field = 0; field < RS_PAJE_FIELDS; field++)
        record->fields[field] = "";
    unsigned count = 0;
    while (count < known->count && (text = take_word(&line)))
        record->fields[known->fields[count++]] = text;
    return count >= known->needed;
}

void rs_paje_header_release(rs_paje_header *header)
{
    rs_map_release(&header->layouts);
}
