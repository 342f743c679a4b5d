#include "trace/formats/sddf/packets.h"

#include <string.h>

#include "trace/import/lines.h"
#include "trace/model.h"

static const char MAGIC[] = "SDDFA";

enum { CHUNK_BYTES = 64 * RS_KIB, LONGEST_VALUES = 16 * RS_MIB, MOST_FIELDS = 4096, MOST_DIMENSIONS = 16 };

/* Any other token is its one character. */
enum { END = -1, WORD = 256, STRING, REMARK, PACKET_END };

struct rs_sddf_reader {
    rs_inflow *inflow;
    size_t at;
    size_t end;
    uint64_t line;
    int token;
    RS_ARRAY(char) text; /* of the token */
    RS_ARRAY(char) cells;
    RS_ARRAY(size_t) starts;
    RS_ARRAY(const char *) values;
    RS_ARRAY(rs_sddf_field) fields;
    rs_map descriptors; /* by name */
    size_t descriptor_count;
    bool in_attributes;
    rs_sddf_damage damage;
    rs_arena memory;
    unsigned char bytes[CHUNK_BYTES];
};

bool rs_sddf_begins(const char *text)
{
    return strncmp(text, MAGIC, strlen(MAGIC)) == 0;
}

static int peek(rs_sddf_reader *self)
{
    if (self->at == self->end) {
        self->at = 0;
        self->end = rs_inflow_read(self->inflow, self->bytes, CHUNK_BYTES);
    }
    return self->at < self->end ? self->bytes[self->at] : END;
}

static int take(rs_sddf_reader *self)
{
    int character = peek(self);
    self->at += character != END;
    self->line += character == '\n';
    return character;
}

static void add(rs_sddf_reader *self, int character)
{
    if (self->text.count < RS_NAME_LIMIT && character != '\0')
        RS_ARRAY_PUSH(self->text, (char)character);
}

static int scan_string(rs_sddf_reader *self, int quote)
{
    for (int character; (character = take(self)) != quote;) {
        if (character == '\\') {
            character = take(self);
            character = character == 'n' ? '\n' : character == 't' ? '\t' : character;
        }
        if (character == END) {
            self->damage.cut = true;
            return END;
        }
        add(self, character);
    }
    return STRING;
}

static bool is_in_word(int character)
{
    return character > ' ' && !strchr("\"'{}[],;:#%/*", character);
}

static int scan(rs_sddf_reader *self)
{
    int first;
    do
        first = take(self);
    while (first >= 0 && first <= ' ');
    if (first == '"' || first == '\'')
        return scan_string(self, first);
    if ((first == '/' || first == ';') && peek(self) == first)
        return take(self) == '/' ? REMARK : PACKET_END;
    if (!is_in_word(first))
        return first;
    for (add(self, first); is_in_word(peek(self));)
        add(self, take(self));
    return WORD;
}

static void advance(rs_sddf_reader *self)
{
    self->text.count = 0;
    self->token = scan(self);
    RS_ARRAY_RESERVE(self->text, self->text.count + 1);
    self->text.items[self->text.count] = '\0';
}

static bool accept(rs_sddf_reader *self, int token)
{
    bool found = self->token == token;
    if (found)
        advance(self);
    return found;
}

static const char *kept_text(rs_sddf_reader *self)
{
    return rs_arena_text(&self->memory, self->text.items, self->text.count);
}

rs_sddf_reader *rs_sddf_reader_create(rs_inflow *inflow)
{
    rs_sddf_reader *self = RS_NEW(rs_sddf_reader, 1);
    self->inflow = inflow;
    self->line = 1;
    self->descriptors = RS_MAP_OF(const rs_sddf_descriptor *);
    advance(self);
    accept(self, WORD);
    return self;
}

void rs_sddf_reader_destroy(rs_sddf_reader **reader)
{
    rs_sddf_reader *doomed = *reader;
    if (!doomed)
        return;
    RS_ARRAY_RELEASE(doomed->text);
    RS_ARRAY_RELEASE(doomed->cells);
    RS_ARRAY_RELEASE(doomed->starts);
    RS_ARRAY_RELEASE(doomed->values);
    RS_ARRAY_RELEASE(doomed->fields);
    rs_map_release(&doomed->descriptors);
    rs_arena_release(&doomed->memory);
    free(doomed);
    *reader = NULL;
}

/* Steps over lines of attributes, and returns the unit if one of them gives it. */
static const char *take_remarks(rs_sddf_reader *self)
{
    const char *unit = "";
    while (accept(self, REMARK)) {
        bool gives_unit = strncasecmp(self->text.items, "unit", strlen("unit")) == 0;
        if (accept(self, STRING) && self->token == STRING && gives_unit)
            unit = kept_text(self);
        accept(self, STRING);
    }
    return unit;
}

static bool take_field(rs_sddf_reader *self, const char *unit)
{
    const char *type = self->text.items;
    rs_sddf_field field = {.unit = unit};
    field.type = strcmp(type, "char") == 0                                   ? RS_SDDF_TEXT
                 : strcmp(type, "float") == 0 || strcmp(type, "double") == 0 ? RS_SDDF_REAL
                                                                             : RS_SDDF_INTEGER;
    if (!accept(self, WORD) || self->token != STRING || self->fields.count == MOST_FIELDS)
        return false;
    field.name = kept_text(self);
    advance(self);
    for (; accept(self, '[') && accept(self, ']'); field.dimensions++) {
    }
    field.dimensions -= field.type == RS_SDDF_TEXT && field.dimensions > 0;
    RS_ARRAY_PUSH(self->fields, field);
    return accept(self, ';');
}

static const rs_sddf_descriptor *take_descriptor(rs_sddf_reader *self)
{
    if (!accept(self, WORD) || !accept(self, ':'))
        return NULL;
    take_remarks(self);
    const char *name = self->token == STRING ? kept_text(self) : NULL;
    if (!name || !accept(self, STRING) || !accept(self, '{'))
        return NULL;
    self->fields.count = 0;
    for (const char *unit = take_remarks(self); !accept(self, '}'); unit = take_remarks(self))
        if (!take_field(self, unit))
            return NULL;
    rs_sddf_field *fields = RS_ARENA_NEW(&self->memory, rs_sddf_field, self->fields.count + 1);
    for (size_t index = 0; index < self->fields.count; index++)
        fields[index] = self->fields.items[index];
    rs_sddf_descriptor *made = RS_ARENA_NEW(&self->memory, rs_sddf_descriptor, 1);
    *made = (rs_sddf_descriptor){self->descriptor_count++, name, self->fields.count, fields};
    *(const rs_sddf_descriptor **)rs_map_insert(&self->descriptors, rs_hash_text(0, name)) = made;
    return made;
}

static bool take_cell(rs_sddf_reader *self)
{
    if (self->token != WORD && self->token != STRING)
        return false;
    if (self->cells.count > self->starts.items[self->starts.count - 1])
        RS_ARRAY_PUSH(self->cells, ' ');
    for (size_t index = 0; index < self->text.count; index++)
        RS_ARRAY_PUSH(self->cells, self->text.items[index]);
    advance(self);
    return self->cells.count < LONGEST_VALUES;
}

/* The sizes before an array are not trusted: its braces say where it ends. */
static bool take_value(rs_sddf_reader *self)
{
    RS_ARRAY_PUSH(self->starts, self->cells.count);
    while (accept(self, '['))
        if (!accept(self, WORD) || !accept(self, ']'))
            return false;
    unsigned depth = 0;
    do {
        if (accept(self, '{'))
            depth++;
        else if (depth > 0 && accept(self, '}'))
            depth--;
        else if (!(depth > 0 && accept(self, ',')) && !take_cell(self))
            return false;
    } while (depth > 0 && depth <= MOST_DIMENSIONS);
    RS_ARRAY_PUSH(self->cells, '\0');
    return depth == 0;
}

static bool take_values(rs_sddf_reader *self, size_t count, rs_sddf_packet *packet)
{
    self->cells.count = self->starts.count = self->values.count = 0;
    for (size_t index = 0; index < count; index++) {
        if (!take_value(self))
            return false;
        accept(self, ',');
    }
    for (size_t index = 0; index < count; index++)
        RS_ARRAY_PUSH(self->values, self->cells.items + self->starts.items[index]);
    packet->values = self->values.items;
    return true;
}

static bool take_data(rs_sddf_reader *self, rs_sddf_packet *packet)
{
    const rs_sddf_descriptor *const *known = rs_map_find(&self->descriptors, rs_hash_text(0, self->text.items));
    packet->descriptor = known ? *known : NULL;
    return known && accept(self, STRING) && accept(self, '{') && take_values(self, (*known)->count, packet) &&
           accept(self, '}');
}

/* Leaves the kind as RS_SDDF_END for a packet that says nothing. */
static bool take_packet(rs_sddf_reader *self, rs_sddf_packet *packet)
{
    self->in_attributes |= accept(self, '/');
    if (self->in_attributes) {
        while (accept(self, '*') || accept(self, '/')) {
        }
        packet->kind = self->token == STRING ? RS_SDDF_ATTRIBUTE : RS_SDDF_END;
        if (self->token == STRING)
            return take_values(self, 2, packet);
        self->in_attributes = false;
    } else if (accept(self, '#')) {
        packet->kind = RS_SDDF_DESCRIPTOR;
        packet->descriptor = take_descriptor(self);
        if (!packet->descriptor)
            return false;
    } else if (accept(self, '%')) {
        accept(self, WORD);
        accept(self, ':');
    } else {
        packet->kind = RS_SDDF_DATA;
        if (self->token != STRING || !take_data(self, packet))
            return false;
    }
    return accept(self, PACKET_END);
}

rs_sddf_packet rs_sddf_next(rs_sddf_reader *reader)
{
    while (reader->token != END) {
        rs_sddf_packet packet = {.line = reader->line};
        if (take_packet(reader, &packet)) {
            if (packet.kind != RS_SDDF_END)
                return packet;
            continue;
        }
        reader->in_attributes = false;
        while (reader->token != PACKET_END && reader->token != END)
            advance(reader);
        reader->damage.cut = !accept(reader, PACKET_END);
        reader->damage.first_line = reader->damage.first_line ? reader->damage.first_line : packet.line;
        reader->damage.packets += !reader->damage.cut;
    }
    return (rs_sddf_packet){RS_SDDF_END};
}

rs_sddf_damage rs_sddf_damage_of(const rs_sddf_reader *reader)
{
    return reader->damage;
}
