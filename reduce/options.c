#include "reduce/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "reduce/ranges.h"

static const rs_option *find(const rs_option *known, const char *owner, const char *name, rs_error *error)
{
    rs_suggestion suggestion = {.typed = name};
    for (const rs_option *option = known; option && option->name; option++) {
        if (strcmp(option->name, name) == 0)
            return option;
        rs_suggestion_offer(&suggestion, option->name);
    }
    if (suggestion.best)
        rs_error_set(error, RS_ERROR_USAGE, "the module %s has no option --%s. Did you mean --%s?", owner, name,
                     suggestion.best);
    else
        rs_error_set(error, RS_ERROR_USAGE, "the module %s has no option --%s", owner, name);
    return NULL;
}

static bool is_count(const char *value)
{
    char *end;
    unsigned long count = strtoul(value, &end, 10);
    return *value >= '0' && *value <= '9' && !*end && count >= 1 && count <= RS_OPTION_COUNT_LIMIT;
}

static bool read_range(const char *value, rs_range *range)
{
    rs_ranges ranges = {0};
    bool single = rs_ranges_parse(&ranges, value) && ranges.count == 1 && ranges.items->step == 1;
    if (single)
        *range = *ranges.items;
    RS_ARRAY_RELEASE(ranges);
    return single;
}

bool rs_options_set(char options[RS_OPTIONS_SIZE], const rs_option *known, const char *owner, const char *name,
                    const char *value, rs_error *error)
{
    const rs_option *option = find(known, owner, name, error);
    if (!option)
        return false;
    if (!rs_option_allows(option, value))
        return rs_fail_usage(error, "the option '%s' of %s takes one of %s, not '%s'", name, owner, option->value,
                             value);
    if (strcmp(option->value, "N") == 0 && !is_count(value))
        return rs_fail_usage(error, "the option '%s' of %s takes a whole number from 1 to %s, not '%s'", name, owner,
                             rs_label_count(RS_OPTION_COUNT_LIMIT).text, value);
    if (strcmp(option->value, "FIRST-LAST") == 0 && !read_range(value, &(rs_range){0}))
        return rs_fail_usage(error, "the option '%s' of %s takes a rank or a range such as 0-63, not '%s'", name, owner,
                             value);
    size_t length = strlen(options);
    if (strchr(value, '\n') || length + strlen(name) + strlen(value) + sizeof "=\n" > RS_OPTIONS_SIZE)
        return rs_fail_usage(error, "the option '%s' of %s takes one short line", name, owner);
    snprintf(options + length, RS_OPTIONS_SIZE - length, "%s=%s\n", name, value);
    return true;
}

bool rs_options_put(char options[RS_OPTIONS_SIZE], const char *name, const char *value)
{
    char changed[RS_OPTIONS_SIZE] = "";
    size_t used = 0;
    size_t name_length = strlen(name);
    for (const char *line = options; *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (strncmp(line, name, name_length) != 0 || line[name_length] != '=') {
            memcpy(changed + used, line, length);
            used += length;
        }
        line += length;
    }
    size_t room = sizeof changed - used;
    if (strchr(value, '\n') || (*value && (size_t)snprintf(changed + used, room, "%s=%s\n", name, value) >= room))
        return false;
    memcpy(options, changed, sizeof changed);
    return true;
}

rs_option_value rs_option_text(const char *options, const char *name)
{
    rs_option_value value = {""};
    size_t name_length = strlen(name);
    for (const char *line = options; *line;) {
        size_t length = strcspn(line, "\n");
        if (strncmp(line, name, name_length) == 0 && line[name_length] == '=')
            snprintf(value.text, sizeof value.text, "%.*s", (int)(length - name_length - 1), line + name_length + 1);
        line += length + (line[length] == '\n');
    }
    return value;
}

bool rs_option_is(const char *options, const char *name, const char *word)
{
    return strcmp(rs_option_text(options, name).text, word) == 0;
}

uint32_t rs_option_count(const char *options, const char *name, uint32_t otherwise)
{
    rs_option_value value = rs_option_text(options, name);
    return is_count(value.text) ? (uint32_t)strtoul(value.text, NULL, 10) : otherwise;
}

rs_rank_range rs_option_ranks(const char *options, const char *name, uint32_t rank_count)
{
    rs_range range;
    if (!read_range(rs_option_text(options, name).text, &range))
        return (rs_rank_range){0, rank_count};
    return (rs_rank_range){(uint32_t)RS_MIN(range.first, rank_count),
                           range.last < rank_count ? (uint32_t)range.last + 1 : rank_count};
}
