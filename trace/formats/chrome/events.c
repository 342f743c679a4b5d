#include "trace/formats/chrome/events.h"

#include <yajl/yajl_parse.h>

enum { CHUNK_BYTES = 256 * RS_KIB, KEY_BYTES = 64, MOST_NUMBER_BYTES = 4096, NO_KEY = RS_CHROME_KEYS, ARGUMENTS };

typedef struct parser {
    rs_import *import;
    const rs_chrome_listener *listener;
    yajl_handle json;
    rs_chrome_event event;
    unsigned depth;
    unsigned list_depth; /* within the array of events; 0 outside it */
    bool bare;           /* that array is the whole document */
    bool in_arguments;
    unsigned key; /* of the value that comes next */
    char names[2][KEY_BYTES];
    enum { PARSING, SEEKING_CLOSE, SEEKING_COMMA, SEEKING_OPEN } state;
} parser;

typedef struct known_key {
    const char *text;
    size_t length;
    unsigned key;
} known_key;

#define KEY(text, key)              \
    {                               \
        text, sizeof(text) - 1, key \
    }

static const known_key event_keys[] = {
    KEY("ph", RS_CHROME_PHASE),     KEY("name", RS_CHROME_NAME),  KEY("cat", RS_CHROME_CATEGORY),
    KEY("pid", RS_CHROME_PROCESS),  KEY("tid", RS_CHROME_THREAD), KEY("ts", RS_CHROME_TIME),
    KEY("dur", RS_CHROME_DURATION), KEY("args", ARGUMENTS),       KEY("id", RS_CHROME_ID),
    KEY("id2", RS_CHROME_ID),       KEY("s", RS_CHROME_SCOPE),    {NULL, 0, NO_KEY},
};

static const known_key argument_keys[] = {
    KEY("name", RS_CHROME_LABEL),
    KEY("labels", RS_CHROME_LABEL),
    KEY("bytes", RS_CHROME_BYTES),
    KEY("tag", RS_CHROME_TAG),
    KEY("calls", RS_CHROME_CALLS),
    KEY("early_ns", RS_CHROME_EARLY),
    KEY("Collective name", RS_CHROME_COLLECTIVE),
    KEY("Process Group Name", RS_CHROME_GROUP),
    KEY("Process Group Ranks", RS_CHROME_MEMBERS),
    KEY("root", RS_CHROME_ROOT),
    KEY("In msg nelems", RS_CHROME_ELEMENTS),
    KEY("dtype", RS_CHROME_ELEMENT_TYPE),
    {NULL, 0, NO_KEY},
};

static unsigned key_of(const known_key *keys, const unsigned char *text, size_t length)
{
    while (keys->text &&
           (keys->length != length || *keys->text != (char)*text || memcmp(keys->text, text, length) != 0))
        keys++;
    return keys->key;
}

static void append(rs_chrome_text *to, const void *text, size_t length)
{
    length = RS_MIN(length, RS_NAME_LIMIT);
    RS_ARRAY_RESERVE(*to, to->count + length + 1);
    *(char *)mempcpy(to->items + to->count, text, length) = '\0';
    to->count += length;
}

/* 1 within an event, and 2 within a value of it. */
static unsigned level_of(const parser *self)
{
    return self->list_depth ? self->depth - self->list_depth : 0;
}

static void keep_name(char *name, const unsigned char *text, size_t length)
{
    *(char *)mempcpy(name, text, RS_MIN(length, KEY_BYTES - 1)) = '\0';
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    parser *self = context;
    unsigned level = level_of(self);
    if (level == 1) {
        self->key = key_of(event_keys, text, length);
        self->in_arguments = self->key == ARGUMENTS;
    } else if (level == 2 && self->in_arguments) {
        self->key = key_of(argument_keys, text, length);
        keep_name(self->names[1], text, length);
    } else if (!self->list_depth && self->depth <= 2) {
        self->names[1][0] = '\0';
        keep_name(self->names[self->depth - 1], text, length);
    }
    return true;
}

static int on_text(void *context, const unsigned char *text, size_t length)
{
    parser *self = context;
    unsigned level = level_of(self);
    if (self->key < NO_KEY && (level == 1 || (level == 2 && (self->in_arguments || self->key == RS_CHROME_ID)))) {
        self->event.texts[self->key].count = 0;
        append(&self->event.texts[self->key], text, length);
    } else if (!self->list_depth && self->depth >= 1 && self->depth <= 2) {
        char *value = rs_text_new("%.*s", (int)RS_MIN(length, RS_NAME_LIMIT), text);
        self->listener->take_fact(self->listener->context, self->names[0], self->depth == 2 ? self->names[1] : "",
                                  value);
        free(value);
    }
    return true;
}

/* Only a counter needs its numbers, but its phase may come after them. */
static int on_number(void *context, const char *text, size_t length)
{
    parser *self = context;
    rs_chrome_text *numbers = &self->event.numbers;
    char phase = *rs_chrome_get(&self->event, RS_CHROME_PHASE);
    if ((phase == 'C' || !phase) && level_of(self) == 2 && self->in_arguments && numbers->count < MOST_NUMBER_BYTES) {
        append(numbers, self->names[1], strlen(self->names[1]));
        numbers->count++;
        append(numbers, text, length);
        numbers->count++;
    }
    return on_text(context, (const unsigned char *)text, length);
}

static int on_open_object(void *context)
{
    parser *self = context;
    self->depth++;
    if (level_of(self) == 1) {
        for (size_t key = 0; key < RS_CHROME_KEYS; key++)
            self->event.texts[key].count = 0;
        self->event.numbers.count = 0;
    }
    return true;
}

static int on_close_object(void *context)
{
    parser *self = context;
    if (level_of(self) == 1)
        self->listener->take_event(self->listener->context, &self->event);
    self->depth--;
    return true;
}

static int on_open_array(void *context)
{
    parser *self = context;
    self->bare |= self->depth++ == 0;
    if (self->depth == 1 || (!self->list_depth && self->depth == 2 && strcmp(self->names[0], "traceEvents") == 0))
        self->list_depth = self->depth;
    else if (level_of(self) == 1)
        self->key = NO_KEY;
    return true;
}

static int on_close_array(void *context)
{
    parser *self = context;
    self->list_depth = self->depth-- == self->list_depth ? 0 : self->list_depth;
    return true;
}

/* A new parser, which has read `beginning`. */
static void restart(parser *self, const char *beginning)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = on_number,
        .yajl_string = on_text,
        .yajl_start_map = on_open_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close_object,
        .yajl_start_array = on_open_array,
        .yajl_end_array = on_close_array,
    };
    if (self->json)
        yajl_free(self->json);
    self->json = yajl_alloc(&callbacks, NULL, self);
    yajl_config(self->json, yajl_dont_validate_strings, 1);
    yajl_config(self->json, yajl_allow_comments, 1);
    yajl_config(self->json, yajl_allow_trailing_garbage, 1);
    self->depth = self->list_depth = 0;
    self->key = NO_KEY;
    self->state = PARSING;
    yajl_parse(self->json, (const unsigned char *)beginning, strlen(beginning));
}

static void resume_list(parser *self)
{
    restart(self, self->bare ? "[" : "{\"traceEvents\":[");
}

/* Looks for the "},{" between two events. Returns how many bytes it passed. */
static size_t seek_event(parser *self, const unsigned char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        if (bytes[at] == '{' && self->state == SEEKING_OPEN) {
            resume_list(self);
            return at;
        }
        if (bytes[at] == '}')
            self->state = SEEKING_COMMA;
        else if (!rs_is_blank((char)bytes[at]))
            self->state = bytes[at] == ',' && self->state == SEEKING_COMMA ? SEEKING_OPEN : SEEKING_CLOSE;
    }
    return size;
}

static void feed(parser *self, const unsigned char *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        if (self->state != PARSING) {
            at += seek_event(self, bytes + at, size - at);
            continue;
        }
        if (yajl_parse(self->json, bytes + at, size - at) == yajl_status_ok)
            return;
        at += RS_CLAMP(yajl_get_bytes_consumed(self->json), 1, size - at);
        /* Tracers that write as they go leave a comma after the last event. */
        if (self->list_depth == self->depth && bytes[at - 1] == ']') {
            resume_list(self);
            yajl_parse(self->json, bytes + at - 1, 1);
        } else {
            rs_import_count(self->import, RS_PROBLEM_UNREADABLE_RECORDS);
            self->state = SEEKING_CLOSE;
        }
    }
}

bool rs_chrome_parse(rs_import *import, const char *path, const rs_chrome_listener *listener, rs_error *error)
{
    rs_inflow *inflow = rs_inflow_open(path, import->options->progress, error);
    if (!inflow)
        return false;
    parser self = {import, listener};
    restart(&self, "");
    unsigned char *bytes = RS_NEW(unsigned char, CHUNK_BYTES);
    unsigned char last = 0;
    for (size_t size; rs_import_goes_on(import) && (size = rs_inflow_read(inflow, bytes, CHUNK_BYTES)) > 0;) {
        feed(&self, bytes, size);
        while (size > 0 && rs_is_blank((char)bytes[size - 1]))
            size--;
        last = size > 0 ? bytes[size - 1] : last;
    }
    /* The format lets a bare array stay open. Damage that lasts to the end, as zeros after a crash do, is a cut. */
    if (self.state == PARSING ? self.depth > self.bare : last != '}' && last != ']')
        rs_importer_note_cut(import);
    yajl_free(self.json);
    free(bytes);
    for (size_t key = 0; key < RS_CHROME_KEYS; key++)
        RS_ARRAY_RELEASE(self.event.texts[key]);
    RS_ARRAY_RELEASE(self.event.numbers);
    return rs_importer_end_file(import, &inflow, error);
}
