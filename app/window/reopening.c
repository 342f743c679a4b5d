#include "app/window/reopening.h"

#include "app/cli/own_files.h"

/* A rank that has been silent for longer is in a long call or computation, and holds the others back no further. */
static const rs_time LONGEST_SILENCE = RS_SECOND;

static rs_arguments arguments_for(const rs_reopening *reopening, const char *own_folder)
{
    const rs_arguments *all = reopening->request->arguments;
    rs_arguments kept = {0};
    for (size_t index = 0; index < all->given.count; index++) {
        rs_argument argument = all->given.items[index];
        const char *name = argument.option->name;
        if (own_folder && strcmp(name, "index") == 0)
            argument.value = own_folder;
        if (reopening->chooses || (strcmp(name, "ranks") != 0 && strcmp(name, "filter") != 0))
            RS_ARRAY_PUSH(kept.given, argument);
    }
    return kept;
}

static rs_window work_of(const rs_study *study)
{
    rs_window work = rs_study_work(study);
    rs_window covered = rs_source_summary(study->source)->covered;
    if (covered.from < work.to && covered.to > work.from)
        work = (rs_window){RS_MAX(work.from, covered.from), RS_MIN(work.to, covered.to)};
    work.to = RS_MAX(work.to, work.from + 1);
    return work;
}

bool rs_reopen(rs_study *study, const rs_reopening *reopening, rs_error *error)
{
    const char *named = reopening->live ? rs_arguments_text(reopening->request->arguments, "index") : NULL;
    /* In a folder that the user names, an index is named after its content and never removed. */
    char *own_folder = named ? rs_own_folder_make(named, "following", error) : NULL;
    if (named && !own_folder)
        return false;
    rs_arguments arguments = arguments_for(reopening, own_folder);
    bool opened =
        rs_study_open(study, reopening->request->path, &arguments, RS_STUDY_SUMMARY, reopening->progress, error);
    if (opened)
        study->window = work_of(study);
    rs_arguments_release(&arguments);
    rs_own_folder_remove(own_folder);
    return opened;
}

rs_time rs_reopen_edge(const rs_source *source, rs_time reading)
{
    const rs_summary *summary = rs_source_summary(source);
    rs_time edge = summary->duration - 1;
    for (uint32_t rank = 0; rank < summary->rank_count; rank++)
        edge = RS_MIN(edge, rs_source_location(source, rs_source_rank(source, rank).first_location).extent.to);
    return RS_MAX(edge, summary->duration - RS_MAX(reading, LONGEST_SILENCE));
}

rs_caveat rs_reopen_caveat(const rs_study *study)
{
    rs_caveat caveat = rs_study_caveat(study);
    rs_summary later = *rs_source_summary(study->source);
    later.problems[RS_PROBLEM_UNFINISHED_RANKS] = 0;
    char *sentence = strstr(caveat.text, "The trace is incomplete");
    if (!sentence || !rs_summary_complete(&later))
        return caveat;
    const char *rest = sentence + strcspn(sentence, ".");
    rest += strspn(rest, ". ");
    memmove(sentence, rest, strlen(rest) + 1);
    return caveat;
}
