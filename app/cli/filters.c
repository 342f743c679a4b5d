#include "app/cli/filters.h"

#include <string.h>

#include "app/cli/say.h"

const rs_option rs_filter_options[] = {
    {"filter", 0, "TERM",
     "keep only what passes every term. Ranks: 'rank=0-15', 'node=n01', 'member=comm1'\n"
     "Calls: 'region=MPI_*', 'region~^omp', 'group!=MPI', 'duration>=50us', 'calls<1000'\n"
     "Messages: 'tag=7,10-19', 'bytes<=4K', 'sender=0', 'receiver=1-3', 'peer=1-3'\n"
     "Collectives: 'collective=barrier'. Both: 'communicator=MPI_COMM_WORLD'"},
    {0},
};

bool rs_filters_read(const rs_arguments *arguments, const char *option, char text[RS_FILTER_SIZE], rs_error *error)
{
    for (size_t index = 0; index < arguments->given.count; index++) {
        const rs_argument *given = &arguments->given.items[index];
        if (strcmp(given->option->name, option) == 0 && !rs_terms_add(text, given->value, error))
            return false;
    }
    return true;
}

static rs_terms terms_of(const char *text)
{
    rs_terms terms = {0};
    rs_terms_parse(&terms, text, &(rs_error){0});
    return terms;
}

void rs_filters_say_unused(const char *text, const char *user, unsigned subjects)
{
    rs_terms terms = terms_of(text);
    for (size_t index = 0; index < terms.count; index++)
        if (!(terms.items[index].subject & subjects))
            rs_say("the filter '%s' does not apply to %s, and is ignored.", terms.items[index].text, user);
    rs_terms_release(&terms);
}

static bool is_about_communicators(rs_term_key key)
{
    return key == RS_TERM_MEMBER || key == RS_TERM_COMMUNICATOR;
}

static uint32_t count_of(const rs_study *study, rs_term_key key)
{
    const rs_summary *summary = rs_source_summary(study->source);
    if (is_about_communicators(key))
        return rs_source_communicator_count(study->source);
    return key == RS_TERM_NODE ? summary->rank_count : summary->region_count;
}

/* The name that the term's key is matched against, of a rank, a communicator or a region. Null for a region that is
 * never entered. */
static const char *name_of(const rs_study *study, rs_term_key key, uint32_t number)
{
    if (is_about_communicators(key))
        return rs_source_communicator(study->source, number).name;
    if (key == RS_TERM_NODE)
        return rs_source_location(study->source, rs_source_rank(study->source, number).first_location).node;
    rs_region region = rs_source_region(study->source, number);
    if (!region.visited && number >= RS_FIRST_NAMED_REGION)
        return NULL;
    return key == RS_TERM_REGION ? region.name : region.group;
}

/* `glob` is one of the term's, or null for its regular expression. */
static bool matches(const rs_term *term, const char *glob, const char *name)
{
    return glob ? rs_glob_matches(glob, name) : rs_term_keeps_name(term, name) != term->negated;
}

static void say_if_unmatched(const rs_study *study, const rs_term *term, const char *glob)
{
    bool numbered = is_about_communicators(term->key);
    rs_suggestion suggestion = {.typed = glob};
    for (uint32_t number = 0, count = count_of(study, term->key); number < count; number++) {
        const char *name = name_of(study, term->key, number);
        if (name && (matches(term, glob, name) || (numbered && matches(term, glob, rs_label_exact(number).text))))
            return;
        if (name && *name && glob)
            rs_suggestion_offer(&suggestion, name);
    }
    const char *key = rs_term_key_guide(numbered ? RS_TERM_COMMUNICATOR : term->key)->name;
    const char *pattern = glob ? glob : strchr(term->text, '~') + 1;
    if (suggestion.best)
        rs_say("no %s of %s matches '%s'. Did you mean '%s'?", key, study->path, pattern, suggestion.best);
    else
        rs_say("no %s of %s matches '%s'.%s", key, study->path, pattern,
               numbered ? " `rankscape reduce TRACE communicators` lists them." : "");
}

void rs_filters_say_unmatched(const rs_study *study, const char *text)
{
    rs_terms terms = terms_of(text);
    for (size_t index = 0; index < terms.count; index++) {
        const rs_term *term = &terms.items[index];
        if (term->key == RS_TERM_COLLECTIVE)
            continue;
        if (term->expression)
            say_if_unmatched(study, term, NULL);
        for (size_t glob = 0; glob < term->globs.count; glob++)
            say_if_unmatched(study, term, term->globs.items[glob]);
    }
    rs_terms_release(&terms);
}
