#include "app/cli/lacks.h"

#include <string.h>

#include "app/cli/say.h"

static const rs_lack lacks[] = {
    {RS_LACKS_MESSAGES, "messages",
     "Some MPI functions that send have no message in the trace, so waiting for those is not seen."},
    {RS_LACKS_COLLECTIVES, "collectives",
     "The trace does not say who takes part in its collectives, so waiting in them is not known."},
    {RS_LACKS_MEMBERS, "members", "The trace does not say who takes part in its collectives; all ranks are taken to."},
    {RS_LACKS_ROOTS, "roots",
     "The trace names no roots, so waiting in broadcasts, reductions and their like is not known."},
    {RS_LACKS_POSTINGS, "postings",
     "The trace does not say when nonblocking receives were posted, so late receivers are uncertain."},
    {RS_LACKS_SIZES, "sizes", "The trace has no message sizes."},
    {RS_LACKS_TAGS, "tags", "The trace has no message tags."},
    {RS_LACKS_THREADS, "threads", "The prediction leaves out the threads and device streams that never communicate."},
};

const rs_lack *rs_lack_at(const rs_summary *summary, uint32_t flags, size_t index)
{
    for (const rs_lack *lack = lacks; lack < lacks + RS_COUNT(lacks); lack++)
        if ((summary->facts.lacks & flags & lack->flag) && index-- == 0)
            return lack;
    return NULL;
}

bool rs_lacks_say(const rs_study *study, const rs_module *module)
{
    const rs_summary *summary = rs_source_summary(study->source);
    const char *lacking = module->lacks ? module->lacks(summary) : NULL;
    if (lacking)
        rs_say("%s has no %s.", study->path, lacking);
    for (size_t index = 0; rs_lack_at(summary, module->misses, index); index++)
        rs_say("%s", rs_lack_at(summary, module->misses, index)->sentence);
    return lacking;
}

bool rs_lacks_column(const rs_summary *summary, const rs_module *module, rs_column column)
{
    uint32_t missed = summary->facts.lacks & module->misses;
    if (column.type == RS_COLUMN_BYTES || column.type == RS_COLUMN_SIZE || column.type == RS_COLUMN_BANDWIDTH)
        return missed & RS_LACKS_SIZES;
    if (strncmp(column.name, "late_", strlen("late_")) == 0)
        return (missed & RS_LACKS_MESSAGES) && summary->messages == 0;
    return (strcmp(column.name, "tag") == 0 && (missed & RS_LACKS_TAGS)) ||
           (strcmp(column.name, "collective_s") == 0 && (missed & RS_LACKS_COLLECTIVES));
}
