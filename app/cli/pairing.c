#include "app/cli/pairing.h"

#include <string.h>

#include "app/cli/staging.h"
#include "scenes/pair.h"
#include "trace/moment.h"

const rs_option rs_pairing_options[] = {
    {"align", 0, "TIME[,TIME]", "with two traces, the moment of each that is put together: init, finalize, 1.5s,2s"},
    {"select-second", 0, "RANK[@TIME]", "as --select, in the second trace and on its clock"},
    {"picked-second", 0, "FIGURES", "as --picked, for --select-second"},
    {0},
};

static bool read_moments(const char *text, rs_moment moments[RS_RUNS], rs_error *error)
{
    size_t length = strcspn(text, ",");
    char *first = rs_text_new("%.*s", (int)length, text);
    bool read = rs_moment_parse(&moments[RS_RUN_FIRST], "align", first, error) &&
                rs_moment_parse(&moments[RS_RUN_SECOND], "align", text[length] ? text + length + 1 : first, error);
    free(first);
    return read;
}

bool rs_pairing_check(const rs_arguments *arguments, bool paired, rs_error *error)
{
    for (const rs_option *option = rs_pairing_options; option->name && !paired; option++)
        if (rs_arguments_has(arguments, option->name))
            return rs_fail_usage(error, "--%s needs two traces. Name a second one, or leave it out", option->name);
    const char *text = rs_arguments_text(arguments, "align");
    return !text || read_moments(text, (rs_moment[RS_RUNS]){0}, error);
}

static bool select_in_second(rs_view *view, const rs_pair *pair, const rs_study *second, const rs_arguments *arguments,
                             rs_error *error)
{
    rs_view lower = rs_pair_second_view(pair, view);
    if (!rs_staging_select(second, arguments, "select-second", "picked-second", &lower, error))
        return false;
    view->pairing.selection = lower.selection;
    return true;
}

bool rs_pairing_apply(rs_view *view, const rs_study *first, const rs_study *second, const rs_arguments *arguments,
                      rs_error *error)
{
    const char *text = rs_arguments_text(arguments, "align");
    const rs_study *studies[RS_RUNS] = {first, second};
    rs_time times[RS_RUNS] = {first->window.from, second->window.from};
    rs_moment moments[RS_RUNS];
    if (text && !read_moments(text, moments, error))
        return false;
    for (size_t run = 0; text && run < RS_RUNS; run++) {
        const rs_summary *summary = rs_source_summary(studies[run]->source);
        if (!rs_moment_resolve(&moments[run], summary, &times[run]) || times[run] > summary->duration)
            return rs_fail_usage(error, "--align %s: %s has no such moment. It lasts %s", text, studies[run]->path,
                                 rs_label_time(summary->duration).text);
    }
    rs_pair pair = {.spans = {first->window, second->window}, .second.ranks = &second->ranks};
    rs_pair_align(&pair, view, times[RS_RUN_FIRST], times[RS_RUN_SECOND]);
    return rs_staging_sight(first, arguments, view, error) && select_in_second(view, &pair, second, arguments, error);
}
