#include "app/panels/filter_form.h"

#include <string.h>

static const char *const DURATIONS[] = {"100ns", "1us", "10us", "100us", "1ms", "10ms", "100ms", "1s", "10s", NULL};
static const char *const COUNTS[] = {"1", "10", "100", "1000", "10000", "100000", "1000000", NULL};
static const char *const SIZES[] = {"8B", "64B", "1KiB", "4KiB", "32KiB", "256KiB", "1MiB", "16MiB", NULL};

static const char RANKS_PROMPT[] = "Type ranks, such as 0-15,32,64-127:2";
static const char NAMES_PROMPT[] = "Type part of a name, or a pattern with *";

const rs_filter_topic rs_filter_topics[RS_FILTER_TOPICS] = {
    {"Ranks", "Number", RS_TERM_RANK, "Which ranks?", RANKS_PROMPT},
    {NULL, "Node", RS_TERM_NODE, "The ranks on which nodes?", NAMES_PROMPT},
    {NULL, "Communicator", RS_TERM_MEMBER, "The members of which communicators?", NAMES_PROMPT},
    {"Calls", "Name", RS_TERM_REGION, "Calls of which regions?", NAMES_PROMPT},
    {NULL, "Group", RS_TERM_GROUP, "Calls of which groups?", NAMES_PROMPT},
    {NULL, "Duration", RS_TERM_DURATION, "Calls of what length?", "Type a time, such as 50us", DURATIONS},
    {NULL, "Call count", RS_TERM_CALLS, "Regions called how often in the whole run?", "Type a number", COUNTS},
    {"Messages", "Tag", RS_TERM_TAG, "Messages with which tags?", "Type tags, such as 7,10-19"},
    {NULL, "Size", RS_TERM_BYTES, "Messages of what size?", "Type a size, such as 100 or 4K", SIZES},
    {NULL, "Sender", RS_TERM_SENDER, "Messages from which ranks?", RANKS_PROMPT},
    {NULL, "Receiver", RS_TERM_RECEIVER, "Messages to which ranks?", RANKS_PROMPT},
    {NULL, "Communicator", RS_TERM_COMMUNICATOR, "Messages and collectives on which communicators?", NAMES_PROMPT},
    {"Collectives", "Kind", RS_TERM_COLLECTIVE, "Which kinds of collective?", NAMES_PROMPT},
};

const char *rs_filter_sense_title(const rs_filter_topic *topic, size_t sense)
{
    static const char *const of_lists[RS_FILTER_SENSES] = {"Only these", "All but these"};
    static const char *const of_bounds[RS_FILTER_SENSES] = {"At least", "At most"};
    return (topic->bounds ? of_bounds : of_lists)[sense];
}

/* A term in two parts. */
typedef struct wording {
    rs_label stem; /* "region!=" */
    char value[RS_FILTER_SIZE];
    bool lists; /* the stem's term may hold other values too */
} wording;

static wording wording_of(const rs_filter_form *form, size_t sense, const rs_filter_offer *offer)
{
    const rs_filter_topic *topic = &rs_filter_topics[form->topic];
    const char *relation = topic->bounds ? (sense ? "<=" : ">=") : (sense ? "!=" : "=");
    if (offer->kind == RS_FILTER_OFFER_EXPRESSION)
        relation = sense ? "!~" : "~";
    wording words = {.lists = !topic->bounds && offer->kind <= RS_FILTER_OFFER_VALUE};
    /* A number may be typed with a relation of its own. */
    bool is_number = offer->kind == RS_FILTER_OFFER_VALUE && !rs_term_key_takes_names(topic->key);
    const char *value = offer->value;
    rs_label typed;
    size_t length = is_number ? strspn(value, "<>=!") : 0;
    if (length > 0) {
        snprintf(typed.text, sizeof typed.text, "%.*s", (int)length, value);
        relation = typed.text;
        words.lists = words.lists && !strpbrk(relation, "<>");
        value += length + strspn(value + length, " ");
    }
    if (offer->kind != RS_FILTER_OFFER_TERM)
        snprintf(words.stem.text, sizeof words.stem.text, "%s%.8s", rs_term_key_guide(topic->key)->name, relation);
    if (offer->kind == RS_FILTER_OFFER_NAME)
        rs_glob_of_name(words.value, sizeof words.value, offer->value);
    else
        snprintf(words.value, sizeof words.value, "%s", value);
    return words;
}

/* Where a term has the value, or null. */
static const char *find_value(const char *term, const wording *words)
{
    size_t stem = strlen(words->stem.text);
    size_t length = strlen(words->value);
    if (strncmp(term, words->stem.text, stem) != 0)
        return NULL;
    for (const char *piece = term + stem;; piece++) {
        if (strncmp(piece, words->value, length) == 0 && strchr(words->lists ? ",\n" : "\n", piece[length]))
            return piece;
        while (!strchr(",\n", *piece))
            piece += piece[0] == '\\' && !strchr("\n", piece[1]) ? 2 : 1;
        if (*piece != ',' || !words->lists)
            return NULL;
    }
}

/* The term that has the value, or else the first with its stem, or else the filter's end. */
static const char *find_term(const char *filter, const wording *words)
{
    const char *found = strchr(filter, '\0');
    for (const char *term = filter; *term; term = rs_terms_next(term)) {
        if (find_value(term, words))
            return term;
        if (!*found && *words->stem.text && strncmp(term, words->stem.text, strlen(words->stem.text)) == 0)
            found = term;
    }
    return found;
}

static bool is_written(const char *filter, const wording *words)
{
    const char *term = find_term(filter, words);
    return *term && find_value(term, words);
}

/* Whether a term of the topic in that sense means the name, if only by a pattern. */
static bool is_matched(const rs_filter_form *form, const rs_filter_offer *offer, size_t sense, const char *filter)
{
    rs_term_key key = rs_filter_topics[form->topic].key;
    if (offer->kind != RS_FILTER_OFFER_NAME || !(rs_terms_keys(filter) & 1U << key))
        return false;
    rs_terms terms = {0};
    bool matched = false;
    bool sound = rs_terms_parse(&terms, filter, &(rs_error){0});
    for (size_t index = 0; sound && index < terms.count; index++) {
        const rs_term *term = &terms.items[index];
        matched = matched || (term->key == key && term->negated == (sense == 1) &&
                              rs_term_keeps_name(term, offer->value) != term->negated);
    }
    rs_terms_release(&terms);
    return matched;
}

bool rs_filter_form_holds(const rs_filter_form *form, size_t row, const char *filter)
{
    const rs_filter_offer *offer = &form->rows.items[row];
    wording words = wording_of(form, form->sense, offer);
    return is_written(filter, &words) ||
           (is_matched(form, offer, form->sense, filter) && (form->sense || !is_matched(form, offer, 1, filter)));
}

/* The term with the value switched; empty if nothing is left of it. Release with free(). */
static char *switched(const char *term, const wording *words)
{
    int length = (int)strcspn(term, "\n");
    const char *held = *term ? find_value(term, words) : NULL;
    if (!held)
        return *term && words->lists ? rs_text_new("%.*s,%s", length, term, words->value)
                                     : rs_text_new("%s%s", words->stem.text, words->value);
    int before = (int)(held - term);
    int after = before + (int)strlen(words->value);
    if (after < length)
        return rs_text_new("%.*s%.*s", before, term, length - after - 1, term + after + 1);
    return rs_text_new("%.*s", (size_t)before > strlen(words->stem.text) ? before - 1 : 0, term);
}

static void clear_text(rs_filter_form *form)
{
    *form->text = '\0';
    form->clearings++;
    rs_filter_form_list(form);
}

void rs_filter_form_take(rs_filter_form *form, size_t row, char filter[RS_FILTER_SIZE])
{
    const rs_filter_offer *offer = &form->rows.items[row];
    wording words = wording_of(form, form->sense, offer);
    if (!is_written(filter, &words) && is_matched(form, offer, form->sense, filter)) {
        if (form->sense) {
            rs_error_set(&form->failure, RS_ERROR_USAGE, "A pattern leaves this name out. Remove its term below.");
            return;
        }
        words = wording_of(form, 1, offer);
    }
    const char *old = find_term(filter, &words);
    char *term = switched(old, &words);
    form->failure = (rs_error){0};
    form->highlighted = row;
    bool taken = rs_terms_replace(filter, (size_t)(old - filter), term, &form->failure);
    free(term);
    if (taken && *form->text && offer->kind != RS_FILTER_OFFER_NAME)
        clear_text(form);
}

/* A pattern is offered only if it matches something, with the number of those. */
static void offer_pattern(rs_filter_form *form, rs_filter_offer offer)
{
    wording words = wording_of(form, form->sense, &offer);
    rs_terms terms = {0};
    size_t matches = 0;
    if (rs_terms_parse(&terms, rs_arena_format(&form->row_texts, "%s%s", words.stem.text, words.value), &(rs_error){0}))
        for (size_t index = 0; index < form->offers.count; index++)
            matches += rs_term_keeps_name(terms.items, form->offers.items[index].value) != terms.items->negated;
    rs_terms_release(&terms);
    offer.remark = rs_arena_format(&form->row_texts, "%s name%s", rs_label_count(matches).text, rs_plural(matches));
    if (matches > 0)
        RS_ARRAY_PUSH(form->rows, offer);
}

static void offer_patterns(rs_filter_form *form)
{
    rs_arena *texts = &form->row_texts;
    const char *text = form->text;
    if (strpbrk(text, "*?[,"))
        offer_pattern(form,
                      (rs_filter_offer){RS_FILTER_OFFER_VALUE, text, rs_arena_format(texts, "All like “%s”", text)});
    if (strpbrk(text, "^$|+") || strstr(text, ".*"))
        offer_pattern(form, (rs_filter_offer){RS_FILTER_OFFER_EXPRESSION, text,
                                              rs_arena_format(texts, "Regular expression “%s”", text)});
    if (form->rows.count == 0)
        offer_pattern(form, (rs_filter_offer){RS_FILTER_OFFER_VALUE, rs_arena_format(texts, "*%s*", text),
                                              rs_arena_format(texts, "All that contain “%s”", text)});
}

static void list_matching_names(rs_filter_form *form)
{
    offer_patterns(form);
    for (size_t index = 0; index < form->offers.count; index++) {
        rs_filter_offer offer = form->offers.items[index];
        if (strcmp(offer.value, form->text) == 0)
            form->highlighted = form->rows.count;
        if (strcasestr(offer.value, form->text) || rs_glob_matches(form->text, offer.value))
            RS_ARRAY_PUSH(form->rows, offer);
    }
}

void rs_filter_form_list(rs_filter_form *form)
{
    const char *text = form->text;
    form->rows.count = form->first_shown = 0;
    form->highlighted = *text ? 0 : SIZE_MAX;
    form->failure = (rs_error){0};
    rs_arena_release(&form->row_texts);
    if (!*text) {
        for (size_t index = 0; index < form->offers.count; index++)
            RS_ARRAY_PUSH(form->rows, form->offers.items[index]);
    } else if (rs_terms_subjects(text) && strpbrk(text, "=~<>")) {
        RS_ARRAY_PUSH(form->rows, (rs_filter_offer){RS_FILTER_OFFER_TERM, text, text, "As for --filter"});
    } else if (rs_term_key_takes_names(rs_filter_topics[form->topic].key)) {
        list_matching_names(form);
    } else {
        RS_ARRAY_PUSH(form->rows, (rs_filter_offer){RS_FILTER_OFFER_VALUE, text, text, "As typed"});
    }
}

void rs_filter_form_open(rs_filter_form *form, size_t topic, const rs_view *view)
{
    form->open = true;
    form->topic = topic;
    form->sense = 0;
    rs_filter_offers_gather(form, view);
    clear_text(form);
    /* A topic that the filter has in the second sense alone opens in that. */
    const rs_filter_offer blank = {RS_FILTER_OFFER_VALUE, ""};
    wording first = wording_of(form, 0, &blank);
    wording second = wording_of(form, 1, &blank);
    form->sense = *find_term(view->filter, &second) && !*find_term(view->filter, &first);
}

void rs_filter_form_release(rs_filter_form *form)
{
    RS_ARRAY_RELEASE(form->rows);
    RS_ARRAY_RELEASE(form->offers);
    rs_arena_release(&form->offer_texts);
    rs_arena_release(&form->row_texts);
}
