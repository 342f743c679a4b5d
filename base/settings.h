/* The one reader of our INI files: pipelines, sound maps, machines, tours, lessons and settings.
 *
 * A file is UTF-8, or UTF-16 with a byte-order mark, with lines of any length and any system's line ends. Blanks around
 * a line mean nothing. A line is a `[section]`, a `key = value`, or a comment that begins with `;` or `#`. One that
 * ends in a blank and a backslash goes on in the next. Every failure reads "FILE:LINE: cause". */
#pragma once

#include "base/memory.h"
#include "base/option.h"
#include "base/text.h"

typedef struct rs_file_line {
    const char *file;
    unsigned line; /* from 1; 0 for the file as a whole */
} rs_file_line;

/* Outside quotes, a `;` after a blank and a `#` between blanks begin a comment. */
typedef struct rs_setting {
    rs_file_line place;
    const char *key;
    const char *value;   /* without the comment, and without quotes around the whole of it */
    const char *formula; /* without the comment, for a language that has quotes of its own */
    const char *prose; /* for titles and captions, in which `;` and `#` are text unless they follow the closing quote */
} rs_setting;

typedef struct rs_stanza {
    rs_file_line place;
    const char *name;
    RS_ARRAY(rs_setting) settings; /* in the file's order, repeated keys included */
} rs_stanza;

typedef struct rs_settings {
    const char *file;             /* as messages name it */
    const char *text;             /* all of it in UTF-8, from which rs_settings_parse gives the same again */
    RS_ARRAY(rs_stanza) sections; /* in order. The first, named "", holds what stands before any heading */
    rs_arena texts;
} rs_settings;

/* These fill a zero struct, which must be released even if they fail. */
bool rs_settings_parse(rs_settings *settings, const char *file, const char *bytes, size_t size, rs_error *error);
bool rs_settings_read(rs_settings *settings, const char *path, rs_error *error);

/* Reads the asset FOLDER/NAME.ini if there is one, and otherwise the file of that name. */
bool rs_settings_open(rs_settings *settings, const char *folder, const char *name, rs_error *error);
void rs_settings_release(rs_settings *settings);

/* The names that rs_settings_open finds built in. Empty after the last. */
rs_label rs_settings_built_in(const char *folder, size_t index);

/* Reads `version` above the first section, which is 1 if absent, and refuses one after `newest`. `kind` is what the
 * file is: "pipeline". Call it before any other check, since a newer file may break them all. `version` may be null. */
bool rs_settings_version(const rs_settings *settings, const char *kind, unsigned newest, unsigned *version,
                         rs_error *error);

/* Null if the key is absent. */
const rs_setting *rs_stanza_find(const rs_stanza *section, const char *key);

/* Fails, with null, if the key is absent or has no value. */
const rs_setting *rs_stanza_need(const rs_stanza *section, const char *key, rs_error *error);

/* Fails on a key that is not in `known`, unless that is null, and on one that is given twice, unless its value is
 * declared with dots, as "TERM...". */
bool rs_stanza_check(const rs_stanza *section, const rs_option *known, rs_error *error);

/* These leave the result as it is when the key is absent. `words` is "sum|mean|max", and the result counts from 0. */
bool rs_stanza_number(const rs_stanza *section, const char *key, double lowest, double highest, double *number,
                      rs_error *error);
bool rs_stanza_count(const rs_stanza *section, const char *key, uint64_t lowest, uint64_t highest, uint64_t *count,
                     rs_error *error);
bool rs_stanza_word(const rs_stanza *section, const char *key, const char *words, unsigned *index, rs_error *error);

/* strtod with a decimal point, whatever the locale. */
double rs_settings_decimal(const char *text, char **end);

/* Looks for a word among others, and keeps what a message needs if it is none of them. Start with
 * {.nearest.typed = word}. */
typedef struct rs_choice {
    rs_suggestion nearest;
    char suggested[80];
    char offered[400];
} rs_choice;

/* True if the candidate is the word. */
bool rs_choice_offer(rs_choice *choice, const char *candidate);

/* With a choice, the message ends in the nearest candidate, or in all of them. */
void rs_error_set_at(rs_error *error, rs_file_line place, const rs_choice *choice, const char *format, ...)
    RS_PRINTF(4);

#define rs_fail_at(error, place, ...) (rs_error_set_at(error, place, NULL, __VA_ARGS__), rs_failed())
#define rs_fail_choice(error, place, choice, ...) (rs_error_set_at(error, place, choice, __VA_ARGS__), rs_failed())

/* Puts the place before the message of a failure that knew none, which is then no wrong usage. Returns false. */
bool rs_error_locate(rs_error *error, rs_file_line place);
