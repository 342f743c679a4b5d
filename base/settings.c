/* From bytes to sections and keys. */
#include "base/settings.h"

#include <iconv.h>
#include <string.h>
#if RS_HAVE_INIH
#include <ini.h>
#endif

#include "base/assets.h"

enum {
    LARGEST_FILE_BYTES = RS_MIB,
    /* inih silently cuts lines at 200 bytes and headings at 49. */
    HEAD_BYTES = 160,
    LONGEST_HEADING_BYTES = 48,
};

static const char BLANKS[] = " \t\f\v";
static const char HARD_SPACE[] = "\u00A0";
static const char ENDING[] = ".ini";
static const char UTF8_MARK[] = "\xEF\xBB\xBF";

static char *trimmed(rs_arena *arena, const char *text, size_t length)
{
    for (; length > 0 && strchr(BLANKS, *text); length--)
        text++;
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    return rs_arena_text(arena, text, length);
}

/* Where the comment begins, or the text's end. */
static size_t comment_start(const char *text)
{
    size_t at = 0;
    for (; text[at]; at++) {
        const char *closing = strchr("\"'", text[at]) ? strchr(text + at + 1, text[at]) : NULL;
        bool opens = text[at] == ';' || (text[at] == '#' && strchr(BLANKS, text[at + 1]));
        if (closing)
            at = (size_t)(closing - text);
        else if (opens && at > 0 && strchr(BLANKS, text[at - 1]))
            break;
    }
    return at;
}

typedef struct line {
    rs_settings *settings;
    rs_file_line place;
    const char *text;
    const char *heading; /* what inih found */
    const char *key;
} line;

#if RS_HAVE_INIH
static int take_names(void *context, const char *heading, const char *key, const char *value)
{
    line *self = context;
    self->heading = trimmed(&self->settings->texts, heading, strlen(heading));
    self->key = trimmed(&self->settings->texts, key, strlen(key));
    return strlen(heading) <= LONGEST_HEADING_BYTES;
}

/* inih gets one line at a time, because it tells neither line numbers nor sections without keys, and takes an indented
 * key for more of the last value. A heading shows only through a key, so one is put after it. */
static bool find_names(line *self, rs_error *error)
{
    bool is_heading = *self->text == '[';
    char head[HEAD_BYTES + sizeof "\nkey="];
    snprintf(head, sizeof head, "%.*s%s", HEAD_BYTES, self->text, is_heading ? "\nkey=" : "");
    if (ini_parse_string(head, take_names, self) == 0 && self->key && *(is_heading ? self->heading : self->key))
        return true;
    if (is_heading)
        return rs_fail_at(error, self->place, "a heading is a name of 1 to %d bytes between [ and ], unlike '%.60s'",
                          LONGEST_HEADING_BYTES, self->text);
    return rs_fail_at(error, self->place,
                      "'%.60s' is neither `key = value` nor a [heading]. Begin a comment with #, and end a line "
                      "that goes on with a blank and \\",
                      self->text);
}
#else
static bool find_names(line *self, rs_error *error)
{
    return rs_fail(error, "cannot read %s: this build has no libinih. Install it, and build again", self->place.file);
}
#endif

static bool add_section(const line *self, rs_error *error)
{
    const char *rest = strchr(self->text, ']') + 1;
    rest += strspn(rest, BLANKS);
    if (!strchr(";#", *rest))
        return rs_fail_at(error, self->place, "'%.60s' follows the heading. Put it on a line of its own", rest);
    RS_ARRAY_PUSH(self->settings->sections, (rs_stanza){.place = self->place, .name = self->heading});
    return true;
}

/* The value comes from the line itself, of which inih saw only the head. */
static void add_setting(const line *self)
{
    rs_settings *settings = self->settings;
    const char *rest = strpbrk(self->text, "=:") + 1;
    rs_setting setting = {.place = self->place, .key = self->key};
    setting.formula = trimmed(&settings->texts, rest, comment_start(rest));
    size_t length = strlen(setting.formula);
    char quote = *setting.formula;
    bool quoted = (quote == '"' || quote == '\'') && strchr(setting.formula + 1, quote) == setting.formula + length - 1;
    setting.value = quoted ? rs_arena_text(&settings->texts, setting.formula + 1, length - 2) : setting.formula;
    setting.prose = quoted ? setting.value : trimmed(&settings->texts, rest, strlen(rest));
    RS_ARRAY_PUSH(settings->sections.items[settings->sections.count - 1].settings, setting);
}

static bool add_line(line *self, rs_error *error)
{
    if (!*self->text)
        return true;
    if (!find_names(self, error))
        return false;
    if (*self->text == '[')
        return add_section(self, error);
    add_setting(self);
    return true;
}

/* Copies the next line and those that continue it, without comment lines, and steps over them. */
static void join_lines(const char **next, unsigned *number, char *joined)
{
    for (bool goes_on = true; goes_on && **next; ++*number) {
        const char *start = *next + strspn(*next, BLANKS);
        size_t length = strcspn(start, "\r\n");
        *next = start + length + (strncmp(start + length, "\r\n", 2) == 0 ? 2 : start[length] != '\0');
        length = strchr(";#", *start) ? 0 : length;
        while (length > 0 && strchr(BLANKS, start[length - 1]))
            length--;
        goes_on = length > 1 && start[length - 1] == '\\' && strchr(BLANKS, start[length - 2]);
        joined = mempcpy(joined, start, length - goes_on);
    }
    *joined = '\0';
}

/* Text that was pasted from a page has them, and nobody can see them. */
static void replace_hard_spaces(char *text)
{
    char *end = text;
    while (*text) {
        bool is_hard = strncmp(text, HARD_SPACE, strlen(HARD_SPACE)) == 0;
        *end++ = *(is_hard ? " " : text);
        text += is_hard ? strlen(HARD_SPACE) : 1;
    }
    *end = '\0';
}

static bool decode(rs_settings *settings, const char *bytes, size_t size, rs_error *error)
{
    bool is_utf16 = size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
    size_t room = 2 * size;
    char *text = RS_ARENA_NEW(&settings->texts, char, room + 1);
    char *end = text;
    if (is_utf16) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter != -1) {
            iconv(converter, (char **)&bytes, &size, &end, &room);
            iconv_close(converter);
        }
        if (size > 0)
            return rs_fail(error, "%s begins as UTF-16, but cannot be read as such. Save it as UTF-8", settings->file);
    } else if (size > 0) {
        end = mempcpy(text, bytes, size);
    }
    if (text + strlen(text) != end)
        return rs_fail(error,
                       "%s holds zero bytes: it is no text, or UTF-32, or UTF-16 without a byte-order mark. "
                       "Save it as UTF-8",
                       settings->file);
    while (strncmp(text, UTF8_MARK, strlen(UTF8_MARK)) == 0)
        text += strlen(UTF8_MARK);
    replace_hard_spaces(text);
    settings->text = text;
    return true;
}

bool rs_settings_parse(rs_settings *settings, const char *file, const char *bytes, size_t size, rs_error *error)
{
    settings->file = rs_arena_text(&settings->texts, file, strlen(file));
    RS_ARRAY_PUSH(settings->sections, (rs_stanza){.place = {settings->file, 1}, .name = ""});
    if (!decode(settings, bytes, size, error))
        return false;
    char *joined = RS_NEW(char, strlen(settings->text) + 1);
    bool parsed = true;
    unsigned number = 1;
    for (const char *next = settings->text; parsed && *next;) {
        line present = {settings, {settings->file, number}, joined};
        join_lines(&next, &number, joined);
        parsed = add_line(&present, error);
    }
    free(joined);
    return parsed;
}

bool rs_settings_read(rs_settings *settings, const char *path, rs_error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return rs_fail_errno(error, "cannot open %s", path);
    char *bytes = RS_NEW(char, LARGEST_FILE_BYTES + 1);
    size_t size = fread(bytes, 1, LARGEST_FILE_BYTES + 1, stream);
    bool read = !ferror(stream) || rs_fail_errno(error, "cannot read %s", path);
    fclose(stream);
    if (read && size > LARGEST_FILE_BYTES)
        read = rs_fail(error, "%s is larger than %s, so it is hardly the INI file that was meant", path,
                       rs_label_bytes(LARGEST_FILE_BYTES).text);
    read = read && rs_settings_parse(settings, path, bytes, size, error);
    free(bytes);
    return read;
}

bool rs_settings_open(rs_settings *settings, const char *folder, const char *name, rs_error *error)
{
    const rs_asset *asset = rs_asset_find(rs_arena_format(&settings->texts, "%s/%s%s", folder, name, ENDING));
    return asset ? rs_settings_parse(settings, name, asset->bytes, asset->size, error)
                 : rs_settings_read(settings, name, error);
}

rs_label rs_settings_built_in(const char *folder, size_t index)
{
    rs_label name = {""};
    size_t length = strlen(folder);
    for (const rs_asset *asset = rs_assets; asset->name && !*name.text; asset++) {
        if (strncmp(asset->name, folder, length) != 0 || asset->name[length] != '/')
            continue;
        const char *file = asset->name + length + 1;
        const char *ending = strstr(file, ENDING);
        if (ending && index-- == 0)
            snprintf(name.text, sizeof name.text, "%.*s", (int)(ending - file), file);
    }
    return name;
}

void rs_settings_release(rs_settings *settings)
{
    for (size_t index = 0; index < settings->sections.count; index++)
        RS_ARRAY_RELEASE(settings->sections.items[index].settings);
    RS_ARRAY_RELEASE(settings->sections);
    rs_arena_release(&settings->texts);
    *settings = (rs_settings){0};
}
