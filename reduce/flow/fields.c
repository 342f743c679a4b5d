#include "reduce/flow/fields.h"

#include <string.h>

#include "reduce/flow/operator.h"
#include "reduce/flow/operators/source.h"

static const char BLANKS[] = " \t\f\v";
static const char LINE_ENDS[] = "\r\n";

static const rs_option *find_option(const rs_option *const lists[2], const char *key)
{
    for (size_t list = 0; list < 2; list++)
        for (const rs_option *option = lists[list]; option && option->name; option++)
            if (strcmp(option->name, key) == 0)
                return option;
    return NULL;
}

rs_flow_fields rs_flow_fields_of(const rs_flow_node *node)
{
    const rs_module_call *source = rs_node_source(node);
    const rs_option *const lists[2] = {node->operation->options, source ? source->module->options : NULL};
    const rs_stanza *section = node->section;
    rs_flow_fields fields = {0};
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        const rs_option *option = find_option(lists, setting->key);
        bool is_prose = option && strcmp(option->value, "TEXT") == 0 && setting->value == setting->formula;
        RS_ARRAY_PUSH(fields,
                      (rs_flow_field){setting->key, is_prose ? setting->prose : setting->formula, setting, option});
    }
    if (node->operation->has_own_keys && !source)
        RS_ARRAY_PUSH(fields, (rs_flow_field){.value = ""});
    for (size_t list = 0; list < RS_COUNT(lists); list++)
        for (const rs_option *option = lists[list]; option && option->name; option++)
            if (!rs_stanza_find(section, option->name) || strstr(option->value, "..."))
                RS_ARRAY_PUSH(fields, (rs_flow_field){option->name, "", .option = option});
    return fields;
}

static const char *next_line(const char *text)
{
    text += strcspn(text, LINE_ENDS);
    return text + (strncmp(text, LINE_ENDS, 2) == 0 ? 2 : *text != '\0');
}

static const char *line_start(const char *text, unsigned line)
{
    for (; line > 1; line--)
        text = next_line(text);
    return text;
}

/* A part of the text. */
typedef struct stretch {
    const char *from;
    const char *to;
} stretch;

/* A value that goes on over several lines has more characters in the text than it has itself. */
static stretch find_value(const char *text, const rs_setting *setting, const char *value)
{
    const char *from = strpbrk(line_start(text, setting->place.line), "=:") + 1;
    stretch found = {from + strspn(from, BLANKS), from + strspn(from, BLANKS)};
    for (; *value; value++)
        if (!strchr(BLANKS, *value))
            found.to = strchr(found.to, *value) + 1;
    return found;
}

static char *replaced(const char *text, stretch old, const char *fresh)
{
    return rs_text_new("%.*s%s%s", (int)(old.from - text), text, fresh, old.to);
}

/* A comment on its line keeps the line. */
static char *without_setting(const char *text, const rs_flow_field *field)
{
    stretch old = {line_start(text, field->setting->place.line), find_value(text, field->setting, field->value).to};
    old.to += strspn(old.to, BLANKS);
    if (strchr(LINE_ENDS, *old.to))
        old.to = next_line(old.to);
    return replaced(text, old, "");
}

static char *with_setting(const char *text, const rs_stanza *section, const char *key, const char *value)
{
    const rs_setting *last = section->settings.count ? &section->settings.items[section->settings.count - 1] : NULL;
    const char *end = last ? find_value(text, last, last->formula).to : line_start(text, section->place.line);
    end += strcspn(end, LINE_ENDS);
    char *line =
        rs_text_new("%s%s%s%s", strstr(text, LINE_ENDS) ? LINE_ENDS : "\n", key ? key : "", key ? " = " : "", value);
    char *longer = replaced(text, (stretch){end, end}, line);
    free(line);
    return longer;
}

/* Turns "FILE:LINE: cause" into the cause, after the name of that line's node unless it is the edited one. */
static void reword(const rs_flow *flow, const rs_flow_node *edited, const char *text, rs_error *error)
{
    size_t length = strlen(flow->settings.file);
    if (strncmp(error->message, flow->settings.file, length) != 0 || error->message[length] != ':')
        return;
    char *cause;
    unsigned long line = strtoul(error->message + length + 1, &cause, 10);
    cause += strspn(cause, ": ");
    rs_settings settings = {0};
    rs_settings_parse(&settings, "", text, strlen(text), &(rs_error){0});
    const rs_stanza *section = &settings.sections.items[settings.sections.count - 1];
    while (section > settings.sections.items && section->place.line > line)
        section--;
    if (strcmp(section->name, edited->section->name) == 0)
        rs_error_set(error, RS_ERROR_FAILED, "%s", cause);
    else
        rs_error_set(error, RS_ERROR_FAILED, "that would break [%s]: %s", section->name, cause);
    rs_settings_release(&settings);
}

static bool check_value(const rs_flow_field *field, const char *value, rs_error *error)
{
    size_t length = strlen(value);
    while (length > 0 && strchr(BLANKS, value[length - 1]))
        length--;
    if (strpbrk(value, LINE_ENDS) || (length > 0 && value[length - 1] == '\\'))
        return rs_fail(error, "a value is one line, and does not end in a backslash");
    if (!field->key && *value && (!strchr(value, '=') || strchr("[#;", *value)))
        return rs_fail(error, "a new column is written NAME = FORMULA");
    return true;
}

char *rs_flow_edit(const rs_flow *flow, const rs_flow_node *node, const rs_flow_field *field, const char *value,
                   rs_error *error)
{
    const char *text = flow->settings.text;
    value += strspn(value, BLANKS);
    if (!check_value(field, value, error))
        return NULL;
    char *edited;
    if (strcmp(value, field->value) == 0)
        edited = rs_text_new("%s", text);
    else if (!field->setting)
        edited = with_setting(text, node->section, field->key, value);
    else if (!*value)
        edited = without_setting(text, field);
    else
        edited = replaced(text, find_value(text, field->setting, field->value), value);
    rs_flow *trial = rs_flow_parse((rs_flow_text){flow->settings.file, edited}, error);
    if (!trial) {
        reword(flow, node, edited, error);
        free(edited);
        return NULL;
    }
    rs_flow_destroy(&trial);
    return edited;
}
