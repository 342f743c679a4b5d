#include "reduce/terms.h"

#include <fnmatch.h>
#include <string.h>

#include "base/duration.h"
#include "base/text.h"
#include "reduce/expression.h"
#include "trace/model.h"

/* `relation` is the signs between the key and the value. False if they or the value do not suit the key. */
typedef bool value_reader(rs_term *term, const char *relation, const char *value);

static bool is_equality(const char *relation)
{
    return strcmp(relation, "=") == 0 || strcmp(relation, "!=") == 0;
}

static char *trimmed(const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return rs_text_new("%.*s", (int)length, text);
}

/* A comma within brackets belongs to the name, as in C++ signatures. */
static size_t glob_length(const char *list)
{
    size_t length = 0;
    for (int open = 0; list[length] && (list[length] != ',' || open > 0); length++) {
        if (list[length] == '\\' && list[length + 1])
            length++;
        else
            open += (strchr("(<[", list[length]) != NULL) - (open > 0 && strchr(")>]", list[length]));
    }
    return length;
}

static bool read_expression(rs_term *term, const char *value)
{
    regex_t *expression = RS_NEW(regex_t, 1);
    if (regcomp(expression, value, REG_EXTENDED | REG_NOSUB) == 0)
        term->expression = expression;
    else
        free(expression);
    return term->expression != NULL;
}

static bool read_names(rs_term *term, const char *relation, const char *value)
{
    if (strcmp(relation + term->negated, "~") == 0)
        return read_expression(term, value);
    while (*value) {
        size_t length = glob_length(value);
        RS_ARRAY_PUSH(term->globs, trimmed(value, length));
        value += length + (value[length] == ',');
    }
    return is_equality(relation);
}

static bool read_numbers(rs_term *term, const char *relation, const char *value)
{
    return is_equality(relation) && rs_ranges_parse(&term->numbers, value);
}

/* "Less" is kept as "not at least", which needs no empty range for "<0". */
static bool set_bound(rs_term *term, const char *relation, uint64_t bound)
{
    if (is_equality(relation)) {
        RS_ARRAY_PUSH(term->numbers, (rs_range){bound, bound, 1});
        return true;
    }
    bool or_equal = strcmp(relation + 1, "=") == 0;
    term->negated = *relation == '<';
    RS_ARRAY_PUSH(term->numbers, (rs_range){bound + (or_equal == term->negated), UINT64_MAX, 1});
    return (*relation == '<' || *relation == '>') && (or_equal || !relation[1]);
}

static bool read_duration(rs_term *term, const char *relation, const char *value)
{
    rs_time length;
    return rs_duration_parse(value, RS_TIME_LIMIT, &length) && set_bound(term, relation, (uint64_t)length);
}

static bool read_size(rs_term *term, const char *relation, const char *value)
{
    char *unit;
    uint64_t bytes = strtoull(value, &unit, 10);
    bool plain = !*unit || strcmp(unit, "B") == 0;
    bool read = plain || (strpbrk(unit, "kKmMgGtT") && rs_text_read_size(value, &bytes));
    return read && *value >= '0' && *value <= '9' && set_bound(term, relation, RS_MIN(bytes, INT64_MAX));
}

static bool read_count(rs_term *term, const char *relation, const char *value)
{
    if (is_equality(relation))
        return read_numbers(term, relation, value);
    char *end;
    uint64_t count = strtoull(value, &end, 10);
    return !*end && *value >= '0' && *value <= '9' && set_bound(term, relation, RS_MIN(count, INT64_MAX));
}

static bool names_a_kind(const char *glob)
{
    for (rs_collective_kind kind = RS_COLLECTIVE_BARRIER; kind <= RS_COLLECTIVE_NEIGHBOURS; kind++)
        if (rs_collective_kind_name(kind) && rs_glob_matches(glob, rs_collective_kind_name(kind)))
            return true;
    return false;
}

static bool read_kinds(rs_term *term, const char *relation, const char *value)
{
    bool read = read_names(term, relation, value);
    for (size_t glob = 0; read && glob < term->globs.count; glob++)
        read = names_a_kind(term->globs.items[glob]);
    return read;
}

static const struct {
    value_reader *read;
    rs_term_guide guide;
} keys[RS_TERM_KEYS] = {
    [RS_TERM_RANK] = {read_count, {"rank", RS_FILTER_RANKS, "rank=0-15,32", "rank<64"}},
    [RS_TERM_NODE] = {read_names, {"node", RS_FILTER_RANKS, "node=n01,n1*", "node!=login"}},
    [RS_TERM_MEMBER] = {read_names, {"member", RS_FILTER_RANKS, "member=comm1", "by its number, member=1"}},
    [RS_TERM_REGION] = {read_names,
                        {"region", RS_FILTER_REGIONS, "region=solve,MPI_*",
                         "with a regular expression as in region~^MPI_I?send"}},
    [RS_TERM_GROUP] = {read_names, {"group", RS_FILTER_REGIONS, "group=MPI", "group!=MPI"}},
    [RS_TERM_DURATION] = {read_duration, {"duration", RS_FILTER_DURATIONS, "duration>=50us", "duration<=1.5s"}},
    [RS_TERM_CALLS] = {read_count, {"calls", RS_FILTER_REGIONS, "calls<1000", "calls>=10"}},
    [RS_TERM_TAG] = {read_count, {"tag", RS_FILTER_MESSAGES, "tag=7,10-19", "tag!=0"}},
    [RS_TERM_BYTES] = {read_size, {"bytes", RS_FILTER_MESSAGES, "bytes>=4K", "bytes<=100"}},
    [RS_TERM_SENDER] = {read_count, {"sender", RS_FILTER_MESSAGES, "sender=0", "sender!=0-15,32"}},
    [RS_TERM_RECEIVER] = {read_count, {"receiver", RS_FILTER_MESSAGES, "receiver=1-3", "receiver!=0"}},
    [RS_TERM_PEER] = {read_count, {"peer", RS_FILTER_MESSAGES, "peer=0-15,32", "peer!=0"}},
    [RS_TERM_COMMUNICATOR] = {read_names,
                              {"communicator", RS_FILTER_MESSAGES | RS_FILTER_COLLECTIVES, "communicator=comm1",
                               "communicator!=MPI_COMM_WORLD"}},
    [RS_TERM_COLLECTIVE] = {read_kinds,
                            {"collective", RS_FILTER_COLLECTIVES, "collective=barrier",
                             "with all-to-all, one-to-all, all-to-one, scan or neighbours"}},
};

const rs_term_guide *rs_term_key_guide(rs_term_key key)
{
    return &keys[key].guide;
}

bool rs_term_key_takes_names(rs_term_key key)
{
    return keys[key].read == read_names || keys[key].read == read_kinds;
}

const char *rs_terms_next(const char *term)
{
    term += strcspn(term, "\n");
    return term + (*term == '\n');
}

unsigned rs_terms_keys(const char *text)
{
    unsigned found = 0;
    for (; *(text += strspn(text, " \n")); text = rs_terms_next(text)) {
        size_t length = strcspn(text, " =!~<>\n");
        for (rs_term_key key = 0; key < RS_TERM_KEYS; key++)
            if (strlen(keys[key].guide.name) == length && memcmp(keys[key].guide.name, text, length) == 0)
                found |= 1U << key;
    }
    return found;
}

unsigned rs_terms_subjects(const char *text)
{
    unsigned found = rs_terms_keys(text);
    unsigned subjects = 0;
    for (rs_term_key key = 0; key < RS_TERM_KEYS; key++)
        subjects |= found & 1U << key ? keys[key].guide.subject : 0;
    return subjects;
}

rs_terms_line rs_terms_on_a_line(const char *text)
{
    rs_terms_line line = {""};
    for (size_t used = 0; *text && used < sizeof line.text;) {
        int length = (int)strcspn(text, "\n");
        used += (size_t)snprintf(line.text + used, sizeof line.text - used, "%s%.*s", used ? ", " : "", length, text);
        text += length + (text[length] == '\n');
    }
    return line;
}

static bool read_key(rs_term *term, const char *name, rs_error *error)
{
    rs_suggestion suggestion = {.typed = name};
    for (rs_term_key key = 0; key < RS_COUNT(keys); key++) {
        if (strcmp(keys[key].guide.name, name) == 0) {
            term->key = key;
            term->subject = keys[key].guide.subject;
            return true;
        }
        rs_suggestion_offer(&suggestion, keys[key].guide.name);
    }
    if (suggestion.best)
        return rs_fail_usage(error, "the filter '%s' has no known key. Did you mean '%s'?", term->text,
                             suggestion.best);
    char known[RS_FILTER_SIZE] = "";
    for (rs_term_key key = 0; key < RS_COUNT(keys); key++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", key ? ", " : "", keys[key].guide.name);
    return rs_fail_usage(error, "the filter '%s' must begin with one of %s, as in region=MPI_*", term->text, known);
}

/* The longest sign that fits, so that a value may itself begin with one: "region=~Matrix", "region=!$omp*". */
static size_t relation_length(const char *text)
{
    if (!*text)
        return 0;
    return (strchr("!<>", text[0]) && text[1] == '=') || (text[0] == '!' && text[1] == '~') ? 2 : 1;
}

static bool read_term(rs_term *term, rs_error *error)
{
    size_t key_length = strcspn(term->text, "=!~<>");
    size_t signs = relation_length(term->text + key_length);
    const char *rest = term->text + key_length + signs;
    char *key = trimmed(term->text, key_length);
    char *relation = trimmed(term->text + key_length, signs);
    char *value = trimmed(rest, strlen(rest));
    term->negated = *relation == '!';
    bool read = read_key(term, key, error);
    const rs_term_guide *guide = &keys[term->key].guide;
    const char *excess = read && strchr(relation, '~') ? rs_expression_excess(value) : NULL;
    if (excess)
        read = rs_fail_usage(error, "cannot use the filter '%s'. %s", term->text, excess);
    if (read && (!*value || *value == '=' || !keys[term->key].read(term, relation, value)))
        read =
            rs_fail_usage(error, "cannot read the filter '%s'. Write it like %s, or %s%s", term->text, guide->example,
                          guide->examples, signs ? "" : ", in quotes so that the shell leaves it whole");
    free(key);
    free(relation);
    free(value);
    return read;
}

bool rs_terms_parse(rs_terms *terms, const char *text, rs_error *error)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        RS_ARRAY_PUSH(*terms, (rs_term){.text = trimmed(text, length)});
        if (!read_term(&terms->items[terms->count - 1], error))
            return false;
        text += length + (text[length] == '\n');
    }
    return true;
}

void rs_terms_release(rs_terms *terms)
{
    for (size_t index = 0; index < terms->count; index++) {
        rs_term *term = &terms->items[index];
        for (size_t glob = 0; glob < term->globs.count; glob++)
            free(term->globs.items[glob]);
        if (term->expression)
            regfree(term->expression);
        free(term->expression);
        free(term->text);
        RS_ARRAY_RELEASE(term->globs);
        RS_ARRAY_RELEASE(term->numbers);
    }
    RS_ARRAY_RELEASE(*terms);
}

bool rs_terms_add(char text[RS_FILTER_SIZE], const char *term, rs_error *error)
{
    size_t length = strlen(text);
    if (!*term || strchr(term, '\n'))
        return rs_fail_usage(error, "a filter's term is one line, such as region=MPI_*");
    if (length + strlen(term) + sizeof "\n" > RS_FILTER_SIZE)
        return rs_fail_usage(error, "the filter is longer than %d bytes. Shorten it with globs such as MPI_*",
                             RS_FILTER_SIZE);
    rs_terms terms = {0};
    bool sound = rs_terms_parse(&terms, term, error);
    rs_terms_release(&terms);
    if (sound)
        snprintf(text + length, RS_FILTER_SIZE - length, "%s\n", term);
    return sound;
}

bool rs_terms_replace(char text[RS_FILTER_SIZE], size_t offset, const char *term, rs_error *error)
{
    char changed[RS_FILTER_SIZE];
    const char *rest = rs_terms_next(text + offset);
    /* The rest counts toward the length that is checked. */
    snprintf(changed, sizeof changed, "%.*s%s", (int)offset, text, rest);
    if (*term && !rs_terms_add(changed, term, error))
        return false;
    snprintf(changed, sizeof changed, "%.*s%s%s%s", (int)offset, text, term, *term ? "\n" : "", rest);
    memcpy(text, changed, strlen(changed) + 1);
    return true;
}

bool rs_glob_of_name(char *glob, size_t size, const char *name)
{
    size_t length = 0;
    for (; *name && length + sizeof "\\x" <= size; name++) {
        if (strchr("\\*?[],()<>=", *name))
            glob[length++] = '\\';
        glob[length++] = *name;
    }
    glob[length] = '\0';
    return !*name;
}

bool rs_terms_add_name(char text[RS_FILTER_SIZE], const char *key, const char *name)
{
    char term[RS_FILTER_SIZE];
    size_t length = (size_t)snprintf(term, sizeof term, "%s=", key);
    return rs_glob_of_name(term + length, sizeof term - length, name) && rs_terms_add(text, term, &(rs_error){0});
}

bool rs_glob_matches(const char *glob, const char *name)
{
    return strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0;
}

bool rs_term_keeps_name(const rs_term *term, const char *name)
{
    bool matches = term->expression && regexec(term->expression, name, 0, NULL, 0) == 0;
    for (size_t glob = 0; !matches && glob < term->globs.count; glob++)
        matches = rs_glob_matches(term->globs.items[glob], name);
    return matches != term->negated;
}

bool rs_term_keeps_number(const rs_term *term, int64_t number)
{
    return (number >= 0 && rs_ranges_hold(&term->numbers, (uint64_t)number)) != term->negated;
}
