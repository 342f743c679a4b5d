#include "trace/facts.h"

#include <stdio.h>
#include <string.h>

#include "trace/import/lines.h"

/* They are stored in users' files, and never change. */
static const struct {
    uint32_t flag;
    const char *word;
} lacks[] = {
    {RS_LACKS_SIZES, "no-sizes"},     {RS_LACKS_TAGS, "no-tags"},         {RS_LACKS_POSTINGS, "no-postings"},
    {RS_LACKS_MEMBERS, "no-members"}, {RS_LACKS_ROOTS, "no-roots"},       {RS_LACKS_COLLECTIVES, "no-collectives"},
    {RS_LACKS_THREADS, "no-threads"}, {RS_LACKS_MESSAGES, "no-messages"},
};

rs_fact_words rs_facts_write(const rs_run_facts *facts)
{
    rs_fact_words words;
    int length = snprintf(words.text, sizeof words.text, "%s", facts->simulated ? "simulated" : "recorded");
    for (size_t index = 0; index < RS_COUNT(lacks); index++)
        if (facts->lacks & lacks[index].flag)
            length += snprintf(words.text + length, sizeof words.text - (size_t)length, " %s", lacks[index].word);
    if (facts->sharing_ranks > 0)
        snprintf(words.text + length, sizeof words.text - (size_t)length, " sharing=%u cores=%u", facts->sharing_ranks,
                 facts->shared_cores);
    return words;
}

void rs_facts_read(rs_run_facts *facts, const char *text)
{
    facts->simulated |= strstr(text, "simulated") != NULL;
    for (size_t index = 0; index < RS_COUNT(lacks); index++)
        facts->lacks |= strstr(text, lacks[index].word) ? lacks[index].flag : 0;
    int64_t ranks;
    int64_t cores;
    if (rs_scan_labelled(text, "sharing", &ranks) && rs_scan_labelled(text, "cores", &cores)) {
        facts->sharing_ranks = (uint32_t)ranks;
        facts->shared_cores = (uint32_t)cores;
    }
}

static const struct {
    const char *prefix;
    const char *group;
} categories[] = {[RS_ACTIVITY_MPI] = {"MPI:", "MPI"}, [RS_ACTIVITY_TRACER] = {"overhead:", "tracer"}};

const char *rs_category_prefix(rs_activity activity, const char *group)
{
    bool marked = activity == RS_ACTIVITY_MPI || activity == RS_ACTIVITY_TRACER;
    return marked && strcmp(group, categories[activity].group) != 0 ? categories[activity].prefix : "";
}

rs_activity rs_activity_of_category(const char *category, const char **group)
{
    *group = category;
    for (rs_activity activity = RS_ACTIVITY_MPI; activity <= RS_ACTIVITY_TRACER; activity++) {
        size_t length = strlen(categories[activity].prefix);
        bool prefixed = strncmp(category, categories[activity].prefix, length) == 0;
        *group += prefixed ? length : 0;
        if (prefixed || strcmp(category, categories[activity].group) == 0)
            return activity;
    }
    return RS_ACTIVITY_COMPUTING;
}
